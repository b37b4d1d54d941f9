import type { ColumnProfile } from "../contract/schema";

type ValueKind = "text" | "number" | "date" | "blob" | "unknown";

const nativeKinds = {
  integer: "number",
  decimal: "number",
  boolean: "number",
  date: "date",
  timestamp: "date",
  instant: "date",
} as const;

/** The column's value kind, from an enforced type, else from its sampled values, else from its declared type. */
export function getValueKind(column: Pick<ColumnProfile, "kind" | "type" | "secret" | "nativeType">): ValueKind {
  const { kind, type, secret, nativeType } = column;
  if (nativeType && nativeType !== "text" && nativeType !== "other") return nativeKinds[nativeType];
  if (kind === "integer" || kind === "real" || kind === "year") return "number";
  if (kind !== "empty" && !secret) return kind;
  if (nativeType) return /blob|bytea|binary/i.test(type) ? "blob" : "text";
  if (/char|clob|text/i.test(type)) return "text";
  return /int|real|floa|doub|dec|num|bool/i.test(type) ? "number" : "unknown";
}
