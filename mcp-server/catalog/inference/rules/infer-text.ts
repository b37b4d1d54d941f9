import type { Field } from "@/core/semantic/semantic-model";
import { trimSpaces } from "@/core/semantic/spellings";
import { combineConditions, createBinary, createCall, createValueTest } from "@/core/sql/expressions";
import type { SqlExpression } from "@/core/sql/select-query";
import { createNewValueTest, type FieldEvidence, type FieldInference, mergeAssumptions } from "./evidence";
import { createNamePattern, isCodeName, isIdentifierName } from "./names";

/** Longer text is prose, which nobody groups by. */
const maxLabelLength = 60;
/** Bounds the lists of values in the SQL that merges spellings, and in the SQL that searches for more. */
const maxListedValueCount = 100;
/** With a higher ratio of distinct values to rows, a column names its rows and is no category. */
const maxDistinctRatio = 0.9;

const caseSensitiveName = createNamePattern(
  "(?:token|hash|slug|symbol|unit|uom|url|uri|path|file|filename|username|login|handle|genotype|allele)s?$",
);

/** One letter, or a token such as `a1b` or `xKq`. A column of mostly such values holds codes. */
const isCodeValue = (text: string): boolean => /^\p{L}$|^(?=\S*$).*(?:\d|\p{Ll}\p{Lu})/u.test(text);

/** Whether two values that differ only in letter case are the same category. */
function isCaseInsensitive({ name, phrase, sample, values, table }: FieldEvidence): boolean {
  if (isIdentifierName(phrase) || isCodeName(phrase) || caseSensitiveName.test(phrase)) return false;
  if (table.profile.indexes.some(({ unique, columns }) => unique && columns.join() === name)) return false;
  const texts = values.map((value) => trimSpaces(String(value)));
  const distinctCount = new Set(texts.map((text) => text.toLowerCase())).size;
  return distinctCount < sample.length * maxDistinctRatio && texts.filter(isCodeValue).length <= texts.length / 2;
}

/** The groups of values that differ only in letter case, each with its most frequent spelling first. */
function findSpellings({ sample, values }: FieldEvidence): string[][] {
  const texts = new Set(values.map((value) => trimSpaces(String(value))));
  const groups = [...Map.groupBy(texts, (text) => text.toLowerCase()).values()].filter(({ length }) => length > 1);
  if (groups.length === 0) return [];
  const occurrences = Map.groupBy(sample, (value) => trimSpaces(String(value)));
  const countRows = (text: string): number => occurrences.get(text)?.length ?? 0;
  return groups.map((group) => group.sort().sort((a, b) => countRows(b) - countRows(a)));
}

/** True for an unsampled spelling of a sampled value. */
function createNewSpellingTest(evidence: FieldEvidence): SqlExpression | undefined {
  const { sql, values } = evidence;
  if (values.length > maxListedValueCount) return undefined;
  const lowerCaseValues = new Set(values.map((value) => trimSpaces(String(value)).toLowerCase()));
  return combineConditions("and", [
    createNewValueTest(evidence),
    createValueTest(createCall("lower", [createCall("trim", [sql])]), [...lowerCaseValues]),
  ]);
}

/** Reads text, and merges the values that differ only in padding or letter case. */
export function inferText(evidence: FieldEvidence): FieldInference | undefined {
  const { name, phrase, column, sql, values, isComplete, hasNativeType } = evidence;
  if (values.length === 0) return undefined;
  const role = column.primaryKey || isIdentifierName(phrase) ? "identifier" : "dimension";
  const field: Field = { name, role, valueType: "text" };
  if (column.nativeType === "other" || hasNativeType || column.primaryKey || (column.meanLength ?? 0) > maxLabelLength)
    return { field };

  const texts = values.map(String);
  const trimmed = texts.map(trimSpaces);
  // In a sample, the other spelling of a padded value may be among the unsampled rows.
  const isPadded = isComplete
    ? new Set(trimmed).size < new Set(texts).size
    : trimmed.some((text, index) => text !== texts[index]);
  const ignoresCase = isCaseInsensitive(evidence);
  const spellings = ignoresCase ? findSpellings(evidence) : [];
  const isMerged = spellings.length > 0 && spellings.length <= maxListedValueCount;
  const assumption = mergeAssumptions(
    isPadded && `Values of ${name} that differ only in leading or trailing spaces count as one.`,
    spellings.length > 0 &&
      `Values of ${name} that differ only in letter case count ${isMerged ? "as one" : "separately"}.`,
  );
  const encoding: Field["encoding"] =
    isPadded || isMerged ? { type: "trimmed", spellings: isMerged ? spellings : undefined } : undefined;
  const tests = [
    isPadded ? undefined : createBinary(createCall("trim", [sql]), "<>", sql),
    ignoresCase && !isComplete ? createNewSpellingTest(evidence) : undefined,
  ];
  return {
    field: { ...field, encoding, assumption },
    mismatch: tests.some(Boolean) ? combineConditions("or", tests) : undefined,
  };
}
