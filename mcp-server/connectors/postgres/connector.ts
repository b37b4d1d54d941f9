import { loadModule } from "libpg-query";
import { postgresDialect } from "@/core/sql/dialects/postgres";
import { createConnector } from "../network/connector";
import { findNameUses } from "./parse-statement";
import { PostgresSession } from "./session";

function compileSampleColumn(column: string, type: string, maxLength: number): string {
  if (/^(?:text|bytea|character varying)$/.test(type)) return `substr(${column}, 1, ${maxLength})`;
  return /^(?:jsonb?|xml|tsvector|vector|geo)/.test(type) && !type.endsWith("]")
    ? `substr(${column}::text, 1, ${maxLength})`
    : column;
}

await loadModule();

export const connect = createConnector({
  dialect: postgresDialect,
  openSession: PostgresSession.open,
  findNameUses,
  compileSampleColumn,
});
