import type { ColumnProfile, NativeType } from "@/core/contract/schema";

/** The first match applies. Arrays, intervals and ranges come first, since their names contain a scalar type's. */
const typePatterns: [NativeType, RegExp][] = [
  ["other", /\[\d*\]$|^(?:array|map|row|struct|interval)\b|range$/],
  ["boolean", /^bool(?:ean)?$/],
  ["instant", /^timestamptz\b|^timestamp.* with time zone$/],
  ["timestamp", /^(?:timestamp|datetime)/],
  ["date", /^date$/],
  ["integer", /^(?:u?(?:tiny|small|medium|big|huge)?int(?:eger|\d+)?|(?:small|big)?serial|year)\b/],
  ["decimal", /^(?:numeric|decimal|real|double|float\d*)\b/],
  ["text", /^(?:n?(?:var|bp)?char(?:acter)?|(?:tiny|medium|long|ci)?text|string|name)\b/],
];

/** Classifies the declared type of a column on an engine that enforces it. */
export function getNativeType(declaredType: string): NativeType {
  const type = declaredType.trim().toLowerCase();
  return typePatterns.find(([, pattern]) => pattern.test(type))?.[0] ?? "other";
}

const nativeKinds: Partial<Record<NativeType, ColumnProfile["kind"]>> = {
  integer: "integer",
  boolean: "integer",
  decimal: "real",
  date: "date",
  timestamp: "date",
  instant: "date",
};

/** The kind of every value of a native type. Undefined where only the values can tell. */
export function getNativeKind(nativeType: NativeType | undefined): ColumnProfile["kind"] | undefined {
  return nativeType && nativeKinds[nativeType];
}
