import type { Dialect } from "@/core/sql/dialect";
import type { Dataset } from "./dataset";

/** The statements that create and fill the tables in an empty database. */
export function listLoadStatements({ tables }: Pick<Dataset, "tables">, dialect: Dialect): string[] {
  const types = { integer: "BIGINT", real: "DOUBLE PRECISION", text: "VARCHAR(100)" };
  return Object.entries(tables).flatMap(([name, { columns, rows }]) => {
    const entries = Object.entries(columns);
    const definitions = entries.map(([column, type]) => `${dialect.quoteIdentifier(column)} ${types[type]}`);
    const tuples = rows.map((row) => `(${entries.map(([column]) => dialect.formatLiteral(row[column] ?? null))})`);
    const table = dialect.quoteIdentifier(name);
    return [`CREATE TABLE ${table} (${definitions})`, `INSERT INTO ${table} VALUES ${tuples}`];
  });
}
