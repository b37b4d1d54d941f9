import {
  DuckDBArrayValue,
  DuckDBBlobValue,
  DuckDBDecimalValue,
  DuckDBListValue,
  DuckDBMapValue,
  DuckDBStructValue,
  DuckDBTimestampTZValue,
  type DuckDBType,
  DuckDBTypeId,
  DuckDBUnionValue,
  type DuckDBValue,
  DuckDBVariantValue,
} from "@duckdb/node-api";
import type { EngineValue } from "../connection";
import { parseDecimal, shortenFloat, toExactInteger } from "../exact-values";

// The driver would format zoned timestamps in the host's time zone.
DuckDBTimestampTZValue.timezoneOffsetInMinutes = 0;

/** `type` is undefined inside a union or a variant. */
export function toEngineValue(value: DuckDBValue, type?: DuckDBType): EngineValue {
  if (value === null || typeof value === "string") return value;
  if (typeof value === "number") return type?.typeId === DuckDBTypeId.FLOAT ? shortenFloat(value) : value;
  if (typeof value === "boolean") return Number(value);
  if (typeof value === "bigint") return toExactInteger(value);
  if (value instanceof DuckDBDecimalValue) return parseDecimal(value.toString());
  if (value instanceof DuckDBBlobValue) return Uint8Array.from(value.bytes);
  if (value instanceof DuckDBUnionValue || value instanceof DuckDBVariantValue) return toEngineValue(value.value);
  if (value instanceof DuckDBTimestampTZValue) return value.toString().replace(/\+00$/, "+00:00");
  return formatNestedValue(value, type) ?? value.toString();
}

/** The JSON text of a list, struct or map. Undefined for any other value. */
function formatNestedValue(value: DuckDBValue, type?: DuckDBType): string | undefined {
  const itemType = type && "valueType" in type ? type.valueType : undefined;
  if (value instanceof DuckDBListValue || value instanceof DuckDBArrayValue) {
    return `[${value.items.map((item) => formatJson(item, itemType))}]`;
  }
  const formatMember = (key: unknown, item: DuckDBValue, memberType?: DuckDBType): string =>
    `${JSON.stringify(String(key))}:${formatJson(item, memberType)}`;
  if (value instanceof DuckDBMapValue) {
    return `{${value.entries.map((entry) => formatMember(toEngineValue(entry.key), entry.value, itemType))}}`;
  }
  if (!(value instanceof DuckDBStructValue)) return undefined;
  const structType = type?.typeId === DuckDBTypeId.STRUCT ? type : undefined;
  return `{${Object.entries(value.entries).map(([key, item]) => formatMember(key, item, structType?.typeForEntry(key)))}}`;
}

function formatJson(value: DuckDBValue, type?: DuckDBType): string {
  if (value instanceof DuckDBUnionValue || value instanceof DuckDBVariantValue) return formatJson(value.value);
  const isLiteral = typeof value === "boolean" || typeof value === "bigint" || value instanceof DuckDBDecimalValue;
  if (isLiteral || (type?.alias === "JSON" && value !== null)) return String(value);
  const nested = formatNestedValue(value, type);
  if (nested !== undefined) return nested;
  const scalar = toEngineValue(value, type);
  if (scalar instanceof Uint8Array) return `"${scalar.toHex()}"`;
  return JSON.stringify(typeof scalar === "number" && !Number.isFinite(scalar) ? String(scalar) : scalar);
}
