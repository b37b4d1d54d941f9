import type { Dialect } from "@/core/sql/dialect";
import { getDialectByName } from "@/core/sql/dialect-registry";
import type { Connect, Connection, ConnectOptions, DatabaseLocation } from "./connection";

type Engine = DatabaseLocation["engine"];

const loaders: { [Name in Engine]: () => Promise<{ connect: Connect<DatabaseLocation & { engine: Name }> }> } = {
  sqlite: () => import("./sqlite/connector"),
  duckdb: () => import("./duckdb/connector"),
  postgres: () => import("./postgres/connector"),
  mysql: () => import("./mysql/connector"),
  trino: () => import("./trino/connector"),
  federation: async () => {
    const { connect } = await import("./federation/connector");
    return { connect: (location, options) => connect(location, options, openConnection) };
  },
};

/** Even a repeated `import()` resolves its path again. */
const connectors = new Map<Engine, Promise<{ connect: unknown }>>();

export function getDialect({ engine }: DatabaseLocation): Dialect {
  return getDialectByName(engine === "federation" ? "duckdb" : engine);
}

export async function openConnection(location: DatabaseLocation, options: ConnectOptions): Promise<Connection> {
  const { connect } = await connectors.getOrInsertComputed(location.engine, loaders[location.engine]);
  return (connect as Connect<DatabaseLocation>)(location, options);
}
