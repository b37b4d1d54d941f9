import { hasImportAnnotation } from "@/core/contract/import-annotations";
import type { Assumption } from "@/core/semantic/semantic-model";
import { isNumericTimeFormat, type TimeEncoding, type TimeFormat } from "@/core/semantic/time-encodings";
import { createBinary, negateCondition } from "@/core/sql/expressions";
import { parseLocalTime } from "@/core/text/local-time";
import { splitIdentifier } from "@/core/text/words";
import { chooseDateOrder } from "./date-order";
import {
  describeUnreadable,
  type FieldEvidence,
  type FieldInference,
  getFitRatio,
  listNumbers,
  mergeAssumptions,
  minFitRatio,
  type SampledValue,
  toNumber,
} from "./evidence";
import { hasCoreDataNames, isCodeName, isIdentifierName } from "./names";
import { chooseNumericFormats, isPlausibleTime, secondsPerDay, toUnixSeconds } from "./numeric-time-formats";
import { describeTimeEncoding } from "./time-labels";
import { createTimeMismatch, isIsoTime } from "./time-mismatch";
import { birthName, dateName, quantityName, timeName, yearName } from "./time-names";

const zoneSuffix = /:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)$/;
const isoMidnight = /^.{10}(?:[ T]00:00(?::00(?:\.0+)?)?(?:Z|\+00:00)?)?$/;

function isCompactDate(value: SampledValue): boolean {
  return /^(?:19|20)\d{6}$/.test(String(value)) && parseLocalTime(String(value), "YMD") !== undefined;
}

/** Some programs store 0 or -1 for "never". */
const isPlaceholder = (value: SampledValue): boolean => toNumber(value) === 0 || toNumber(value) === -1;

function isInstantColumn(evidence: FieldEvidence, formats: TimeFormat[]): boolean {
  const { name, column, values } = evidence;
  const [format = "iso"] = formats.filter(isNumericTimeFormat);
  // A date stored as midnight UTC would fall on the previous day in every zone west of it.
  const isWholeDay = (value: SampledValue): boolean => {
    if (Number.isNaN(toNumber(value))) return isoMidnight.test(String(value)) || !String(value).includes(":");
    if (!isNumericTimeFormat(format) || isCompactDate(value)) return true;
    return Math.round(toUnixSeconds(toNumber(value), format)) % secondsPerDay === 0;
  };
  if (getFitRatio(evidence, isWholeDay) > minFitRatio) return false;
  if (
    hasImportAnnotation(column.comment, "utc") ||
    splitIdentifier(name).some((word) => word === "utc" || word === "gmt")
  )
    return true;
  if (format !== "iso") return format !== "excelSerial" && format !== "dotnetTicks";
  return values.some((value) => zoneSuffix.test(String(value)));
}

function createTimeField(name: string, encoding: TimeEncoding, assumption?: Assumption): FieldInference["field"] {
  return { name, role: "time", valueType: "time", encoding, assumption };
}

function inferNativeTime({ name, column }: FieldEvidence): FieldInference {
  const isInstant = column.nativeType === "instant" || undefined;
  const encoding: TimeEncoding = { type: "time", formats: ["native"], isInstant };
  return { field: createTimeField(name, encoding, mergeAssumptions(describeTimeEncoding(name, encoding))) };
}

function inferYear(evidence: FieldEvidence): FieldInference | undefined {
  const { name, phrase, column, values, hasBlanks, hasNativeType, sql } = evidence;
  const isYear = (value: SampledValue): boolean => /^(?:1\d|2[01])\d\d(?:\.0)?$/.test(String(value));
  const isNamedYear = yearName.test(phrase) && getFitRatio(evidence, isYear) >= minFitRatio;
  if (column.kind !== "year" && !isNamedYear) return undefined;
  const unreadable = values.filter((value) => Number.isNaN(toNumber(value)));
  const hasOtherValues = hasBlanks || values.some((value) => typeof value === "string" || value === 0);
  const encoding: TimeEncoding = { type: "time", formats: ["year"], hasOtherValues };
  return {
    field: createTimeField(name, encoding, describeUnreadable(name, "years", unreadable)),
    mismatch: hasNativeType ? undefined : negateCondition(createBinary(sql, "<", 10_000)),
  };
}

