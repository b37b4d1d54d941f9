import { escapeIdentifier, escapeLiteral } from "pg";
import { createOutsideSchemaError, createRefusalError } from "../network/server-errors";
import type { ParsedStatement } from "./parse-statement";

/** A role with SELECT on every table and no other privilege. It exists from PostgreSQL 14. */
export const reducedRole = "pg_read_all_data";

/** Volatile or administrative functions that change nothing and reveal no other data. */
const harmlessFunctions =
  /^(?:random(?:_normal)?|clock_timestamp|timeofday|gen_random_\w+|uuidv[47]|uuid_generate_v[14]|array_(?:sample|shuffle)|normal_rand|pg_(?:sleep\w*|typeof|backend_pid|collation_for|input_is_valid|size_\w+|\w+_size))$/;
/** Stable functions that read server state, large objects, or relations and SQL that are passed as text. */
const refusedFunctions = /^(?:pg_|lo_|crosstab|connectby|xpath_table|(?:table|schema|database|cursor|query)_to_xml)/;
/** Other settings may hold credentials, as `primary_conninfo` does. */
const publicSettings = /^(?:timezone|datestyle|search_path|server_\w+|\w*transaction_\w+|statement_timeout)$/i;

/** A relation or function that a statement names, as the server resolves it. */
export interface ResolvedName {
  kind: "relation" | "function";
  schema: string;
  name: string;
  isVolatile: boolean;
  /** Built in, or compiled into an extension. */
  isNative: boolean;
  /** The object id of a view, a foreign table or a user's function, whose result may depend on the current role. */
  definitionId: number | null;
}

/** SQL for the `ResolvedName`s of a statement. It must run under the statement's `search_path`. */
export function buildResolutionSql({ relations, functions }: ParsedStatement): string {
  const toList = (values: string[]): string => [...new Set(values)].join(", ") || "NULL";
  const relationIds = relations.map(({ schema, name }) => {
    const qualifiedName = [schema ?? [], name].flat().map(escapeIdentifier).join(".");
    return `pg_catalog.to_regclass(${escapeLiteral(qualifiedName)})`;
  });
  const relationSql = `
    SELECT 'relation' AS kind, n.nspname AS schema, c.relname AS name, false AS "isVolatile", false AS "isNative",
      CASE WHEN c.relkind IN ('f', 'v') THEN c.oid END AS "definitionId"
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE c.oid IN (${toList(relationIds)})`;
  if (functions.length === 0) return relationSql;
  const isNative = "(n.nspname = 'pg_catalog' OR p.prolang IN (12, 13))";
  return `${relationSql}
    UNION ALL
    SELECT 'function', n.nspname, p.proname, p.provolatile = 'v', ${isNative}, CASE WHEN p.oid >= 16384 THEN p.oid END
    FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace
    WHERE p.proname IN (${toList(functions.map(({ name }) => escapeLiteral(name)))})`;
}

/** SQL that returns a row if these objects, or any that they use, would fail or hide rows under the reduced role. */
export function buildRoleDependenceSql(objectIds: number[]): string {
  const rolePattern = String.raw`'\m(current_user|current_role|user|pg_has_role|has_\w+_privilege|information_schema|pg_stat\w*)\M(?!")'`;
  return `
    WITH RECURSIVE used (id) AS (
      SELECT unnest('{${objectIds}}'::oid[])
      UNION
      SELECT d.refobjid FROM used JOIN pg_rewrite r ON r.ev_class = id
      JOIN pg_depend d ON d.classid = r.tableoid AND d.objid = r.oid)
    SELECT FROM used LEFT JOIN pg_class c ON c.oid = id LEFT JOIN pg_proc p ON p.oid = id
    WHERE c.relkind = 'f' OR CASE WHEN c.relkind = 'v' THEN pg_get_viewdef(c.oid) ~* ${rolePattern} END
      OR NOT has_function_privilege('${reducedRole}', p.oid, 'EXECUTE')
      OR coalesce(pg_get_function_sqlbody(p.oid), p.prosrc) ~* ${rolePattern}
    LIMIT 1`;
}

function checkFunction(call: ParsedStatement["functions"][number], definition: ResolvedName): void {
  const { name, isNative, isVolatile } = definition;
  if (isNative && harmlessFunctions.test(name)) return;
  const readsSetting = name === "current_setting" && !publicSettings.test(call.literalArgument ?? "");
  if (isNative && (isVolatile || readsSetting || refusedFunctions.test(name))) {
    throw createRefusalError(`The function ${name} is refused: it can change the server or read outside the source.`);
  }
  // A column may share its name with a function, as in `orders.total`.
  if (isVolatile && call.isCall) {
    const hint = `If it only reads, its owner can declare that: ALTER FUNCTION ${name} STABLE.`;
    throw createRefusalError(`The function ${name} is refused: it is VOLATILE, so it may have side effects.`, hint);
  }
}

/** Throws if the statement names a relation outside `schemas` or a function that may do more than read them. */
export function checkResolvedNames({ functions }: ParsedStatement, names: ResolvedName[], schemas: string[]): void {
  for (const resolved of names) {
    const { kind, schema, name } = resolved;
    if (kind === "relation" && !schemas.includes(schema)) throw createOutsideSchemaError(`${schema}.${name}`);
    for (const call of kind === "function" ? functions : []) {
      if (call.name === name && (call.schema ?? schema) === schema) checkFunction(call, resolved);
    }
  }
}
