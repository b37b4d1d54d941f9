import { parseDecimal, toExactInteger, type ValueConverter } from "../exact-values";

interface RowField {
  fieldName?: { name: string };
  typeSignature: TypeSignature;
}

export interface TypeSignature {
  rawType: string;
  arguments: { value: TypeSignature | RowField }[];
}

/** Parses a response, with each integer that a double would round as a bigint. */
export function parseExactJson<Value>(text: string): Value {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value, { source = "" }: { source?: string } = {}) =>
    typeof value === "number" && /^-?\d{16,}$/.test(source) ? toExactInteger(source) : value,
  );
}

/** JSON text that keeps the server's digits. A row is an object with its fields' names. */
function formatJson(value: unknown, { rawType, arguments: parameters }: TypeSignature): string {
  if (value === null) return "null";
  const getType = (index: number): TypeSignature => parameters[index]?.value as TypeSignature;
  switch (rawType) {
    case "array":
      return `[${(value as unknown[]).map((element) => formatJson(element, getType(0))).join(",")}]`;
    case "map":
      return `{${Object.entries(value as object).map(([key, item]) => `${JSON.stringify(key)}:${formatJson(item, getType(1))}`)}}`;
    case "row": {
      const fields = (value as unknown[]).map((item, index) => {
        const { fieldName, typeSignature } = (parameters[index] as { value: RowField }).value;
        return `${JSON.stringify(fieldName?.name ?? `field${index}`)}:${formatJson(item, typeSignature)}`;
      });
      return `{${fields.join(",")}}`;
    }
    default:
      return /^(?:bigint|decimal|json)$/.test(rawType) ? String(value) : JSON.stringify(value);
  }
}

export function getValueConverter(type: TypeSignature): ValueConverter {
  switch (type.rawType) {
    case "boolean":
    case "double":
    case "real":
      return Number;
    case "decimal":
      return parseDecimal;
    case "varbinary":
      return (base64: string) => Buffer.from(base64, "base64");
    case "timestamp with time zone":
      return (text: string) => {
        const [date, time, zone = ""] = text.split(" ");
        return `${date} ${time}${Temporal.PlainDateTime.from(`${date}T${time?.slice(0, 8)}`).toZonedDateTime(zone).offset}`;
      };
    case "array":
    case "map":
    case "row":
      return (value) => formatJson(value, type);
    default:
      return undefined;
  }
}
