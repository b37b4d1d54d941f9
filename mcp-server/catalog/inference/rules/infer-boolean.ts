import type { SqlValue } from "@/core/sql/select-query";
import {
  createNewValueTest,
  describeUnreadable,
  type FieldEvidence,
  type FieldInference,
  getFitRatio,
  mergeAssumptions,
  type SampledValue,
} from "./evidence";
import { createNamePattern, isIdentifierName } from "./names";

const trueText = /^(?:t|true|y|yes|on|是|真|有|-?1)$/;
const falseText = /^(?:f|false|n|no|off|否|假|无|0)$/;
const flagName = createNamePattern(
  "^(?:is|has|have|can|was|should|allow|use)|(?:flag|yn|bool|active|admin|paid|valid|visible|hidden|public|private|available|success|done|won)$|^\\w{3,}(?<!e)ed$",
  "^是否|^已|标志$",
);

const normalize = (value: SampledValue): string => String(value).trim().toLowerCase();
const isTrue = (value: SampledValue): boolean => trueText.test(normalize(value));
const isFalse = (value: SampledValue): boolean => falseText.test(normalize(value));

/** Words such as "yes" are evidence enough. Digits, or one letter alone, also need a name or a declared type. */
export function inferBoolean(evidence: FieldEvidence): FieldInference | undefined {
  const { name, phrase, column, values } = evidence;
  const field = { name, role: "dimension", valueType: "boolean" } as const;
  if (column.nativeType === "boolean") {
    return { field: { ...field, encoding: { type: "boolean", trueValues: [true], falseValues: [false] } } };
  }
  if (column.primaryKey || isIdentifierName(phrase)) return undefined;
  if (!values.slice(0, 1).some((value) => isTrue(value) || isFalse(value))) return undefined;
  if (getFitRatio(evidence, (value) => isTrue(value) || isFalse(value)) < 1) return undefined;

  const trueValues: SqlValue[] = values.filter(isTrue);
  const falseValues: SqlValue[] = values.filter(isFalse);
  const spellings = values.map(normalize);
  const isDeclared = /^(?:bool|bit\b|tinyint\(1\))/i.test(column.type);
  const hasWords = spellings.some((text) => /^(?:true|false|yes|是|否)$/.test(text));
  const hasBothLetters = trueValues.length > 0 && falseValues.length > 0 && !spellings.some((text) => /\d/.test(text));
  // -1, 0 and 1 are a sign or a vote.
  const isSign = spellings.includes("1") && spellings.includes("-1");
  if (!isDeclared && !hasWords && !hasBothLetters && (isSign || !flagName.test(phrase))) return undefined;

  const isText = values.some((value) => typeof value === "string");
  if (trueValues.length === 0) trueValues.push(isText ? "true" : 1);
  if (falseValues.length === 0) falseValues.push(isText ? "false" : 0);
  const isPlain = [...trueValues, ...falseValues].length === 2 && /^(?:1|true|yes)$/i.test(String(trueValues[0]));
  const unreadable = values.filter((value) => !isTrue(value) && !isFalse(value));
  const assumption = mergeAssumptions(
    !isPlain && `${name} is read as true where it is ${trueValues.map((value) => JSON.stringify(value)).join(" or ")}.`,
    describeUnreadable(name, "true or false", unreadable),
  );
  return {
    field: { ...field, encoding: { type: "boolean", trueValues, falseValues }, assumption },
    mismatch: createNewValueTest(evidence),
  };
}
