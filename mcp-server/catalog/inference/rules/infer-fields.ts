import type { Field } from "@/core/semantic/semantic-model";
import { createCall, createColumn } from "@/core/sql/expressions";
import {
  type FieldEvidence,
  type FieldInference,
  type InferredField,
  isBlankValue,
  mergeAssumptions,
  type SampledValue,
  type TableEvidence,
} from "./evidence";
import { listImportWarnings } from "./import-warnings";
import { inferBoolean } from "./infer-boolean";
import { findJsonFields, type JsonField } from "./infer-nested";
import { inferDuration, inferNumber } from "./infer-number";
import { inferText } from "./infer-text";
import { inferTime } from "./infer-time";
import { createColumnLabeler, toPhrase } from "./names";

/** A field for each column, in order, and then one for each field of JSON text. `baseFields` are the defaults. */
export function inferFields(table: TableEvidence, baseFields: Field[]): InferredField[] {
  const getLabel = createColumnLabeler(table.profile);
  const columnFields = table.profile.columns.map((column, index): InferredField => {
    const { name, type, nativeType } = column;
    const label = getLabel(name);
    const sample = column.secret ? [] : table.rows.map((row) => row[index] ?? null).filter((value) => value !== null);
    const evidence = createFieldEvidence(table, sample, {
      name,
      phrase: label ?? toPhrase(name),
      column,
      sql: createColumn(name),
      isComplete: !table.profile.estimated,
      hasNativeType: nativeType !== undefined && nativeType !== "text" && !/^json/i.test(type),
    });
    const base = baseFields[index] as Field;
    const { field, mismatch } = (column.secret ? undefined : inferField(evidence)) ?? { field: base };
    const assumption = mergeAssumptions(field.assumption, ...listImportWarnings(column));
    return {
      field: { ...field, label, columnType: base.columnType, notNull: base.notNull, assumption },
      mismatch,
      evidence,
    };
  });
  const names = new Set(columnFields.map(({ field }) => field.name));
  const jsonFields = columnFields
    .filter(({ field }) => field.valueType === "text")
    .flatMap(({ evidence }) => findJsonFields(evidence).flatMap((json) => inferJsonField(evidence, json)));
  return [...columnFields, ...jsonFields.filter(({ field }) => !names.has(field.name))];
}

function createFieldEvidence(
  table: TableEvidence,
  sample: SampledValue[],
  identity: Omit<FieldEvidence, "table" | "sample" | "values" | "hasBlanks">,
): FieldEvidence {
  const distinct = [...new Set([...sample, ...(table.counterexamples.get(identity.name) ?? [])])];
  const values = distinct.filter((value) => !isBlankValue(value));
  // A sparse column may have no value in the sample, and then the counterexamples are its only evidence.
  return {
    ...identity,
    table,
    sample: sample.every(isBlankValue) ? distinct : sample,
    values,
    hasBlanks: values.length < distinct.length,
  };
}

function inferField(evidence: FieldEvidence): FieldInference | undefined {
  if (evidence.column.kind === "blob") return undefined;
  return (
    inferBoolean(evidence) ??
    inferTime(evidence) ??
    inferDuration(evidence) ??
    inferNumber(evidence) ??
    inferText(evidence)
  );
}

function inferJsonField(owner: FieldEvidence, { path, values, isBoolean }: JsonField): InferredField[] {
  const name = [owner.name, ...path].join(".");
  const label = toPhrase(path.join(" "));
  const evidence = createFieldEvidence(owner.table, values, {
    name,
    phrase: label,
    column: {
      ...owner.column,
      name,
      type: isBoolean ? "BOOLEAN" : "",
      nativeType: undefined,
      kind: "text",
      primaryKey: false,
      comment: undefined,
      meanLength: 0,
    },
    sql: createCall("extractJson", [owner.sql], path),
    isComplete: owner.isComplete && !owner.table.documents.has(owner.name),
    hasNativeType: false,
  });
  // Engines with static types extract every JSON value as text.
  const toText = (items: SampledValue[]): SampledValue[] => (owner.table.hasDynamicTypes ? items : items.map(String));
  const inference = inferField({ ...evidence, sample: toText(evidence.sample), values: toText(evidence.values) });
  if (!inference) return [];
  return [{ ...inference, field: { ...inference.field, label, column: owner.name, jsonPath: path }, evidence }];
}
