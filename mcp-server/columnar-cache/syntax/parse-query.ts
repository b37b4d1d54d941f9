import type { SqlToken } from "@/core/sql/sql-tokens";
import { type ParserContext, parseExpression, parseExpressionList, parseOrderBy } from "./parse-expression";
import {
  type Expression,
  type FromItem,
  type Query,
  rejectQuery,
  type SelectCore,
  type SelectItem,
} from "./syntax-tree";
import { TokenReader } from "./token-reader";

/** Parses the subset of SQLite's SELECT that the cache may run, and rejects the rest. SQLite must accept it first. */
export function parseStatement(tokens: SqlToken[], resolveParameter: ParserContext["resolveParameter"]): Query {
  const reader = new TokenReader(tokens);
  const context: ParserContext = { reader, resolveParameter, parseQuery: () => parseQuery(context) };
  const query = parseQuery(context);
  return reader.peek() ? rejectQuery(`The syntax at "${reader.peek()?.text}"`) : query;
}

function parseQuery(context: ParserContext): Query {
  const { reader } = context;
  const parseCommonTable = (): [string, Query] => {
    const name = reader.readName();
    reader.expect("AS");
    return [name, reader.readParenthesized(context.parseQuery)];
  };
  const commonTables = new Map(reader.accept("WITH") ? reader.readList(parseCommonTable) : []);
  const cores = [parseCore(context)];
  while (reader.accept("UNION ALL")) cores.push(parseCore(context));
  const orderBy = parseOrderBy(context);
  const limit = parseClause(context, "LIMIT");
  if (reader.accept(",")) return { commonTables, cores, orderBy, offset: limit, limit: parseExpression(context) };
  return { commonTables, cores, orderBy, limit, offset: parseClause(context, "OFFSET") };
}

function parseClause(context: ParserContext, keyword: string): Expression | undefined {
  return context.reader.accept(keyword) ? parseExpression(context) : undefined;
}

function parseCore(context: ParserContext): SelectCore {
  const { reader } = context;
  reader.expect("SELECT");
  return {
    isDistinct: reader.accept("DISTINCT"),
    items: reader.readList(() => parseSelectItem(context)),
    from: reader.accept("FROM") ? parseFrom(context) : [],
    where: parseClause(context, "WHERE"),
    groupBy: reader.accept("GROUP BY") ? parseExpressionList(context) : [],
    having: parseClause(context, "HAVING"),
  };
}

function parseAlias(reader: TokenReader): string | undefined {
  return reader.accept("AS") || reader.isAtName() ? reader.readName() : undefined;
}

function parseSelectItem(context: ParserContext): SelectItem {
  const { reader } = context;
  if (reader.accept("*")) return { wildcard: {} };
  if (reader.peekText(1) !== "." || reader.peekText(2) !== "*") {
    return { expression: parseExpression(context), alias: parseAlias(reader) };
  }
  const table = reader.readName();
  reader.expect(". *");
  return { wildcard: { table } };
}

function parseFrom(context: ParserContext): FromItem[] {
  const { reader } = context;
  const parseItem = (isLeftJoin: boolean): FromItem => ({
    isLeftJoin,
    relation: reader.peekText() === "(" ? reader.readParenthesized(context.parseQuery) : reader.readName(),
    alias: parseAlias(reader),
    on: parseClause(context, "ON"),
    using: reader.accept("USING")
      ? reader.readParenthesized(() => reader.readList(() => reader.readName()))
      : undefined,
  });
  const items = [parseItem(false)];
  for (;;) {
    const join = [",", "JOIN", "INNER JOIN", "CROSS JOIN", "LEFT JOIN", "LEFT OUTER JOIN"].find((phrase) =>
      reader.accept(phrase),
    );
    if (!join) return items;
    items.push(parseItem(join.startsWith("LEFT")));
  }
}
