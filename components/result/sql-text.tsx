import type { ReactNode } from "react";
import { isReservedWord } from "@/core/sql/quote-if-needed";
import { type SqlToken, tokenizeSql } from "@/core/sql/sql-tokens";

const kindColors: Partial<Record<SqlToken["kind"], string>> = {
  string: "text-sql-string",
  number: "text-sql-number",
  comment: "text-sql-comment",
};

// Keywords that can also be names, and seldom are.
const otherKeywords = /^(by|asc|desc|end|offset|nulls|partition|ignore|conflict|do|column|rename|view)$/i;

function getTokenColor({ kind, text }: SqlToken, next: SqlToken | undefined): string | undefined {
  if (kind !== "word") return kindColors[kind];
  if (isReservedWord(text) || otherKeywords.test(text)) return "text-sql-keyword";
  if (next?.text === "(") return "text-sql-function";
  // REPLACE followed by "(" is the function, handled above; otherwise it is the keyword.
  return /^replace$/i.test(text) ? "text-sql-keyword" : undefined;
}

export function SqlText({ sql }: { sql: string }): ReactNode {
  const tokens = tokenizeSql(sql, { comments: true });
  const nodes: ReactNode[] = [];
  let offset = 0;
  for (const [index, token] of tokens.entries()) {
    const color = getTokenColor(token, tokens[index + 1]);
    if (!color) continue;
    nodes.push(
      sql.slice(offset, token.start),
      <span key={token.start} className={color}>
        {token.text}
      </span>,
    );
    offset = token.end;
  }
  return (
    <code className="wrap-anywhere whitespace-pre-wrap font-mono text-xs leading-5">
      {nodes}
      {sql.slice(offset)}
    </code>
  );
}
