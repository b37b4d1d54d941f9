import type { SqlToken } from "@/core/sql/sql-tokens";
import { type AggregateCall, type Expression, type OrderTerm, type Query, rejectQuery } from "./syntax-tree";
import type { TokenReader } from "./token-reader";

export interface ParserContext {
  reader: TokenReader;
  parseQuery(): Query;
  resolveParameter(token: SqlToken): Expression;
}

/** SQLite's infix operators, from the loosest to the tightest. Prefix NOT has the level `notPrecedence`. */
const operatorLevels = [
  "OR",
  "AND",
  "",
  "= == <> != IS IN LIKE GLOB BETWEEN NOT ISNULL NOTNULL",
  "< <= > >=",
  "+ -",
  "* / %",
  "|| ->>",
];
const precedences = new Map(
  operatorLevels.flatMap((names, level) => (names.match(/\S+/g) ?? []).map((name) => [name, level])),
);
const notPrecedence = 2;
const operatorSynonyms: Record<string, string> = { "==": "=", "!=": "<>" };
const aggregateNames = new Set(["count", "sum", "total", "avg", "min", "max", "rank", "dense_rank"]);
const nullLiteral: Expression = { type: "literal", sql: "NULL" };

const createOperator = (name: string, ...args: Expression[]): Expression => ({ type: "operator", name, args });

export function parseExpression(context: ParserContext, minPrecedence = 0): Expression {
  let left = parsePrefix(context);
  for (;;) {
    const precedence = precedences.get(context.reader.peekText());
    if (precedence === undefined || precedence < minPrecedence) return left;
    left = parseInfix(context, left, precedence);
  }
}

export function parseExpressionList(context: ParserContext): Expression[] {
  return context.reader.readList(() => parseExpression(context));
}

export function parseOrderBy(context: ParserContext): OrderTerm[] {
  const { reader } = context;
  if (!reader.accept("ORDER BY")) return [];
  return reader.readList(() => {
    const expression = parseExpression(context);
    const isDescending = !reader.accept("ASC") && reader.accept("DESC");
    const hasNullsFirst = reader.accept("NULLS FIRST") || (!reader.accept("NULLS LAST") && !isDescending);
    return { expression, isDescending, hasNullsFirst };
  });
}

function parseInfix(context: ParserContext, left: Expression, precedence: number): Expression {
  const { reader } = context;
  const name = reader.read().text.toUpperCase();
  const parseRight = (): Expression => parseExpression(context, precedence + 1);
  switch (name) {
    case "NOT":
      if (reader.accept("NULL")) return createOperator("NOT", createOperator("IS", left, nullLiteral));
      return createOperator("NOT", parseInfix(context, left, precedence));
    case "ISNULL":
      return createOperator("IS", left, nullLiteral);
    case "NOTNULL":
      return createOperator("NOT", createOperator("IS", left, nullLiteral));
    case "IS": {
      const isNegated = reader.accept("NOT");
      const right = parseRight();
      // `IS TRUE` tests truth, and is not a comparison with 1.
      if (right.type === "literal" && /^(?:true|false)$/i.test(right.sql)) rejectQuery("IS TRUE and IS FALSE");
      return isNegated ? createOperator("NOT", createOperator("IS", left, right)) : createOperator("IS", left, right);
    }
    case "BETWEEN": {
      const lower = parseRight();
      reader.expect("AND");
      return createOperator("AND", createOperator(">=", left, lower), createOperator("<=", left, parseRight()));
    }
    case "IN":
      return reader.readParenthesized(() => {
        if (isAtQuery(reader)) return { type: "subquery", query: context.parseQuery(), args: [left] };
        const list = parseExpressionList(context);
        // SQLite reads `IN ((SELECT …))` as `IN (SELECT …)`.
        return list[0]?.type === "subquery"
          ? rejectQuery("A subquery in an IN list")
          : createOperator("IN", left, ...list);
      });
    case "LIKE":
      return createOperator(name, left, parseRight(), ...(reader.accept("ESCAPE") ? [parseRight()] : []));
    default:
      return createOperator(operatorSynonyms[name] ?? name, left, parseRight());
  }
}

