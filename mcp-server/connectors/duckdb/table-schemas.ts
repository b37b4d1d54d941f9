import { toErrorBody } from "@/core/contract/errors";
import { quoteIdentifier } from "@/core/sql/quote";
import type { TableId } from "@/core/sql/select-query";
import type { TableSchema } from "../connection";
import { summarizePlan, unknownColumn } from "./logical-plan";
import { findParquetTable, formatTableName, quoteTableId, readObjects, type Session, toTableId } from "./session";

interface CatalogRow {
  schema_name: string;
  table_name: string;
}

interface RelationRow extends CatalogRow {
  comment: string | null;
  /** Null for a table. */
  view_sql: string | null;
}

interface ColumnRow extends CatalogRow {
  name: string;
  type: string;
  is_nullable: boolean;
  is_generated: boolean;
  comment: string | null;
}

interface ConstraintRow extends CatalogRow {
  type: "PRIMARY KEY" | "UNIQUE" | "FOREIGN KEY";
  name: string;
  columns: string[];
  referenced_table: string;
  referenced_columns: string[];
}

const inSource = "database_name = current_database()";
const selectRelations = `
  SELECT schema_name, table_name, comment, NULL AS view_sql FROM duckdb_tables() WHERE ${inSource}
  UNION ALL SELECT schema_name, view_name, comment, sql FROM duckdb_views() WHERE ${inSource} AND NOT internal
  ORDER BY 1, 2`;
const selectColumns = `
  SELECT schema_name, table_name, column_name AS name, data_type AS type, is_nullable, is_generated, comment
  FROM duckdb_columns() WHERE ${inSource} AND NOT internal ORDER BY column_index`;
const selectConstraints = `
  SELECT schema_name, table_name, constraint_type AS type, constraint_name AS name, constraint_column_names AS columns,
    referenced_table, referenced_column_names AS referenced_columns
  FROM duckdb_constraints() WHERE ${inSource} AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY')
  ORDER BY constraint_index`;

const getId = (row: CatalogRow): TableId => toTableId(row.schema_name, row.table_name);
const getName = (row: CatalogRow): string => formatTableName(getId(row));

export async function readTableNames(session: Session): Promise<Pick<TableSchema, "name" | "id">[]> {
  const relations = await readObjects<RelationRow>(session, selectRelations);
  return relations.map((row) => ({ name: getName(row), id: getId(row) }));
}

export async function readTableSchemas(
  session: Session,
  translateError: (error: unknown) => unknown,
): Promise<TableSchema[]> {
  const columnRows = Map.groupBy(await readObjects<ColumnRow>(session, selectColumns), getName);
  const constraintRows = Map.groupBy(await readObjects<ConstraintRow>(session, selectConstraints), getName);
  return Array.fromAsync(await readObjects<RelationRow>(session, selectRelations), async (relation) => {
    const [id, name] = [getId(relation), getName(relation)];
    const isView = relation.view_sql !== null && !findParquetTable(session, id);
    const constraints = Object.groupBy(constraintRows.get(name) ?? [], ({ type }) => type);
    const table: TableSchema = {
      id,
      name,
      kind: isView ? "view" : "table",
      isComputed: isView,
      comment: relation.comment ?? undefined,
      // A view with a column list does not match, since its SELECT has other column names.
      definition: isView
        ? /^CREATE VIEW (?:"[^"]*"|[^\s"])+ AS (.*?);?\s*$/s.exec(relation.view_sql ?? "")?.[1]
        : undefined,
      columns: [],
      primaryKey: constraints["PRIMARY KEY"]?.[0]?.columns ?? [],
      indexes: (constraints.UNIQUE ?? []).map(({ name, columns }) => ({ name, columns, unique: true })),
      foreignKeys: (constraints["FOREIGN KEY"] ?? []).map((key) => ({
        from: { table: name, columns: key.columns },
        to: { table: formatTableName({ ...id, name: key.referenced_table }), columns: key.referenced_columns },
        inferred: false,
      })),
    };
    try {
      return { ...table, columns: await describeColumns(session, table, columnRows.get(name) ?? []) };
    } catch (error) {
      return { ...table, error: toErrorBody(translateError(error)).message };
    }
  });
}

/** Throws for a view that no longer binds, such as one that reads another file. */
async function describeColumns(
  session: Session,
  table: TableSchema,
  rows: ColumnRow[],
): Promise<TableSchema["columns"]> {
  const from = `FROM ${quoteTableId(table.id)}`;
  const columns = rows.map(({ name, type, is_nullable, comment }) => ({
    name,
    type,
    notNull: !is_nullable,
    comment: comment ?? undefined,
  }));
  if (table.isComputed) {
    // A view's stored column list dates from its creation, and may be stale.
    const described = await readObjects<{ column_name: string; column_type: string }>(session, `DESCRIBE ${from}`);
    const { reads = [unknownColumn], origins = [] } = (await summarizePlan(session, from)) ?? {};
    return described.map(({ column_name: name, column_type: type }, index) => {
      const origin = origins[index];
      const comment = columns.find((column) => column.name === name)?.comment;
      return { name, type, notNull: false, comment, dependsOn: origin ? [origin] : reads, typeOrigin: origin };
    });
  }
  return Array.fromAsync(columns, async (column, index) => {
    if (!rows[index]?.is_generated) return column;
    const plan = await summarizePlan(session, `SELECT ${quoteIdentifier(column.name)} ${from}`);
    return { ...column, dependsOn: plan?.reads ?? [unknownColumn] };
  });
}
