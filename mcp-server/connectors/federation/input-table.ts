import type { DuckDBAppender, DuckDBConnection } from "@duckdb/node-api";
import { AskliteError } from "@/core/contract/errors";
import { createLimitError, type Limits } from "@/core/contract/limits";
import { quoteIdentifier } from "@/core/sql/quote";
import type { EngineValue, RowSample } from "../connection";
import { quoteTableId } from "../duckdb/session";
import { type ColumnType, maxDecimalDigits } from "./column-types";
import { type MemberTable, quoteMemberTable, selectMemberRow } from "./member-tables";
import { type Condition, combineWithAnd, combineWithOr, compileFilter, type MemberColumn } from "./push-down";
import type { Scan } from "./scan-plan";

/** The catalog of the fetched rows. It is not the current one, so the guard lets no statement name its tables. */
export const stagingCatalog = "asklite_staging";

/** Values of any other type are appended as text, which DuckDB converts without rounding. */
const appendedTypes = new Set(["BIGINT", "DOUBLE", "BLOB"]);

function appendValue(appender: DuckDBAppender, value: EngineValue, type: ColumnType): void {
  if (value === null) appender.appendNull();
  else if (type.name === "BIGINT") appender.appendBigInt(BigInt(value as number | bigint));
  else if (type.name === "DOUBLE") appender.appendDouble(Number(value));
  else if (type.name === "BLOB") appender.appendBlob(value instanceof Uint8Array ? value : Buffer.from(String(value)));
  else if (value instanceof Uint8Array) appender.appendVarchar(value.toHex());
  else appender.appendVarchar(type.isPadded ? String(value).replace(/ +$/, "") : String(value));
}

function countFractionDigits(value: EngineValue): number {
  const [, fraction = "", exponent = "0"] = /(?:\.(\d*))?(?:e([-+]?\d+))?$/i.exec(String(value)) ?? [];
  return fraction.length - Number(exponent);
}

/** A member's table in DuckDB: empty while the statement is planned, and then a view of the fetched rows. */
export class InputTable {
  scans: Scan[] = [];
  isLoaded = false;
  private size?: Promise<RowSample>;

  constructor(
    readonly table: MemberTable,
    readonly types: Map<string, ColumnType & { isProvisional?: boolean }>,
    private readonly duckdb: DuckDBConnection,
    private readonly limits: Limits,
  ) {}

  get columns(): string[] {
    return [...new Set(this.scans.flatMap(({ columns }) => columns))];
  }

  getColumn(name: string): MemberColumn {
    const { dialect } = this.table.connection;
    return { sql: dialect.quoteIdentifier(name), type: this.types.get(name) as ColumnType, dialect };
  }

  async declare(): Promise<void> {
    const { id, schema } = this.table;
    const columns = Array.from(this.types, ([name, type]) => `${quoteIdentifier(name)} ${type.name}`);
    const memberSchema = quoteIdentifier(id.schema ?? "");
    await this.duckdb.run(`CREATE SCHEMA IF NOT EXISTS ${memberSchema};
      CREATE OR REPLACE TABLE ${quoteTableId(id)} (${columns})`);
    if (schema.id.schema === undefined) return;
    // `id.schema.table` is another name for `id."schema.table"`.
    await this.duckdb.run(`CREATE SCHEMA IF NOT EXISTS ${memberSchema}.${quoteIdentifier(schema.id.schema)};
      CREATE OR REPLACE VIEW ${memberSchema}.${quoteTableId(schema.id)} AS FROM ${quoteTableId(id)}`);
  }

  /** The member's own count or estimate, read without a scan. A view has none. */
  async estimateRowCount(): Promise<number | undefined> {
    const { connection, schema } = this.table;
    if (schema.isComputed) return undefined;
    this.size ??= connection.sampleRows(schema, [], 1);
    return (await this.size).rowCount ?? undefined;
  }

  /** The condition that every scan's rows satisfy. `keyConditions` are further conditions of single scans. */
  compileCondition(keyConditions?: Map<Scan, Condition>): Condition {
    const condition = combineWithOr(
      this.scans.map((scan) =>
        combineWithAnd([
          ...scan.filters.map(({ column, filter }) => compileFilter(filter, this.getColumn(column))),
          keyConditions?.get(scan),
        ]),
      ),
    );
    if (Buffer.byteLength(condition ?? "") <= this.limits.sqlBytes / 2) return condition;
    return keyConditions && this.compileCondition();
  }

