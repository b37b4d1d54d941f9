import type { DialectName } from "./dialect";
import { nameCharacter, type SqlToken, tokenizeSql } from "./sql-tokens";

const standardQuoted = String.raw`--[^\r\n]*|'[^']*(?:''[^']*)*'?|"[^"]*(?:""[^"]*)*"?`;
const flatComment = String.raw`/\*[^]*?(?:\*/|$)`;
// A string continues after a line break, and keeps its backslash escapes.
const escapeString = String.raw`(?<!${nameCharacter})[eE]'(?:[^'\\]|\\[^]|''|'[ \t]*[\r\n]\s*')*'?`;
const dollarString = String.raw`(?<!${nameCharacter})(\$(?!\d)[\w\u0080-\uffff]*\$)[^]*?(?:\1|$)`;
// Block comments nest, so the pattern matches only their start.
const postgresQuoted = String.raw`${escapeString}|${dollarString}|${standardQuoted}|/\*`;

/** The strings, quoted names and comments of each dialect. `tokenizeSql` already knows SQLite's. */
const quotedPatterns: Record<DialectName, string> = {
  sqlite: "(?!)",
  duckdb: postgresQuoted,
  postgres: postgresQuoted,
  trino: `${standardQuoted}|${flatComment}`,
  mysql: String.raw`(?:#|--(?=[\x00-\x20\x7f]|$))[^\n]*|${flatComment}|'(?:[^'\\]|\\[^]|'')*'?|"(?:[^"\\]|\\[^]|"")*"?|\x60[^\x60]*\x60?|(?<=-)-`,
};

function findNestedCommentEnd(sql: string, start: number): number {
  const delimiter = /\/\*|\*\//g;
  delimiter.lastIndex = start;
  let depth = 0;
  for (let match = delimiter.exec(sql); match; match = delimiter.exec(sql)) {
    depth += match[0] === "/*" ? 1 : -1;
    if (depth === 0) return delimiter.lastIndex;
  }
  return sql.length;
}

/** Text of the same length, with spaces for comments and a blank SQLite string for each quoted part. */
function maskQuotedText(sql: string, dialect: DialectName): string {
  const pattern = new RegExp(quotedPatterns[dialect], "g");
  let masked = "";
  for (let match = pattern.exec(sql); match; match = pattern.exec(sql)) {
    if (match[0] === "/*") pattern.lastIndex = findNestedCommentEnd(sql, match.index);
    const length = pattern.lastIndex - match.index;
    const mask = /^[-#/]/.test(match[0]) ? " ".repeat(length) : `${"'".padEnd(length - 1)}'`;
    masked += sql.slice(masked.length, match.index) + mask;
  }
  return masked + sql.slice(masked.length);
}

/** One occurrence of `:name`. */
export interface ParameterUse {
  /** In lower case, without the colon. */
  name: string;
  token: SqlToken;
  /** The nearest tokens on each side, nearest first. */
  before: SqlToken[];
  after: SqlToken[];
}

const contextTokenCount = 24;

/** A colon that touches the preceding operand is a cast (`x::int`), a slice or a key, and starts no parameter. */
export function findParameters(sql: string, dialect: DialectName): ParameterUse[] {
  const masked = maskQuotedText(sql, dialect);
  const tokens = tokenizeSql(masked);
  return tokens.flatMap((token, index) => {
    const isParameter = token.kind === "parameter" && /^:(?!\d)/.test(token.text);
    if (!isParameter || /[\w$\u0080-\uffff:'"`)\]]/.test(masked.charAt(token.start - 1))) return [];
    return {
      name: token.text.slice(1).toLowerCase(),
      token,
      before: tokens.slice(Math.max(0, index - contextTokenCount), index).reverse(),
      after: tokens.slice(index + 1, index + 1 + contextTokenCount),
    };
  });
}

export function listParameterNames(sql: string, dialect: DialectName = "sqlite"): string[] {
  return [...new Set(findParameters(sql, dialect).map(({ name }) => name))];
}

/** `:start` is the first day of a period, and `:end` is the day after its last. */
export function isPeriodParameter(name: string): name is "start" | "end" {
  return name === "start" || name === "end";
}
