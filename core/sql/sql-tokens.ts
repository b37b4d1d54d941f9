export interface SqlToken {
  /** `word` is a keyword or a bare name; `name` is a quoted one. */
  kind: "comment" | "string" | "blob" | "name" | "number" | "parameter" | "word" | "symbol";
  /** As written. */
  text: string;
  start: number;
  end: number;
}

/** Regular expressions without capturing groups. */
type TokenPatterns = [SqlToken["kind"] | "space", string][];

// These follow SQLite's own tokenize.c. An unclosed quote or comment runs to the end of the text.
export const nameCharacter = String.raw`[\w$\u0080-\uffff]`;
const sqlitePatterns: TokenPatterns = [
  ["space", String.raw`[ \t\n\f\r][ \t\n\v\f\r]*|\ufeff`],
  ["comment", String.raw`--[^\n]*|/\*[^]*?(?:\*/|$)`],
  ["string", "'[^']*(?:''[^']*)*'?"],
  ["blob", "[xX]'[^']*'?"],
  ["name", String.raw`"[^"]*(?:""[^"]*)*"?|\x60[^\x60]*(?:\x60\x60[^\x60]*)*\x60?|\[[^\]]*\]?`],
  ["number", String.raw`0[xX][\da-fA-F_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][+-]?\d+)?`],
  ["parameter", String.raw`\?\d*|[:@$#]${nameCharacter}+`],
  ["word", `${nameCharacter}+`],
  ["symbol", String.raw`->>?|\|\||<<|>>|<>|[<>=!]=|[^]`],
];

/** Creates a tokenizer that omits white space, and comments unless `comments` is set. The first matching pattern wins. */
export function createTokenizer(
  patterns: TokenPatterns,
): (sql: string, options?: { comments?: boolean }) => SqlToken[] {
  const tokenPattern = new RegExp(patterns.map(([, pattern]) => `(${pattern})`).join("|"), "g");
  return (sql, { comments = false } = {}) => {
    const tokens: SqlToken[] = [];
    // `matchAll` would copy the pattern for each statement.
    for (let match = tokenPattern.exec(sql); match; match = tokenPattern.exec(sql)) {
      const text = match[0];
      const kind = patterns[match.indexOf(text, 1) - 1]?.[0] ?? "symbol";
      if (kind === "space" || (kind === "comment" && !comments)) continue;
      tokens.push({ kind, text, start: match.index, end: match.index + text.length });
    }
    return tokens;
  };
}

/** Splits SQL as SQLite does. */
export const tokenizeSql = createTokenizer(sqlitePatterns);

/** An unquoted word in upper case, for comparison with keywords. Empty for any other token. */
export function getKeyword(token: SqlToken | undefined): string {
  return token?.kind === "word" ? token.text.toUpperCase() : "";
}

export function isIdentifier(token: SqlToken | undefined): token is SqlToken {
  return token?.kind === "word" || token?.kind === "name";
}

/** The value of a quoted identifier or string literal. */
export function unquoteToken({ kind, text }: SqlToken): string {
  if (kind !== "name" && kind !== "string") return text;
  const quote = text.charAt(0);
  const inner = text.slice(1, -1);
  return quote === "[" ? inner : inner.replaceAll(quote + quote, quote);
}

/** A statement's verb in upper case, after any leading WITH clause: SELECT, DELETE, PRAGMA and so on. */
export function getStatementVerb(tokens: SqlToken[]): string {
  const first = getKeyword(tokens.find(({ text }) => text !== ";"));
  if (first !== "WITH") return first;
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.text === "(") depth += 1;
    if (token.text !== ")") continue;
    depth -= 1;
    const next = getKeyword(tokens[index + 1]);
    if (depth === 0 && next && next !== "AS") return next;
  }
  return first;
}

/** Whether `sql` is a write statement. For routing only: the server's guard does the validation. */
export function isWrite(sql: string): boolean {
  return writeVerbs.has(getStatementVerb(tokenizeSql(sql)));
}

export const writeVerbs = new Set(["INSERT", "REPLACE", "UPDATE", "DELETE", "CREATE", "ALTER", "DROP"]);
