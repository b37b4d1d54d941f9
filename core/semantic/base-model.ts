import { type ColumnProfile, type DatabaseSchema, getTableId, type TableProfile } from "../contract/schema";
import { getNativeNumberEncoding } from "./column-values";
import type { Entity, Field, SemanticModel } from "./semantic-model";

/** The model that a schema gives with no inference: an entity for each table, and a field for each column. */
export function createBaseModel({ tables, joins }: Pick<DatabaseSchema, "tables" | "joins">): SemanticModel {
  return { entities: tables.map(createEntity), joins, metrics: [] };
}

function createEntity(table: TableProfile): Entity {
  const { name, rowId, columns, indexes } = table;
  const primaryKey = columns.filter((column) => column.primaryKey);
  const keyNames = primaryKey.map((column) => column.name);
  // SQLite allows NULL in a primary key, unless the key is declared NOT NULL or is the rowid itself.
  const isRowid = primaryKey.length === 1 && primaryKey[0]?.type.toUpperCase() === "INTEGER";
  const hasUsableKey = isRowid || (primaryKey.length > 0 && primaryKey.every((column) => column.notNull));
  return {
    name,
    source: { type: "table", table: getTableId(table) },
    key: hasUsableKey ? keyNames : rowId ? [rowId] : [],
    uniqueKeys: [keyNames, ...indexes.filter((index) => index.unique).map((index) => index.columns)],
    fields: columns.map((column) => createField(column, isRowid)),
  };
}

function createField(column: ColumnProfile, isRowid: boolean): Field {
  const { name, kind, primaryKey, notNull, nativeType, numericText, strayText } = column;
  const columnType = nativeType === "other" || nativeType === "decimal" ? column.type : undefined;
  const field = { name, columnType, notNull: notNull || (primaryKey && isRowid) };
  if (nativeType === "boolean") {
    const encoding: Field["encoding"] = { type: "boolean", trueValues: [true], falseValues: [false] };
    return { ...field, role: "dimension", valueType: "boolean", encoding };
  }
  if (nativeType === "date" || nativeType === "timestamp" || nativeType === "instant") {
    const encoding: Field["encoding"] = { type: "time", formats: ["native"], isInstant: nativeType === "instant" };
    return { ...field, role: "time", valueType: "time", encoding };
  }
  if (kind === "date" || kind === "year") {
    const format = kind === "date" ? "iso" : "year";
    const encoding: Field["encoding"] = { type: "time", formats: [format], hasOtherValues: Boolean(strayText) };
    return { ...field, role: "time", valueType: "time", encoding };
  }
  if (kind === "integer" || kind === "real" || numericText) {
    const encoding = numericText || strayText ? ({ type: "number" } as const) : getNativeNumberEncoding(column);
    return { ...field, role: primaryKey ? "identifier" : "measure", valueType: "number", encoding };
  }
  const valueType = ({ text: "text", blob: "binary", empty: "unknown" } as const)[kind];
  return { ...field, role: primaryKey ? "identifier" : "dimension", valueType };
}
