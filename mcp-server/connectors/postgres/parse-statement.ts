import { type CommonTableExpr, type Node, parseSync, type RangeVar, type WithClause } from "libpg-query";
import { AskliteError } from "@/core/contract/errors";
import type { NameUses } from "../network/column-reads";
import { createRefusalError } from "../network/server-errors";
import { createEmptySqlError, createMultipleStatementsError } from "../statement-errors";

/** What a statement refers to, according to PostgreSQL's own parser. */
export interface ParsedStatement {
  /** Stored relations, without references to the statement's own CTEs. */
  relations: { schema?: string; name: string; aliases: string[]; hasColumnAliases: boolean }[];
  /** Also every name after a dot, since `value.name` calls `name(value)` if there is no such field. */
  functions: { schema?: string; name: string; isCall: boolean; literalArgument?: string }[];
  /** The parts of each column reference; `*` is undefined. */
  columns: (string | undefined)[][];
}

function getNames(nodes: Node[] = []): (string | undefined)[] {
  return nodes.map((node) => ("String" in node ? node.String.sval : undefined));
}

function parseSingleStatement(sql: string): Node {
  let statements: { stmt?: Node }[];
  try {
    statements = sql.trim() ? (parseSync(sql).stmts ?? []) : [];
  } catch (error) {
    throw new AskliteError("sql_error", (error as Error).message, "This source takes PostgreSQL's SQL.");
  }
  if (statements.length > 1) throw createMultipleStatementsError();
  const statement = statements[0]?.stmt;
  if (!statement) throw createEmptySqlError();
  return statement;
}

class StatementVisitor {
  readonly parsed: ParsedStatement = { relations: [], functions: [], columns: [] };
  /** The aliases of the joins that enclose the current node. */
  private joinAliases: NonNullable<RangeVar["alias"]>[] = [];

  visit(value: unknown, cteNames: ReadonlySet<string>): void {
    if (typeof value !== "object" || value === null) return;
    const { withClause, ...children } = value as { withClause?: WithClause };
    const visibleCteNames = withClause ? this.visitWithClause(withClause, cteNames) : cteNames;
    for (const [type, child] of Object.entries(children)) {
      const outerAliases = this.joinAliases;
      this.inspect(type, { [type]: child } as Node, visibleCteNames);
      this.visit(child, visibleCteNames);
      this.joinAliases = outerAliases;
    }
  }

  /** A CTE sees those before it or, with RECURSIVE, all of them. */
  private visitWithClause({ ctes = [], recursive }: WithClause, outerNames: ReadonlySet<string>): Set<string> {
    const tables = ctes.map((node) => (node as { CommonTableExpr: CommonTableExpr }).CommonTableExpr);
    const names = new Set([...outerNames, ...(recursive ? tables.map(({ ctename = "" }) => ctename) : [])]);
    for (const table of tables) {
      this.visit(table, names);
      names.add(table.ctename ?? "");
    }
    return names;
  }

  private inspect(type: string, node: Node, cteNames: ReadonlySet<string>): void {
    const { relations, functions, columns } = this.parsed;
    if (type.endsWith("Stmt") && type !== "SelectStmt") {
      const verb = type.replace(/^Variable/, "").match(/^[A-Z][a-z]+/)?.[0];
      throw createRefusalError(`${verb?.toUpperCase()} statements are refused: only queries can run.`);
    }
    if (type === "intoClause") throw createRefusalError("SELECT INTO is refused: it creates a table.");
    if (type === "lockingClause") throw createRefusalError("FOR UPDATE and FOR SHARE are refused: they lock rows.");
    if ("JoinExpr" in node) {
      const { alias, usingClause } = node.JoinExpr;
      if (alias) this.joinAliases = [...this.joinAliases, alias];
      columns.push(...getNames(usingClause).map((name) => [name]));
    } else if ("RangeVar" in node) {
      const { schemaname: schema, relname: name = "", alias } = node.RangeVar;
      if (schema === undefined && cteNames.has(name)) return;
      const aliases = [...this.joinAliases, alias ?? { aliasname: name }];
      const hasColumnAliases = aliases.some(({ colnames }) => colnames);
      relations.push({ schema, name, aliases: aliases.map(({ aliasname = "" }) => aliasname), hasColumnAliases });
    } else if ("FuncCall" in node) {
      const [name = "", schema] = getNames(node.FuncCall.funcname).toReversed();
      const [argument] = node.FuncCall.args ?? [];
      const literalArgument = argument && "A_Const" in argument ? argument.A_Const.sval?.sval : undefined;
      functions.push({ schema, name, isCall: true, literalArgument });
    } else if ("ColumnRef" in node || "A_Indirection" in node) {
      const names = getNames("ColumnRef" in node ? node.ColumnRef.fields : node.A_Indirection.indirection);
      if ("ColumnRef" in node) columns.push(names);
      for (const name of names.slice("ColumnRef" in node ? 1 : 0)) if (name) functions.push({ name, isCall: false });
    }
  }
}

/** Throws unless `sql` is one query that has no writing or locking clause at any depth. */
export function parseStatement(sql: string): ParsedStatement {
  const visitor = new StatementVisitor();
  visitor.visit(parseSingleStatement(sql), new Set());
  return visitor.parsed;
}

/** Functions that take a whole row, and so can be written as one of its fields: `u.to_json`. */
const rowFunctions =
  /^(?:(?:row_)?to_jsonb?|jsonb?_(?:agg|build)_?\w*|array_(?:agg|fill)|concat|quote_\w+|record_\w+|any_value|m(?:ax|in)|hstore|any\w+_out)$/;

export function findNameUses(sql: string): NameUses {
  const { relations, functions, columns } = parseStatement(sql);
  const toLowerCaseSet = (names: (string | undefined)[]): Set<string> =>
    new Set(names.flatMap((name) => name?.toLowerCase() ?? []));
  const isWholeRow = (aliases: string[], parts: (string | undefined)[]): boolean => {
    const [last, qualifier] = parts.toReversed();
    if (last === undefined) return qualifier === undefined || aliases.includes(qualifier);
    const isRowFunction = rowFunctions.test(last) && aliases.includes(qualifier ?? "");
    return isRowFunction || (qualifier === undefined && aliases.includes(last));
  };
  const wholeRows = relations.filter(
    ({ aliases, hasColumnAliases }) => hasColumnAliases || columns.some((parts) => isWholeRow(aliases, parts)),
  );
  return {
    relations: toLowerCaseSet(relations.map(({ name }) => name)),
    names: toLowerCaseSet([...columns.map((parts) => parts.at(-1)), ...functions.map(({ name }) => name)]),
    wholeRows: toLowerCaseSet(wholeRows.map(({ name }) => name)),
  };
}