/** Text is a time if it parses as one. A number also needs a name or a declared type that says so. */
export function inferTime(evidence: FieldEvidence): FieldInference | undefined {
  const { name, phrase, column, values, hasBlanks } = evidence;
  const isDeclaredTime = /date|timestamp/i.test(column.type);
  if (/^(?:date|timestamp|instant)$/.test(column.nativeType ?? "")) return inferNativeTime(evidence);
  const year = inferYear(evidence);
  if (year) return year;

  const isIdentifier = isIdentifierName(phrase) || isCodeName(phrase);
  const isDate = isDeclaredTime || (dateName.test(phrase) && !isIdentifier && !quantityName.test(phrase));
  const isTime = isDate || (timeName.test(phrase) && !isIdentifier && !quantityName.test(phrase));
  const isLocalText = (value: SampledValue): boolean => {
    if (typeof value !== "string" || isIsoTime(value) || !/\d/.test(value) || !Number.isNaN(toNumber(value)))
      return false;
    // Without a name, 1.2.10 may be a version.
    if (!isTime && (isIdentifier || !/(?<!\d)(?:19|20)\d\d(?!\d)/.test(value))) return false;
    return (parseLocalTime(value, "DMY") ?? parseLocalTime(value, "MDY")) !== undefined;
  };
  const hasTextTimes = getFitRatio(evidence, isIsoTime) > 0.5;
  const isDateKey = /\bdate (?:key|id)$/.test(phrase);
  if (!isTime && !hasTextTimes && !isDateKey && !values.slice(0, 20).some(isLocalText)) return undefined;

  const acceptsNumbers = isTime || hasTextTimes;
  const isCompact = (value: SampledValue): boolean => (acceptsNumbers || isDateKey) && isCompactDate(value);
  const numbers = acceptsNumbers
    ? listNumbers(evidence).filter((value) => !isPlaceholder(value) && !isCompact(value))
    : [];
  const numericFormats = numbers.length > 0 ? chooseNumericFormats(evidence, numbers, isDate) : [];
  const localTexts = new Set(values.filter(isLocalText));
  const { formats: localFormats, warning } = chooseDateOrder(evidence, [...localTexts].map(String));
  const [firstFormat, ...otherFormats]: TimeFormat[] = [
    ...numericFormats,
    ...(values.some(isIsoTime) ? (["iso"] as const) : []),
    ...localFormats,
    ...(values.some(isCompact) ? (["compact"] as const) : []),
  ];
  if (!firstFormat) return undefined;
  const formats: TimeEncoding["formats"] = [firstFormat, ...otherFormats];

  const isBirth = birthName.test(phrase);
  const isNumericTime = (value: SampledValue): boolean =>
    numericFormats.some((format) =>
      format === "coreData" && hasCoreDataNames(evidence.table.profile)
        ? Number.isFinite(toNumber(value))
        : isPlausibleTime(toNumber(value), format, isBirth),
    );
  const isReadable = (value: SampledValue): boolean =>
    !isPlaceholder(value) && (isIsoTime(value) || localTexts.has(value) || isCompact(value) || isNumericTime(value));
  // In a column that is named as a time, a word such as "TBD" is no evidence against it.
  const isMissing = (value: SampledValue): boolean => isPlaceholder(value) || (isTime && !/\d/.test(String(value)));
  const [readableRatio, missingRatio] = [getFitRatio(evidence, isReadable), getFitRatio(evidence, isMissing)];
  const minRatio = numericFormats.length > 0 && !hasTextTimes ? minFitRatio : 0.8;
  if (readableRatio < minRatio * (1 - missingRatio)) return undefined;

  const others = values.filter((value) => !isReadable(value));
  // A lone numeric format decodes every number, also one outside the plausible range.
  const decodesAllNumbers = otherFormats.length === 0 && isNumericTimeFormat(firstFormat);
  const unreadable = others.filter(
    (value) => !isPlaceholder(value) && !(decodesAllNumbers && Number.isFinite(toNumber(value))),
  );
  const isNumericText = numericFormats.length > 0 && values.some((value) => typeof value === "string");
  const isInstant = isInstantColumn(evidence, formats) || undefined;
  const encoding: TimeEncoding = {
    type: "time",
    formats,
    isInstant,
    hasOtherValues: hasBlanks || isNumericText || others.length > 0,
  };
  const reading = describeTimeEncoding(name, encoding);
  return {
    field: createTimeField(
      name,
      encoding,
      mergeAssumptions(warning, reading, describeUnreadable(name, "dates", unreadable)),
    ),
    mismatch: createTimeMismatch(evidence, encoding),
  };
}
