import { isSecretName, isSecretValue } from "@/core/contract/secrets";
import type { FieldEvidence, SampledValue } from "./evidence";
import { getFitRatio, minFitRatio } from "./evidence";
import { createNamePattern } from "./names";

export interface JsonField {
  path: string[];
  values: SampledValue[];
  isBoolean: boolean;
}

const maxJsonFields = 40;
const maxJsonDepth = 3;
const separators = [",", ";", "|", "，", "、", "；"];
const listName = createNamePattern(
  "(?:tags|labels|keywords|genres|categories|skills|features|roles|languages|topics|interests|amenities|list)$",
  "标签|关键词|技能",
);
const proseName = createNamePattern("notes|comments|details|remarks|address|instructions|directions|status");

function parseJson(value: SampledValue): unknown {
  try {
    return /^\s*[[{]/.test(String(value)) ? JSON.parse(String(value)) : undefined;
  } catch {
    return undefined;
  }
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The column's values as JSON; empty unless nearly all of them are objects or arrays. */
function parseDocuments({ name, values, table }: FieldEvidence): unknown[] {
  const texts = table.documents.get(name) ?? values;
  if (!texts.slice(0, 20).some(parseJson)) return [];
  const documents = texts.map(parseJson).filter(Boolean);
  return documents.length >= texts.length * 0.6 ? documents : [];
}

/** The scalar fields of a column of JSON objects, most frequent first. Fields that look secret are left out. */
export function findJsonFields(evidence: FieldEvidence): JsonField[] {
  const fields = new Map<string, JsonField>();
  function visit(value: unknown, path: string[]): void {
    if (isObject(value)) {
      if (path.length === maxJsonDepth) return;
      for (const [key, child] of Object.entries(value)) if (!isSecretName(key)) visit(child, [...path, key]);
    } else if (path.length > 0 && value !== null && !Array.isArray(value)) {
      const field = fields.getOrInsertComputed(JSON.stringify(path), () => ({ path, values: [], isBoolean: true }));
      field.isBoolean &&= typeof value === "boolean";
      // SQLite extracts a JSON boolean as 1 or 0, and the other engines as text.
      const toStored = evidence.table.hasDynamicTypes ? Number : String;
      field.values.push(typeof value === "boolean" ? toStored(value) : (value as SampledValue));
    }
  }
  const documents = parseDocuments(evidence);
  for (const document of documents) visit(document, []);
  // An object whose keys are data, such as ids, has many keys that each occur once.
  const minCount = fields.size > maxJsonFields ? 2 : 1;
  return [...fields.values()]
    .filter(({ values }) => values.length >= minCount && !values.some((value) => isSecretValue(String(value))))
    .sort((a, b) => b.values.length - a.values.length)
    .slice(0, maxJsonFields);
}

/** Whether a column holds lists, and their separator unless they are JSON arrays. */
export function inferList(evidence: FieldEvidence): { separator?: string } | undefined {
  const { phrase, values, isComplete } = evidence;
  const documents = parseDocuments(evidence);
  if (documents.length > 0) {
    const isScalarList = (document: unknown): boolean =>
      Array.isArray(document) && document.every((element) => typeof element !== "object");
    return documents.every(isScalarList) ? {} : undefined;
  }
  const isNamedList = listName.test(phrase);
  // A comma is also punctuation, so a column needs a plural name for it. A vertical bar is not.
  const isPlural = /[^su]s$/.test(phrase) && !proseName.test(phrase);
  const [separator] = (isNamedList || isPlural ? separators : ["|"])
    .map((text) => ({ text, count: values.filter((value) => String(value).includes(text)).length }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .map(({ text }) => text);
  // Splitting is right whether or not an unsampled row has several elements.
  if (!separator) return isNamedList && !isComplete && values.length > 0 ? { separator: "," } : undefined;

  const split = (value: SampledValue): string[] =>
    String(value)
      .split(separator)
      .map((element) => element.trim());
  const hasShortElements = (value: SampledValue): boolean => split(value).every((element) => element.length <= 40);
  if (getFitRatio(evidence, hasShortElements) < minFitRatio) return undefined;
  const elements = values.flatMap(split);
  const hasRecurringElements = new Set(elements).size <= elements.length / 2 && elements.length >= values.length * 1.3;
  return isNamedList || hasRecurringElements ? { separator } : undefined;
}
