import { escapeLiteral } from "pg";

const listSchemaIds = (schemasSql: string): string => `SELECT oid FROM pg_namespace WHERE nspname IN (${schemasSql})`;

/** Schemas that belong to the server or to an extension are never served. */
export const userSchemasSql = `
  SELECT nspname FROM pg_catalog.pg_namespace n
  WHERE nspname !~ '^pg_' AND nspname <> 'information_schema' AND has_schema_privilege(n.oid, 'USAGE')
    AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend WHERE classid = n.tableoid AND objid = n.oid AND deptype = 'e')`;

export const typesSql = `
  SELECT t.oid::int8::float8 AS id, format_type(t.oid, NULL) AS name,
    CASE WHEN t.typinput = 'array_in'::regproc THEN coalesce(nullif(e.typbasetype, 0), e.oid) ELSE 0 END::int8::float8 AS "elementId"
  FROM pg_catalog.pg_type t LEFT JOIN pg_catalog.pg_type e ON e.oid = t.typelem`;

function buildRelationsSql(schemas: string[]): string {
  return `
    SELECT c.oid, c.xmin AS version, c.relnamespace, c.relname, c.relkind, c.relispartition, c.reltuples
    FROM pg_class c
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relnamespace IN (${listSchemaIds(formatList(schemas))})`;
}

function formatList(values: string[]): string {
  return values.map(escapeLiteral).join(", ") || "NULL";
}

/** DDL writes new versions of catalog rows, so their transaction ids identify the schema. */
export function buildSchemaVersionSql(schemas: string[]): string {
  const summarize = (from: string): string => `(SELECT count(*) || ':' || sum(xmin::text::int8) FROM ${from})`;
  // Objects that initdb created have ids below 16384.
  const parts = [
    "(SELECT count(*) || ':' || sum(version::text::int8) FROM relations)",
    summarize("pg_attribute WHERE attrelid >= 16384 AND attnum > 0 AND attrelid IN (SELECT oid FROM relations)"),
    summarize("pg_constraint WHERE conrelid >= 16384"),
    summarize("pg_index WHERE indrelid IN (SELECT oid FROM relations)"),
    summarize("pg_description WHERE objoid >= 16384"),
    summarize("pg_rewrite WHERE ev_class >= 16384"),
    summarize("pg_proc WHERE oid >= 16384"),
    summarize("pg_enum"),
  ];
  return `WITH relations AS (${buildRelationsSql(schemas)}) SELECT concat_ws('/', ${parts.join(", ")}) AS version`;
}

function listColumnNames(relation: string, numbers: string): string {
  return `ARRAY(
    SELECT attname::text FROM unnest(${numbers}) WITH ORDINALITY AS key (number, position)
    JOIN pg_attribute ON attrelid = ${relation} AND attnum = key.number ORDER BY key.position)`;
}

/** One statement for each list of `CatalogRows`, in the order of its keys. */
export function buildCatalogSql(schemas: string[]): Record<string, string> {
  const relations = `(${buildRelationsSql(schemas)}) r JOIN pg_namespace n ON n.oid = r.relnamespace`;
  const tableColumns = `n.nspname AS schema, r.relname AS "table"`;
  const isListed = `NOT r.relispartition
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = r.oid AND deptype = 'e')`;
  return {
    tables: `
      SELECT ${tableColumns}, r.relkind IN ('v', 'f') AS "isComputed", r.relkind IN ('v', 'm') AS "isView",
        obj_description(r.oid, 'pg_class') AS comment,
        CASE WHEN r.relkind IN ('v', 'm') THEN pg_get_viewdef(r.oid) END AS definition
      FROM ${relations} WHERE ${isListed} ORDER BY 1, 2`,
    columns: `
      SELECT ${tableColumns}, a.attname AS name, a.attnotnull AS "notNull", d.description AS comment,
        CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod) ELSE format_type(a.atttypid, a.atttypmod) END AS type,
        CASE WHEN t.typtype = 'e' THEN
          ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) END AS allowed,
        CASE WHEN a.attgenerated <> '' THEN
          (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = r.oid AND adnum = a.attnum) END AS expression
      FROM ${relations} JOIN pg_attribute a ON a.attrelid = r.oid JOIN pg_type t ON t.oid = a.atttypid
      LEFT JOIN pg_description d ON d.objoid = r.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = a.attnum
      WHERE a.attnum > 0 AND NOT a.attisdropped AND NOT r.relispartition AND has_column_privilege(r.oid, a.attnum, 'SELECT')
      ORDER BY r.oid, a.attnum`,
    indexes: `
      SELECT ${tableColumns}, (SELECT relname FROM pg_class WHERE oid = i.indexrelid) AS name,
        i.indisprimary AS "isPrimary", i.indisunique AND i.indpred IS NULL AND i.indisvalid AS "unique",
        ${listColumnNames("r.oid", "(i.indkey::int2[])[0:i.indnkeyatts - 1]")} AS columns
      FROM ${relations} JOIN pg_index i ON i.indrelid = r.oid
      WHERE i.indexprs IS NULL AND NOT r.relispartition ORDER BY i.indexrelid`,
    foreignKeys: `
      SELECT ${tableColumns}, ${listColumnNames("r.oid", "k.conkey")} AS columns,
        json_build_object('schema', tn.nspname, 'table', t.relname) AS target,
        ${listColumnNames("t.oid", "k.confkey")} AS "targetColumns"
      FROM ${relations} JOIN pg_constraint k ON k.conrelid = r.oid AND k.contype = 'f'
      JOIN pg_class t ON t.oid = k.confrelid JOIN pg_namespace tn ON tn.oid = t.relnamespace ORDER BY k.oid`,
    routines: `
      SELECT proname AS name, pg_get_functiondef(p.oid) AS body FROM pg_proc p
      WHERE p.oid >= 16384 AND prokind = 'f'
        AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = p.tableoid AND objid = p.oid AND deptype = 'e')`,
    unlisted: `SELECT r.relname AS name FROM ${relations} WHERE NOT (${isListed})`,
  };
}

/** The size of a table with its partitions. `rowsPerPage` is null until the table has been analyzed. */
export function buildTableSizeSql(relation: string): string {
  return `
    SELECT sum(pg_relation_size(oid))::float8 / current_setting('block_size')::int AS "pageCount",
      sum(reltuples::float8) FILTER (WHERE reltuples > 0) / nullif(sum(relpages) FILTER (WHERE reltuples > 0), 0) AS "rowsPerPage"
    FROM pg_class
    WHERE oid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_tree(${escapeLiteral(relation)})) || ${escapeLiteral(relation)}::regclass::oid)`;
}
