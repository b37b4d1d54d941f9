import { createTokenizer, nameCharacter } from "../sql-tokens";

/** Standard SQL, as Trino reads it and as PostgreSQL prints a view. */
export const tokenizeStandardSql = createTokenizer([
  ["space", String.raw`\s+`],
  ["comment", String.raw`--[^\r\n]*|/\*[^]*?(?:\*/|$)`],
  ["string", "'[^']*(?:''[^']*)*'?"],
  ["name", '"[^"]*(?:""[^"]*)*"?|`[^`]*(?:``[^`]*)*`?'],
  ["number", String.raw`\d[\d_]*\.?[\d_]*(?:[eE][+-]?\d+)?`],
  ["word", String.raw`[\w\u0080-\uffff]+`],
  ["symbol", "[^]"],
]);

/** MySQL under the connector's `sql_mode`, in which a backslash escapes and double quotes delimit text. */
export const tokenizeMysql = createTokenizer([
  ["space", String.raw`[ \t\n\v\f\r]+`],
  ["comment", String.raw`(?:#|--(?=[\x00-\x20\x7f]|$))[^\n]*|/\*[^]*?(?:\*/|$)`],
  ["string", String.raw`'(?:[^'\\]|\\[^]|'')*'?|"(?:[^"\\]|\\[^]|"")*"?`],
  ["name", "`[^`]*(?:``[^`]*)*`?"],
  ["number", String.raw`(?<!\.)\d+\.\d*(?:[eE][+-]?\d+)?|\d+(?:[eE][+-]?\d+|(?!${nameCharacter}))`],
  ["word", `${nameCharacter}+`],
  ["symbol", String.raw`\|\||<>|[<>!]=|[^]`],
]);
