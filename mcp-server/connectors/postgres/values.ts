import pg from "pg";
import type { EngineValue } from "../connection";
import { parseDecimal, toExactInteger, type ValueConverter } from "../exact-values";

export interface PostgresType {
  name: string;
  /** The type of an array's elements. */
  elementId: number;
}

type TextArray = (string | null | TextArray)[];

const { builtins, getTypeParser } = pg.types;
const textArrayTypeId: number = 1009;
const parseTextArray: (text: string) => TextArray = getTypeParser(textArrayTypeId);

/** PostgreSQL omits the minutes of a whole-hour UTC offset, which JavaScript and SQLite require. */
function completeOffset(text: string): string {
  return text.replace(/[+-]\d\d$/, "$&:00");
}

const scalarParsers = new Map<number, (text: string) => EngineValue>([
  [builtins.BOOL, (text) => Number(text === "t")],
  [builtins.INT2, Number],
  [builtins.INT4, Number],
  [builtins.OID, Number],
  [builtins.INT8, toExactInteger],
  [builtins.FLOAT4, Number],
  [builtins.FLOAT8, Number],
  [builtins.NUMERIC, parseDecimal],
  [builtins.MONEY, (text) => (/^-?\$[\d,]+\.\d\d$/.test(text) ? parseDecimal(text.replace(/[$,]/g, "")) : text)],
  [builtins.BYTEA, (text) => Buffer.from(text.slice(2), "hex")],
  [builtins.TIMESTAMPTZ, completeOffset],
  [builtins.TIMETZ, completeOffset],
]);

const { BOOL, INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC, JSON: JSON_TEXT, JSONB } = builtins;
const numberTypeIds = new Set<number>([INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC]);

/** JSON text that keeps the server's digits. */
function formatJson(value: TextArray[number], elementId: number): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return `[${value.map((element) => formatJson(element, elementId)).join(",")}]`;
  if (elementId === BOOL) return String(value === "t");
  const isNumber = numberTypeIds.has(elementId) && /\d$/.test(value);
  if (isNumber || elementId === JSON_TEXT || elementId === JSONB) return value;
  return JSON.stringify(elementId === builtins.TIMESTAMPTZ ? completeOffset(value) : value);
}

export function getValueConverter(typeId: number, type: PostgresType | undefined): ValueConverter {
  if (!type?.elementId) return scalarParsers.get(typeId);
  return (text) => formatJson(parseTextArray(text), type.elementId);
}