function isAtQuery(reader: TokenReader): boolean {
  return reader.peekText() === "SELECT" || reader.peekText() === "WITH";
}

function parsePrefix(context: ParserContext): Expression {
  const { reader } = context;
  const [text, kind] = [reader.peekText(), reader.peek()?.kind];
  if (kind === "parameter") return context.resolveParameter(reader.read());
  if (kind === "number" || kind === "string" || /^(?:NULL|TRUE|FALSE|CURRENT_(?:DATE|TIMESTAMP))$/.test(text)) {
    return { type: "literal", sql: reader.read().text };
  }
  if (reader.accept("NOT")) return createOperator("NOT", parseExpression(context, notPrecedence));
  if (reader.accept("-")) return createOperator("-", parsePrefix(context));
  if (reader.accept("CASE")) return parseCase(context);
  if (reader.accept("CAST")) {
    return reader.readParenthesized(() => {
      const args = [parseExpression(context)];
      reader.expect("AS");
      return { type: "cast", args, name: reader.readName() };
    });
  }
  if (text === "(") {
    return reader.readParenthesized(() =>
      isAtQuery(reader) ? { type: "subquery", query: context.parseQuery(), args: [] } : parseExpression(context),
    );
  }
  const name = reader.readName();
  if (reader.peekText() === "(") return parseCall(context, name);
  return { type: "column", column: reader.accept(".") ? { table: name, name: reader.readName() } : { name } };
}

function parseCase(context: ParserContext): Expression {
  const { reader } = context;
  const operand = reader.peekText() === "WHEN" ? undefined : parseExpression(context);
  const args: Expression[] = [];
  while (reader.accept("WHEN")) {
    const test = parseExpression(context);
    reader.expect("THEN");
    args.push(operand ? createOperator("=", operand, test) : test, parseExpression(context));
  }
  args.push(reader.accept("ELSE") ? parseExpression(context) : nullLiteral);
  reader.expect("END");
  return { type: "case", args };
}

function parseCall(context: ParserContext, name: string): Expression {
  const { reader } = context;
  reader.expect("(");
  const isDistinct = reader.accept("DISTINCT");
  const args = reader.accept("*") || reader.peekText() === ")" ? [] : parseExpressionList(context);
  reader.expect(")");
  if (name === "iif") return { type: "case", args: args.length % 2 === 0 ? [...args, nullLiteral] : args };
  if (!aggregateNames.has(name) || args.length > 1) return { type: "function", name, args };

  const call: AggregateCall = { type: "aggregate", name, args, isDistinct };
  if (reader.accept("FILTER ( WHERE")) {
    call.filter = parseExpression(context);
    reader.expect(")");
  }
  if (reader.accept("OVER")) {
    call.window = reader.readParenthesized(() => ({
      partitionBy: reader.accept("PARTITION BY") ? parseExpressionList(context) : [],
      orderBy: parseOrderBy(context),
      frame: parseFrame(reader),
    }));
  }
  return call;
}

/** A ROWS frame depends on the order of tied rows, so only RANGE is accepted. */
function parseFrame(reader: TokenReader): string | undefined {
  if (reader.peekText() !== "RANGE") return undefined;
  const words: string[] = [];
  while (reader.peekText() !== ")") words.push(reader.read().text.toUpperCase());
  const frame = words.join(" ");
  const isSupported = /^RANGE BETWEEN (?:\d{1,9}|UNBOUNDED) PRECEDING AND (?:\d{1,9} PRECEDING|CURRENT ROW)$/.test(
    frame,
  );
  return isSupported ? frame : rejectQuery(`The window frame ${frame}`);
}
