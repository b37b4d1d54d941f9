import { mysqlDialect } from "@/core/sql/dialects/mysql";
import { tokenizeMysql } from "@/core/sql/dialects/tokenizers";
import { createConnector } from "../network/connector";
import { findTokenNameUses } from "../network/token-lineage";
import { MysqlSession } from "./session";

export const connect = createConnector({
  dialect: mysqlDialect,
  openSession: MysqlSession.open,
  findNameUses: (sql) => findTokenNameUses(tokenizeMysql(sql)),
  compileSampleColumn: (column, type, maxLength) =>
    /text|blob|json/.test(type) ? `left(${column}, ${maxLength})` : column,
});
