import type { ColumnProfile } from "@/core/contract/schema";
import { isSecretName, isSecretValue } from "@/core/contract/secrets";
import type { EngineValue } from "../../connectors/connection";
import { getNativeKind } from "../../connectors/native-types";

type ColumnStatistics = Omit<
  ColumnProfile,
  "name" | "type" | "nativeType" | "primaryKey" | "notNull" | "allowed" | "comment"
>;

/** A column with at most this many distinct values is categorical, and all its values are retained. */
const maxLabels = 25;
const maxCommonValues = 5;
const minDateRatio = 0.8;
const isoDate = /^\d{4}-\d{2}-\d{2}(?:$|[ T]\d)/;
const numberText = /^\s*[-+]?(?:\d+\.?\d*|\.\d+)\s*$/;

export function createEmptyStatistics(kind: ColumnProfile["kind"] = "empty"): ColumnStatistics {
  return { kind, samples: [], nullShare: 0, zeroShare: 0 };
}

/** A native type decides the kind, whatever the sample holds, and excludes values of other types. */
export function computeColumnStatistics({ name, nativeType }: ColumnProfile, values: EngineValue[]): ColumnStatistics {
  const kind = getNativeKind(nativeType);
  if (kind === undefined) return computeValueStatistics(name, values);
  // A decimal that a double cannot hold is a string.
  const typedValues = kind === "date" ? values : values.map((value) => (value === null ? null : Number(value)));
  const { strayText, numericText, ...statistics } = computeValueStatistics(name, typedValues);
  return { ...statistics, kind: kind === "integer" && statistics.kind === "year" ? "year" : kind };
}

function computeValueStatistics(name: string, values: EngineValue[]): ColumnStatistics {
  const counts = new Map<string | number, number>();
  const totals = { nulls: 0, blobs: 0, texts: 0, numbers: 0, length: 0 };
  for (const stored of values) {
    const value = typeof stored === "bigint" ? Number(stored) : stored;
    if (value === null) totals.nulls++;
    else if (typeof value === "object") totals.blobs++;
    else {
      counts.set(value, (counts.get(value) ?? 0) + 1);
      if (typeof value === "number") totals.numbers++;
      else if (value !== "") {
        totals.texts++;
        totals.length += value.length;
      }
    }
  }

  const toRatio = (count: number): number => (count === 0 ? 0 : Number((count / values.length).toPrecision(3)));
  const ratios = { nullShare: toRatio(totals.nulls), zeroShare: toRatio(counts.get(0) ?? 0) };
  if (totals.blobs > totals.texts + totals.numbers) return { ...createEmptyStatistics("blob"), ...ratios };
  if (counts.size === 0) return { ...createEmptyStatistics(), ...ratios };

  const distinct = [...counts.keys()];
  const texts = distinct.filter((value): value is string => typeof value === "string" && value !== "");
  if (texts.some(isSecretValue)) return { ...createEmptyStatistics("text"), secret: true };

  const common = { ...ratios, samples: listMostCommon(counts), distinct: counts.size };
  if (totals.numbers > totals.texts) {
    const numbers = distinct.filter((value) => typeof value === "number");
    return { ...common, ...computeNumberStatistics(name, numbers), ...detectMixedTypes(numbers, distinct) };
  }
  const meanLength = Math.round(totals.length / Math.max(totals.texts, 1));
  const dates = texts.filter((text) => isoDate.test(text)).sort();
  const dateCount = dates.reduce((sum, date) => sum + (counts.get(date) ?? 0), 0);
  // Do not classify dates in another format as invalid text: queries would then exclude them.
  const isDates = dateCount > totals.texts * minDateRatio && !texts.some(isOtherDate);
  if (isDates) {
    return {
      ...common,
      kind: "date",
      min: dates[0],
      max: dates.at(-1),
      meanLength,
      ...detectMixedTypes(dates, distinct),
    };
  }
  const numericText = texts.length > 0 && texts.every((text) => numberText.test(text));
  const hasSecretMembers = texts.some((text) => text.includes('"') && hasSecretJsonKey(text));
  return {
    ...common,
    kind: "text",
    meanLength,
    ...(numericText && { numericText }),
    ...(hasSecretMembers && { hasSecretMembers }),
  };
}

const isOtherDate = (text: string): boolean => /^\d+[-/. ]+\w+[-/., ]+\d\d/.test(text) && !isoDate.test(text);

function detectMixedTypes(typedValues: unknown[], all: unknown[]): Pick<ColumnStatistics, "strayText"> {
  return typedValues.length < all.length ? { strayText: "found" } : {};
}

/** An integer past 2^53 is rounded, and JSON has no infinity. */
function isExact(value: string | number): boolean {
  return typeof value === "string" || Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

function hasSecretJsonKey(value: string | number): boolean {
  return typeof value === "string" && value.matchAll(/"([^"]{1,40})"\s*:/g).some(([, key = ""]) => isSecretName(key));
}

function listMostCommon(counts: Map<string | number, number>): (string | number)[] {
  return [...counts]
    .sort((first, second) => second[1] - first[1])
    .slice(0, counts.size <= maxLabels ? maxLabels : maxCommonValues)
    .map(([value]) => value)
    .filter((value) => isExact(value) && !hasSecretJsonKey(value));
}

function computeNumberStatistics(name: string, numbers: number[]): Pick<ColumnStatistics, "kind" | "min" | "max"> {
  const areIntegers = numbers.every(Number.isInteger);
  if (!numbers.every(isExact)) return { kind: areIntegers ? "integer" : "real" };
  const sorted = Float64Array.from(numbers).sort();
  const range = { min: sorted[0] ?? 0, max: sorted.at(-1) ?? 0 };
  if (!areIntegers) return { kind: "real", ...range };
  const namedAsYear = /year|yr\b|season|founded|built|born|opened|established|released?\b/i.test(name);
  const isYear =
    namedAsYear && range.max > 0 && numbers.every((value) => value === 0 || (value >= 1000 && value < 2200));
  return { kind: isYear ? "year" : "integer", ...range };
}
