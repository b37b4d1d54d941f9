import { hasImportAnnotation } from "@/core/contract/import-annotations";
import { getNativeNumberEncoding } from "@/core/semantic/column-values";
import { decodeValue } from "@/core/semantic/decode-value";
import type { Encoding, Field, Unit } from "@/core/semantic/semantic-model";
import { combineConditions, createBinary, createCall, createLiteral } from "@/core/sql/expressions";
import type { SqlExpression } from "@/core/sql/select-query";
import { parseDuration } from "@/core/text/local-time";
import {
  createUnreadableTest,
  createWarning,
  describeUnreadable,
  type FieldEvidence,
  type FieldInference,
  getFitRatio,
  mergeAssumptions,
  minFitRatio,
  type SampledValue,
  toNumber,
} from "./evidence";
import { inferAdditivity, inferNumberRole, inferUnit, isMoneyName, parseCurrency } from "./infer-measure";
import { createNamePattern, isCodeName, isIdentifierName } from "./names";

type NumberEncoding = Extract<Encoding, { type: "number" }>;

const symbol = String.raw`[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|元|%`;
const formattedNumber = new RegExp(String.raw`^\(?[-+]?(${symbol})?\s?\(?-?(\d[\d.,'\s]*?)\s?(${symbol})?\)?$`, "u");
const pointDigits = /^(?:\d+|[1-9]\d{0,2}(?:[,'\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$/;
const commaDigits = /^(?:\d+|[1-9]\d{0,2}(?:[.'\s]\d{3})+)(?:,\d+)?$/;
const durationName = createNamePattern(
  "duration|elapsed|spent|length|runtime|(?:total|run|talk|wait) time",
  "时长|耗时|用时",
);
const hoursName = createNamePattern("hours|hrs|worked|overtime", "工时|小时");

interface FormattedNumber {
  text: string;
  symbol?: string;
  fitsPoint: boolean;
  fitsComma: boolean;
}

function parseFormattedNumber(value: SampledValue): FormattedNumber | undefined {
  const text = String(value).trim();
  const [, prefix, digits = "", suffix] = formattedNumber.exec(text) ?? [];
  const [fitsPoint, fitsComma] = [pointDigits.test(digits), commaDigits.test(digits)];
  const isBalanced = text.includes("(") === text.endsWith(")");
  return (fitsPoint || fitsComma) && isBalanced ? { text, symbol: prefix ?? suffix, fitsPoint, fitsComma } : undefined;
}

const isNumeric = (value: SampledValue): boolean =>
  !Number.isNaN(toNumber(value)) || parseFormattedNumber(value) !== undefined;

function decodeField({ sql }: FieldEvidence, field: Field): SqlExpression {
  return decodeValue({ sql, storedAs: field }, "UTC");
}

function createNumberMismatch(evidence: FieldEvidence, field: Field): SqlExpression | undefined {
  const { sql, hasNativeType } = evidence;
  if (hasNativeType) return undefined;
  // SQLite sorts text after every number, and an index on the column serves this range.
  if (field.encoding?.type !== "number") return createBinary(sql, ">=", createLiteral(""));
  const { removedText = [], hasDecimalComma } = field.encoding;
  // A group separator among the last three characters is a decimal mark.
  const separator = hasDecimalComma ? "." : ",";
  const ending = createCall("substring", [sql, createBinary(createCall("length", [sql]), "-", 2), 3]);
  return combineConditions("or", [
    createUnreadableTest(evidence, decodeField(evidence, field)),
    removedText.includes(separator)
      ? createCall("matchText", [ending], { text: separator, position: "anywhere" })
      : undefined,
  ]);
}

function inferTextEncoding({
  name,
  values,
}: FieldEvidence): Pick<Field, "assumption"> & { encoding: NumberEncoding; symbols: string[] } {
  const numbers = values.flatMap((value) => (typeof value === "string" && parseFormattedNumber(value)) || []);
  const pointOnlyCount = numbers.filter(({ fitsComma }) => !fitsComma).length;
  const commaOnlyCount = numbers.filter(({ fitsPoint }) => !fitsPoint).length;
  const hasDecimalComma = commaOnlyCount > pointOnlyCount || undefined;
  const symbols = [...new Set(numbers.flatMap(({ symbol }) => symbol ?? []))].sort((a, b) => b.length - a.length);
  const separators = numbers.flatMap(({ text }) => text.match(hasDecimalComma ? /[.'\s]/g : /[,'\s]/g) ?? []);
  const removedText = [...symbols, ...new Set(separators)];
  const hasParentheses = numbers.some(({ text }) => text.endsWith(")")) || undefined;
  if (removedText.length === 0 && !hasDecimalComma && !hasParentheses) return { encoding: { type: "number" }, symbols };

  const assumption = mergeAssumptions(
    `${name} is text, and is read as numbers with a decimal ${hasDecimalComma ? "comma" : "point"}${hasParentheses ? ", negative in parentheses" : ""}.`,
    pointOnlyCount > 0 &&
      commaOnlyCount > 0 &&
      createWarning("Some of its values use the other decimal mark, and are misread."),
    symbols.length > 1 && symbols.includes("%") && createWarning("It mixes percentages and amounts."),
  );
  return { encoding: { type: "number", removedText, hasDecimalComma, hasParentheses }, symbols, assumption };
}

/** `symbols` are the currency and percent signs in the column's text, longest first. */
function inferSymbolUnit(evidence: FieldEvidence, symbols: string[]): Unit | undefined {
  const codesBySymbol = Object.fromEntries(symbols.map((text) => [text, parseCurrency(text)?.code ?? text]));
  const hasSeveral = new Set(Object.values(codesBySymbol)).size > 1;
  return hasSeveral ? { type: "currency", codesBySymbol } : inferUnit(evidence, symbols[0]);
}

export function inferNumber(evidence: FieldEvidence): FieldInference | undefined {
  const { name, phrase, column, values, hasBlanks } = evidence;
  const isStoredAsNumber = getFitRatio(evidence, (value) => typeof value === "number") > 0.5;
  if (!isStoredAsNumber) {
    if (!values.slice(0, 20).some(isNumeric)) return undefined;
    // Digits that name something are numbers only if they are plain, so that 007 and 555 123 456 stay text.
    const isName = isIdentifierName(phrase) || isCodeName(phrase);
    const fitRatio = getFitRatio(evidence, isName ? (value) => /^[1-9]\d{0,14}$|^0$/.test(String(value)) : isNumeric);
    if (fitRatio < (isName ? 1 : isMoneyName(phrase) ? 0.6 : minFitRatio)) return undefined;
    if (getFitRatio(evidence, (value) => /^0\d+$|^\+\d{7}/.test(String(value))) > 0 && !column.numericText)
      return undefined;
  }

  const hasText = hasBlanks || values.some((value) => typeof value === "string");
  const { encoding, symbols = [], assumption } = hasText ? inferTextEncoding(evidence) : {};
  const role = inferNumberRole(evidence);
  const unit = role === "measure" ? inferSymbolUnit(evidence, symbols) : undefined;
  const unreadable = role === "measure" ? values.filter((value) => !isNumeric(value)) : [];
  const field: Field = {
    name,
    role,
    valueType: "number",
    encoding: getNativeNumberEncoding(column) ?? encoding,
    additivity: role === "measure" ? inferAdditivity(evidence, unit) : undefined,
    unit,
    assumption: mergeAssumptions(
      assumption,
      describeUnreadable(name, "numbers", unreadable),
      unit?.type === "percent" && unit.scale === 1 && `${name} is read as a fraction: 0.25 is 25%.`,
    ),
  };
  const mismatch = combineConditions("or", [
    createNumberMismatch(evidence, field),
    unit?.type === "percent" && unit.scale === 1 ? createBinary(decodeField(evidence, field), ">", 1) : undefined,
  ]);
  // An INTEGER PRIMARY KEY holds only integers.
  const isCertain =
    (column.primaryKey && /^integer$/i.test(column.type)) || (mismatch.type === "or" && mismatch.operands.length === 0);
  return { field, mismatch: isCertain ? undefined : mismatch };
}

/** H:MM:SS text is a duration by its cell format, its name or a value past 24 hours. 3:45 may also be minutes and seconds. */
export function inferDuration(evidence: FieldEvidence): FieldInference | undefined {
  const { name, phrase, column, values } = evidence;
  const isDuration = (value: SampledValue): boolean => typeof value === "string" && parseDuration(value) !== undefined;
  if (evidence.hasNativeType || !values.slice(0, 20).some(isDuration)) return undefined;
  if (getFitRatio(evidence, isDuration) < minFitRatio) return undefined;
  const durations = values.filter(isDuration).map(String);
  const hasSeconds = durations.every((text) => /:.*:/.test(text));
  const exceedsDay = durations.some((text) => (parseDuration(text) ?? 0) >= 30);
  const isNamed = hoursName.test(phrase) || (hasSeconds && (durationName.test(phrase) || exceedsDay));
  if (!isNamed && !hasImportAnnotation(column.comment, "duration")) return undefined;

  const unreadable = values.filter((value) => !isDuration(value));
  const field: Field = {
    name,
    role: "measure",
    valueType: "number",
    encoding: { type: "duration" },
    additivity: "additive",
    unit: { type: "duration", unit: "hour" },
    assumption: mergeAssumptions(
      `${name} is read as a duration, in hours.`,
      describeUnreadable(name, "durations", unreadable),
    ),
  };
  return { field, mismatch: createUnreadableTest(evidence, decodeField(evidence, field)) };
}
