function isJsonArray(text: string): boolean {
  try {
    return Array.isArray(JSON.parse(text));
  } catch {
    return false;
  }
}

/** PostgreSQL's text for the array that a result shows as `json`. Other text is returned unchanged. */
export function toArrayText(json: string, type: string): string {
  if (!isJsonArray(json)) return json;
  const quoteElement = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;
  // A result nests the documents of a jsonb[], which are single elements to the server.
  if (type === "jsonb[]") {
    const documents: unknown[] = JSON.parse(json, (_key, value, { source = "" }: { source?: string } = {}) =>
      typeof value === "number" ? JSON.rawJSON(source) : value,
    );
    return `{${documents.map((document) => (document === null ? "NULL" : quoteElement(JSON.stringify(document))))}}`;
  }
  return json.replace(/"(?:[^"\\]|\\.)*"|[[\]]/g, (token) =>
    token === "[" ? "{" : token === "]" ? "}" : quoteElement(JSON.parse(token)),
  );
}
