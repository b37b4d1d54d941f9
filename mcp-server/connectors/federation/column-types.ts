import { LRUCache } from "lru-cache";
import type { DialectName } from "@/core/sql/dialect";
import { getDatabaseSignature } from "../file-signature";
import { getNativeType } from "../native-types";
import { type MemberTable, quoteMemberTable, selectMemberRow } from "./member-tables";

export interface ColumnType {
  /** The DuckDB type. */
  name: string;
  /** The member compares these values as DuckDB does, so a condition on them can be pushed down. */
  isComparable?: boolean;
  /** The member orders this text by its UTF-8 bytes, as DuckDB does. */
  hasByteOrder?: boolean;
  /** A decimal with no declared scale. It gets the scale of the fetched values. */
  hasOpenScale?: boolean;
  /** The member pads this text with spaces that it ignores in comparisons. */
  isPadded?: boolean;
}

export const maxDecimalDigits = 38;

/** The type that holds every value of a column, on an engine that enforces `declaredType`. */
export function mapDeclaredType(declaredType: string, dialect: DialectName): ColumnType {
  const type = declaredType.trim().toLowerCase();
  const [precision, scale = 0] = /\((\d+)(?:, *(-?\d+))?\)/.exec(type)?.slice(1).filter(Boolean).map(Number) ?? [];
  switch (type === "money" ? "decimal" : getNativeType(type)) {
    case "boolean":
      return { name: "BOOLEAN" };
    case "integer":
      if (/hugeint|ubigint/.test(type)) return { name: type.toUpperCase(), isComparable: true };
      // MySQL reads a two-digit number as a year of this century.
      return { name: /bigint.*unsigned/.test(type) ? "UBIGINT" : "BIGINT", isComparable: !type.startsWith("year") };
    case "decimal":
      if (/^(?:real|double|float)/.test(type)) return { name: "DOUBLE", isComparable: /^(?:double|float8)/.test(type) };
      if (precision === undefined || precision > maxDecimalDigits || scale < 0 || scale > precision)
        return { name: `DECIMAL(${maxDecimalDigits},10)`, hasOpenScale: true, isComparable: type !== "money" };
      // DuckDB does not widen the product of two narrower decimals, which then overflows.
      return { name: `DECIMAL(${maxDecimalDigits},${scale})`, isComparable: true };
    case "date":
      return { name: "DATE", isComparable: true };
    case "timestamp":
      if ((precision ?? 0) > 9) return { name: "VARCHAR" };
      return { name: (precision ?? 0) > 6 || /_ns$/.test(type) ? "TIMESTAMP_NS" : "TIMESTAMP", isComparable: true };
    case "instant":
      return (precision ?? 0) > 6 || /_ns$/.test(type)
        ? { name: "VARCHAR" }
        : { name: "TIMESTAMPTZ", isComparable: true };
    case "text": {
      const isPadded = dialect !== "duckdb" && /^(?:bpchar|char(?:acter)?)(?:\(|$)/.test(type);
      return { name: "VARCHAR", isPadded, isComparable: !isPadded };
    }
    default:
      return { name: /^(?:bytea|\w*blob|(?:var)?binary(?:\(\d+\))?)$/.test(type) ? "BLOB" : "VARCHAR" };
  }
}

/** The type of a SQLite column that holds only NULL, or whose values have not been inspected. */
function mapAffinity(declaredType: string): ColumnType {
  if (/int/i.test(declaredType)) return { name: "BIGINT" };
  return { name: /real|floa|doub|num|dec/i.test(declaredType) ? "DOUBLE" : "VARCHAR" };
}

/** One bit for each class of SQLite value. A double cannot hold a `largeInteger`. */
const valueClasses = { integer: 1, largeInteger: 2, real: 4, text: 8, blob: 16 };

/** By file version, table and column. */
const inspectedTypes = new LRUCache<string, ColumnType>({ max: 10_000 });

/** The narrowest type that holds values of these classes exactly. Numbers that are mixed with text become text. */
function mapValueClasses(classes: number, declaredType: string, isUtf8: boolean): ColumnType {
  const { integer, largeInteger, real, text, blob } = valueClasses;
  const hasOnly = (allowed: number): boolean => (classes & ~allowed) === 0;
  if (classes === 0) return mapAffinity(declaredType);
  if (hasOnly(integer | largeInteger)) return { name: "BIGINT", isComparable: true };
  if (hasOnly(integer | real)) return { name: "DOUBLE", isComparable: true };
  if (hasOnly(text)) return { name: "VARCHAR", isComparable: true, hasByteOrder: isUtf8 };
  return { name: classes & blob ? "BLOB" : "VARCHAR" };
}

/** Any SQLite column can hold any value, so its type comes from one scan of all its values, never from a sample. */
async function inspectSqliteColumns(table: MemberTable, path: string, names: string[]): Promise<ColumnType[]> {
  const version = getDatabaseSignature(path);
  const getKey = (name: string): string => JSON.stringify([path, version, table.schema.name, name]);
  const types = new Map(names.map((name) => [name, inspectedTypes.get(getKey(name))]));
  const pending = table.schema.columns.filter(({ name }) => types.has(name) && !types.get(name));
  if (pending.length > 0) {
    const { integer, largeInteger, real, text, blob } = valueClasses;
    const items = pending.map(({ name }) => {
      const column = table.connection.dialect.quoteIdentifier(name);
      const isSafe = `+${column} BETWEEN ${Number.MIN_SAFE_INTEGER} AND ${Number.MAX_SAFE_INTEGER}`;
      return `sum(DISTINCT CASE typeof(${column}) WHEN 'integer' THEN iif(${isSafe}, ${integer}, ${largeInteger})
        WHEN 'real' THEN ${real} WHEN 'text' THEN ${text} WHEN 'blob' THEN ${blob} END)`;
    });
    const sql = `SELECT length(CAST('a' AS BLOB)), ${items.join(", ")} FROM ${quoteMemberTable(table)}`;
    const [characterBytes, ...classes] = await selectMemberRow(table, sql);
    for (const [index, { name, type }] of pending.entries()) {
      const mapped = mapValueClasses(Number(classes[index]), type, characterBytes === 1);
      // A view's column can have text affinity while it holds numbers, and is then compared as text.
      const isUncertain = table.schema.isComputed && mapped.name !== "VARCHAR" && /char|clob|text/i.test(type);
      types.set(name, isUncertain ? { name: mapped.name } : mapped);
      inspectedTypes.set(getKey(name), types.get(name));
    }
  }
  return names.map((name) => types.get(name) as ColumnType);
}

/** The types of a table's columns, by name. `isProvisional` marks a SQLite column that `shouldInspect` left out. */
export async function resolveColumnTypes(
  table: MemberTable,
  shouldInspect: (column: string) => boolean,
): Promise<Map<string, ColumnType & { isProvisional?: boolean }>> {
  const { location, schema, connection } = table;
  if (location.engine !== "sqlite") {
    return new Map(schema.columns.map(({ name, type }) => [name, mapDeclaredType(type, connection.dialect.name)]));
  }
  const names = schema.columns.map(({ name }) => name).filter(shouldInspect);
  const types = await inspectSqliteColumns(table, location.path, names);
  return new Map(
    schema.columns.map(({ name, type }) => [
      name,
      types[names.indexOf(name)] ?? { ...mapAffinity(type), isProvisional: true },
    ]),
  );
}
