import { AskliteError } from "@/core/contract/errors";
import type { Cell } from "@/core/contract/rows";
import { getTableId } from "@/core/contract/schema";
import { decodeValue } from "@/core/semantic/decode-value";
import { isDerivedField } from "@/core/semantic/semantic-model";
import { compileQuery } from "@/core/sql/compile-query";
import { getDialectByName } from "@/core/sql/dialect-registry";
import { createColumn } from "@/core/sql/expressions";
import type { AggregateName } from "@/core/sql/functions";
import type { QuerySource, SelectItem, SelectQuery, SqlExpression } from "@/core/sql/select-query";
import { callTool } from "@/lib/mcp";
import type { Catalog } from "@/lib/planner/schema/catalog";
import type { CatalogColumn, CatalogTable } from "@/lib/planner/schema/catalog-table";
import { getSettings } from "@/lib/platform/settings";
import type { CheckedRows } from "@/lib/threads/chat-message";
import type { AnalysisContext } from "../analysis";
import { type CheckMessages, checkMessages } from "./messages";

export const checkKinds = ["duplicates", "orphans", "dates", "spellings", "outliers", "missing"] as const;

export type CheckKind = (typeof checkKinds)[number];

export interface Problem {
  kind: CheckKind;
  /** One line with the count, the column and an example. */
  title: string;
  /** Selects the rows that have the problem. */
  query: SelectQuery;
}

export interface CheckOutcome {
  problems: Problem[];
  /** Columns that are empty so often that they are taken to be optional. */
  optionalColumns?: string[];
  /** Columns that a limit kept from being checked. */
  uncheckedColumns?: string[];
}

export const maxColumnCount = 60;

export function createAggregate(name: AggregateName, argument?: SqlExpression, filter?: SqlExpression): SqlExpression {
  return { type: "aggregate", name, args: argument ? [argument] : [], filter };
}

export const createNullTest = (operand: SqlExpression, negated = false): SqlExpression => ({
  type: "isNull",
  operand,
  negated,
});

export function runSelectQuery(
  { actor, source, schema, signal }: AnalysisContext,
  query: SelectQuery,
  limit: number,
): Promise<CheckedRows & { sql: string }> {
  const sql = compileQuery(query, getDialectByName(schema.dialect ?? "sqlite"));
  const args = { database: source.id, sql, limit: Math.min(limit, getSettings().limits.maxRows) };
  return callTool(actor, "run_select", args, { signal }).then((rows) => ({ ...rows, sql }));
}

/** Reads one table as it is stored: with no default filter, and with values that the semantic model would normalize. */
export class TableScan {
  readonly from: QuerySource;
  /** The stored columns that are checked and shown. */
  readonly columns: CatalogColumn[];
  readonly messages: CheckMessages;

  constructor(
    readonly context: AnalysisContext,
    readonly catalog: Catalog,
    readonly table: CatalogTable,
    private readonly isOnlyTable: boolean,
  ) {
    this.from = { type: "table", table: getTableId(table) };
    const readableColumns = table.columns.filter(
      ({ field, secret, hasSecretMembers }) => !isDerivedField(field) && !secret && !hasSecretMembers,
    );
    this.columns = readableColumns.filter(({ kind }) => kind !== "blob").slice(0, maxColumnCount);
    this.messages = checkMessages[context.locale];
  }

  getName({ name }: CatalogColumn): string {
    return this.isOnlyTable ? name : `${this.table.name}.${name}`;
  }

  readStored({ name, field }: CatalogColumn, table?: string): SqlExpression {
    return createColumn(field?.column ?? name, table);
  }

  readDecoded(column: CatalogColumn): SqlExpression {
    return decodeValue({ sql: this.readStored(column), storedAs: column.field }, "UTC");
  }

  /** The rows that pass `where`. `leadingColumns` follow the first column, so that they are in view. */
  selectRows(where: SqlExpression, leadingColumns: CatalogColumn[], table?: string): SelectQuery {
    const columns = new Set([...this.columns.slice(0, 1), ...leadingColumns, ...this.columns]);
    return {
      select: [...columns].map((column) => ({ expression: this.readStored(column, table) })),
      from: this.from,
      where,
    };
  }

  async fetchRows(query: SelectQuery, limit: number): Promise<Cell[][]> {
    return (await runSelectQuery(this.context, query, limit)).rows;
  }

  /** Computes all of `aggregates` in one scan. */
  async fetchNumbers(aggregates: SqlExpression[], clauses: Omit<SelectQuery, "select"> = {}): Promise<number[]> {
    if (aggregates.length === 0) return [];
    const select = aggregates.map((expression, index): SelectItem => ({ expression, alias: `value_${index + 1}` }));
    const [row = []] = await this.fetchRows({ select, from: this.from, ...clauses }, 1);
    return row.map(Number);
  }

  /** Runs `queries`, which have the same column types, as one statement. Each returns at most `limit` rows. */
  async fetchEach(queries: SelectQuery[], limit: number): Promise<Cell[][][]> {
    const [first, ...unionAll] = queries.map(
      (query, index): SelectQuery => ({
        select: [
          { expression: { type: "literal", value: index }, alias: "query_index" },
          ...query.select.map(({ alias = "" }) => ({ expression: createColumn(alias) })),
        ],
        from: { type: "query", query: { ...query, limit }, alias: "branch" },
      }),
    );
    if (!first) return [];
    const { rows, truncated } = await runSelectQuery(this.context, { ...first, unionAll }, queries.length * limit);
    if (truncated) throw new AskliteError("too_large", `The check's result was cut at ${rows.length} rows.`);
    return queries.map((_, index) => rows.filter((row) => Number(row[0]) === index).map((row) => row.slice(1)));
  }
}
