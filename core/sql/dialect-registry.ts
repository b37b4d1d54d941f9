import type { Dialect, DialectName } from "./dialect";
import { duckdbDialect } from "./dialects/duckdb";
import { mysqlDialect } from "./dialects/mysql";
import { postgresDialect } from "./dialects/postgres";
import { sqliteDialect } from "./dialects/sqlite";
import { trinoDialect } from "./dialects/trino";

const dialects: Record<DialectName, Dialect> = {
  postgres: postgresDialect,
  mysql: mysqlDialect,
  trino: trinoDialect,
  sqlite: sqliteDialect,
  duckdb: duckdbDialect,
};

export function getDialectByName(name: DialectName): Dialect {
  return dialects[name];
}
