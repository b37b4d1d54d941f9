import { tokenizeStandardSql } from "@/core/sql/dialects/tokenizers";
import { trinoDialect } from "@/core/sql/dialects/trino";
import { createConnector } from "../network/connector";
import { findTokenNameUses } from "../network/token-lineage";
import { TrinoSession } from "./session";

export const connect = createConnector({
  dialect: trinoDialect,
  openSession: TrinoSession.open,
  findNameUses: (sql) => findTokenNameUses(tokenizeStandardSql(sql)),
  compileSampleColumn: (column, type, maxLength) =>
    /^(?:varchar|varbinary)$/.test(type) ? `substr(${column}, 1, ${maxLength})` : column,
});
