import type { Database } from "better-sqlite3";
import type { Limits } from "@/core/contract/limits";
import type { CompiledQuery, QueryPlan } from "../connection";
import { stripExplain } from "./guard";
import { prepareRead, sliceSqlByTokens } from "./prepare";
import { findFullScans, findStatementReferences, readQueryPlan } from "./query-plan";
import { suggestIndexes } from "./suggest-indexes";

export function explainQuery(database: Database, query: CompiledQuery, limits: Limits): QueryPlan {
  const { tokens, bindings } = prepareRead(database, query, limits);
  const sql = sliceSqlByTokens(query.sql, stripExplain(tokens));
  const plan = readQueryPlan(database, sql, bindings);
  const references = findStatementReferences(database, tokens);
  const scannedTables = [...new Set(findFullScans(plan, references))];
  const indexes = scannedTables.length > 0 ? suggestIndexes(database, sql, bindings, references) : [];
  return { plan, full_scans: scannedTables, indexes };
}
