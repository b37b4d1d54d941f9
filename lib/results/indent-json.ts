const jsonToken = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:"]+/g;

function isJsonDocument(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

/** Indents JSON token by token, since parsing and printing it would round big numbers. Other text is kept. */
export function indentJson(text: string): string {
  if (!isJsonDocument(text)) return text;
  let depth = 0;
  const formatLineBreak = (): string => `\n${"  ".repeat(depth)}`;
  const pieces = (text.match(jsonToken) ?? []).map((token) => {
    if (token === "{" || token === "[") {
      depth += 1;
      return token + formatLineBreak();
    }
    if (token === "}" || token === "]") {
      depth -= 1;
      return formatLineBreak() + token;
    }
    return token === "," ? token + formatLineBreak() : token === ":" ? ": " : token;
  });
  return pieces.join("");
}