  /** The statement that fetches the rows, in the member's dialect. */
  compileFetch(condition: Condition, columns = this.columns, maxRows = Infinity): string {
    const rowLimit = Math.min(maxRows, Math.max(...this.scans.map(({ rowLimit }) => rowLimit ?? Infinity)));
    const items = columns.map((name) => this.getColumn(name).sql).join(", ") || "1 AS one";
    const clauses = [condition && `WHERE ${condition}`, rowLimit < Infinity && `LIMIT ${rowLimit}`];
    return [`SELECT ${items} FROM ${quoteMemberTable(this.table)}`, ...clauses].filter(Boolean).join(" ");
  }

  async load(condition: Condition): Promise<void> {
    await this.rejectLargeInput(condition);
    const { columns, duckdb } = this;
    const types = columns.map((name) => this.getColumn(name).type);
    const stagingName = `input_${crypto.randomUUID()}`;
    const staging = `${stagingCatalog}.main.${quoteIdentifier(stagingName)}`;
    const definitions = types.map(({ name }, index) => `c${index} ${appendedTypes.has(name) ? name : "VARCHAR"}`);
    await duckdb.run(`CREATE TABLE ${staging} (${definitions.join() || "placeholder BOOLEAN"})`);
    const appender = await duckdb.createAppender(stagingName, "main", stagingCatalog);
    const scales = await this.appendRows(appender, types, this.compileFetch(condition)).finally(() =>
      appender.closeSync(),
    );

    const items = await Array.fromAsync(this.types, async ([name, type]) => {
      const index = columns.indexOf(name);
      if (index < 0) return `NULL::${type.name} AS ${quoteIdentifier(name)}`;
      const typeName = type.hasOpenScale ? `DECIMAL(${maxDecimalDigits},${scales[index]})` : type.name;
      if (typeName !== "VARCHAR" && !appendedTypes.has(typeName)) {
        await duckdb.run(`ALTER TABLE ${staging} ALTER c${index} TYPE ${typeName}`).catch(() => {
          const message = `${this.table.name}.${name} holds a value that the type ${typeName} cannot hold exactly.`;
          throw new AskliteError("invalid_request", message, "Leave the column out, or query its source alone.");
        });
      }
      return `c${index} AS ${quoteIdentifier(name)}`;
    });
    const name = quoteTableId(this.table.id);
    await duckdb.run(`DROP TABLE ${name}; CREATE VIEW ${name} AS SELECT ${items} FROM ${staging}`);
    this.isLoaded = true;
  }

  /** Returns the greatest number of fraction digits in each column that has an open scale. */
  private async appendRows(appender: DuckDBAppender, types: ColumnType[], sql: string): Promise<number[]> {
    const scales = types.map(() => 0);
    const { federatedRows } = this.limits;
    let rowCount = 0;
    const batches = this.table.connection.executeRead({ sql }, { isGenerated: true, maxRows: federatedRows + 1 });
    for await (const { rows } of batches) {
      rowCount += rows.length;
      if (rowCount > federatedRows) throw this.createLimitError({ atLeast: rowCount });
      for (const row of rows) {
        for (const [index, type] of types.entries()) {
          const value = row[index] ?? null;
          if (type.hasOpenScale) scales[index] = Math.max(scales[index] ?? 0, countFractionDigits(value));
          appendValue(appender, value, type);
        }
        if (types.length === 0) appender.appendNull();
        appender.endRow();
      }
    }
    return scales;
  }

  /** Counting in the member is much faster than fetching rows up to the limit. */
  private async rejectLargeInput(condition: Condition): Promise<void> {
    const { federatedRows } = this.limits;
    if (((await this.estimateRowCount()) ?? 0) <= federatedRows) return;
    const maxCount = "url" in this.table.location ? federatedRows + 1 : Infinity;
    const sql = `SELECT count(*) FROM (${this.compileFetch(condition, [], maxCount)}) AS counted`;
    const rowCount = Number((await selectMemberRow(this.table, sql))[0]);
    if (rowCount > federatedRows) throw this.createLimitError(rowCount < maxCount ? rowCount : { atLeast: rowCount });
  }

  private createLimitError(rowCount: number | { atLeast: number }): AskliteError {
    const subject = `The input from ${this.table.name}`;
    const { code, message, hint } = createLimitError(subject, rowCount, "federatedRows", this.limits);
    return new AskliteError(code, message, `Filter that table, or query its source alone. ${hint}`);
  }
}
