import { readOptionsComment } from "@/core/contract/import-annotations";
import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import { findClosingParenthesis } from "@/core/sql/parentheses";
import { getKeyword, type SqlToken, tokenizeSql, unquoteToken } from "@/core/sql/sql-tokens";

type ColumnAnnotations = Pick<ColumnProfile, "allowed" | "comment">;

export interface DdlAnnotations {
  comment?: string;
  /** By the column's name in lower case. */
  columns: Map<string, ColumnAnnotations>;
}

const constraintWords = new Set(["CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN"]);

/** Parses comments and CHECK value lists, which only the CREATE statement's text contains. */
export function parseDdlAnnotations(ddl: string, kind: TableProfile["kind"]): DdlAnnotations {
  const sql = ddl.replace(readOptionsComment, "");
  const columns = new Map<string, ColumnAnnotations>();
  if (!/--|\/\*|check/i.test(sql)) return { columns };
  const tokens = tokenizeSql(sql, { comments: true });
  const { comment, columnComments } = kind === "table" ? assignComments(sql, tokens) : parseHeaderComment(tokens);
  for (const [name, text] of columnComments) columns.set(name, { comment: text });
  for (const [name, allowed] of parseAllowedValues(tokens.filter((token) => token.kind !== "comment"))) {
    columns.set(name, { ...columns.get(name), allowed });
  }
  return { comment, columns };
}

interface Comments {
  comment?: string;
  columnComments: Map<string, string>;
}

const getCommentText = ({ text }: SqlToken): string => text.replace(/^--+|^\/\*+|\*\/$/g, "").trim();
const joinTexts = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join(" ");

function parseHeaderComment(tokens: SqlToken[]): Comments {
  const body = tokens.findIndex((token) => ["SELECT", "WITH", "USING"].includes(getKeyword(token)));
  const comments = tokens.slice(0, body).filter((token) => token.kind === "comment");
  return { comment: joinTexts(...comments.map(getCommentText)) || undefined, columnComments: new Map() };
}

/** A comment belongs to the column on its line or, on a line of its own, to the next. The first line's is the table's. */
function assignComments(sql: string, tokens: SqlToken[]): Comments {
  const texts = new Map<string, string>();
  const table = "\0table";
  let [depth, owner, pendingComment, isBetweenColumns, codeEnd] = [0, table, "", false, 0];

  for (const token of tokens) {
    if (token.kind === "comment") {
      const isOnOwnLine = sql.slice(codeEnd, token.start).includes("\n");
      if (isBetweenColumns && isOnOwnLine) pendingComment = joinTexts(pendingComment, getCommentText(token));
      else texts.set(owner, joinTexts(texts.get(owner), getCommentText(token)));
      continue;
    }
    if (isBetweenColumns) {
      owner = constraintWords.has(getKeyword(token)) ? table : unquoteToken(token).toLowerCase();
      if (pendingComment) texts.set(owner, joinTexts(texts.get(owner), pendingComment));
      pendingComment = "";
    }
    if (token.text === "(") depth++;
    if (token.text === ")") depth--;
    isBetweenColumns = depth === 1 && (token.text === "(" || token.text === ",");
    codeEnd = token.end;
  }
  const comment = texts.get(table);
  texts.delete(table);
  return { comment, columnComments: texts };
}

/** Parses `CHECK (x IN (…))` and `CHECK (x = … OR x = …)`. Other CHECK constraints are ignored. */
function parseAllowedValues(tokens: SqlToken[]): Map<string, (string | number)[]> {
  const valuesByColumn = new Map<string, (string | number)[]>();
  for (const [index, token] of tokens.entries()) {
    if (getKeyword(token) !== "CHECK") continue;
    const body = tokens.slice(index + 2, findClosingParenthesis(tokens, index + 1));
    const isValue = ({ kind }: SqlToken): boolean => kind === "string" || kind === "number";
    const others = body.filter((part) => !isValue(part) && !/^(?:[(),]|==?|IN|OR|IS|NULL)$/i.test(part.text));
    const [name, secondName] = new Set(others.map((part) => unquoteToken(part).toLowerCase()));
    const values = body
      .filter(isValue)
      .map((part) => (part.kind === "string" ? unquoteToken(part) : Number(part.text)));
    if (name !== undefined && secondName === undefined && values.length > 0) valuesByColumn.set(name, values);
  }
  return valuesByColumn;
}
