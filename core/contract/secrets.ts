import { splitIdentifier } from "../text/words";

const secretWord =
  /^(?:pw|pwd|otp|totp|cvv|cvc|ssn|jwt|bearer|credentials?|secrets?|token)$|pass(?:word|wd|phrase|code|hash)|pwhash|apikey|(?:access|auth|refresh|api)token|(?:secret|private|access)key/;
const secretPair =
  /\b(?:(?:api|access|private|secret|auth|license|licence|signing|encryption|session|ssh|activation|app|client|master|reset) (?:keys?|tokens)|(?:recovery|backup|reset|auth|security|verification) (?:codes?|answer)|session id|card number|social security|connection string)\b/;
/** Common words, which name a secret only as the last word: `user_pass`, but not `pass_attempts`. */
const secretSuffix = /\b(?:pass|pin|salt|cookie)(?: hash| code)?$/;
/** `token_count` and `password_changed_at` are metadata, not secrets. */
const metadataSuffix = /\b(?:count|at|date|time|type|rate|length|expiry|expires|enabled|used)$/;
const secretValue =
  /^(?:\$(?:2[aby]|argon2\w*|scrypt|[156])\$|pbkdf2[_:]|eyJ[\w-]{10,}\.|-----BEGIN |[sr]k[-_][\w-]{16}|gh[pousr]_\w{20}|github_pat_|xox[abp]-|AKIA[A-Z\d]{16}|AIza[\w-]{30}|\w+:\/\/[^\s/:]+:[^\s/@]+@)/;
const jsonKey = /(\\{0,7})"([^"\\\n]{1,64})\1" ?: ?/g;

export function isSecretName(name: string): boolean {
  const words = splitIdentifier(name);
  const phrase = words.join(" ");
  if (metadataSuffix.test(phrase)) return false;
  return words.some((word) => secretWord.test(word)) || secretPair.test(phrase) || secretSuffix.test(phrase);
}

/** In a table such as `api_keys`, a column with a generic name such as `key` or `value` holds the secret. */
export function isSecretColumn(table: string, column: string, type = ""): boolean {
  // A numeric or boolean `salt` or `pass` is a quantity or a pass/fail flag.
  if (/(?:salt|pass)$/i.test(column) && /real|floa|doub|dec|bool|int/i.test(type)) return false;
  if (isSecretName(column)) return true;
  const isSecretTable = isSecretName(table) || /^(?:keys|tokens)$/i.test(table);
  return isSecretTable && /^(?:key|value|hash|code|digest)$/.test(splitIdentifier(column).at(-1) ?? "");
}

/** Password hashes and the well-known shapes of keys, whatever their column is called. */
export function isSecretValue(value: string): boolean {
  return value.length >= 16 && secretValue.test(value);
}

/**
 * Replaces the value of each JSON member whose key is named like a secret. `text` need not parse: the JSON may be
 * truncated, or quoted inside other JSON, where each quote is preceded by backslashes.
 */
export function maskSecretMembers(text: string, replacement: string): string {
  let masked = "";
  let offset = 0;
  for (const { 0: prefix, 1: backslashes = "", 2: key = "", index } of text.matchAll(jsonKey)) {
    if (index < offset || !isSecretName(key)) continue;
    const start = index + prefix.length;
    const quote = `${backslashes}"`;
    const end = findValueEnd(text, start, quote);
    if (end === start) continue;
    masked += `${text.slice(offset, start)}${quote}${replacement}${quote}`;
    offset = end;
  }
  return masked + text.slice(offset);
}

/** The end of the number, string, object or array at `start`, or of the line if it is truncated. For other values, `start`. */
function findValueEnd(text: string, start: number, quote: string): number {
  if (!text.startsWith(quote, start) && text[start] !== "{" && text[start] !== "[") {
    return start + (/^-?\d[\d.eE+-]*/.exec(text.slice(start, start + 100))?.[0].length ?? 0);
  }
  const tokens = /\\+"?|["{}[\]\n]/g;
  tokens.lastIndex = start;
  let depth = 0;
  let isInString = false;
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if (token === "\n") return index;
    // Each escaped backslash before a closing quote is twice as long as the quote.
    if (token.endsWith('"') && token.length % (2 * quote.length) === quote.length) isInString = !isInString;
    else if (!isInString && "{[".includes(token)) depth++;
    else if (!isInString && "}]".includes(token)) depth--;
    if (depth === 0 && !isInString) return index + token.length;
  }
  return text.length;
}
