import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import type { Assumption, Field } from "@/core/semantic/semantic-model";
import { combineConditions, createValueTest, negateCondition } from "@/core/sql/expressions";
import type { SqlExpression } from "@/core/sql/select-query";

export type SampledValue = string | number;

/** One value for each column of the table's profile. Secret and binary values are null. */
export type SampledRow = (SampledValue | null)[];

/** What the rules know about one table. They read nothing else, so they are pure. */
export interface TableEvidence {
  profile: TableProfile;
  /** Rows spread over the table; all of them unless `profile.estimated`. */
  rows: SampledRow[];
  /** Rows in stored order that include their neighbours, for the rules that compare rows. */
  adjacentRows: SampledRow[];
  /** By column name: whole values of the JSON columns whose sampled text was truncated. */
  documents: Map<string, string[]>;
  /** By field name: values outside the sample that contradicted an earlier inference. */
  counterexamples: Map<string, SampledValue[]>;
  /** Any column can hold a value of any type, as in SQLite. */
  hasDynamicTypes: boolean;
  /** Unix seconds. Where two encodings fit a time, the one nearer to this is preferred. */
  now: number;
}

/** A column, or a field of the JSON text in a column. */
export interface FieldEvidence {
  name: string;
  /** The name as lower-case words, which the name patterns match. */
  phrase: string;
  column: ColumnProfile;
  /** The stored value. */
  sql: SqlExpression;
  /** The sampled values that are not NULL. Ratios are computed from these only. */
  sample: SampledValue[];
  /** The distinct values of the sample and the counterexamples, without blank text. */
  values: SampledValue[];
  /** Some value is blank text. */
  hasBlanks: boolean;
  /** No value is outside the sample. */
  isComplete: boolean;
  /** The engine enforces a type other than text, so values need no parsing and no verification. */
  hasNativeType: boolean;
  table: TableEvidence;
}

export interface FieldInference {
  field: Field;
  /** True for a stored value that contradicts the inference. */
  mismatch?: SqlExpression;
}

export interface InferredField extends FieldInference {
  evidence: FieldEvidence;
}

/** The least fraction of a column's sampled values that must fit an encoding. */
export const minFitRatio = 0.9;

export function isBlankValue(value: SampledValue | null | undefined): boolean {
  return value === null || value === undefined || (typeof value === "string" && value.trim() === "");
}

/** The fraction of the sampled values, other than blank ones, that pass `test`; 0 if there are none. */
export function getFitRatio({ sample }: FieldEvidence, test: (value: SampledValue) => boolean): number {
  const values = sample.filter((value) => !isBlankValue(value));
  return values.filter(test).length / Math.max(values.length, 1);
}

/** A number, or text that holds only a number, as a number. Any other value is NaN. */
export function toNumber(value: SampledValue | null | undefined): number {
  if (typeof value === "number") return value;
  return /^\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*$/i.test(value ?? "") ? Number(value) : Number.NaN;
}

export function listNumbers({ values }: FieldEvidence): number[] {
  return values.map(toNumber).filter(Number.isFinite);
}

/** True for a value that has not been seen. */
export function createNewValueTest({ sql, values }: FieldEvidence): SqlExpression {
  return values.length === 0 ? createNotNullTest(sql) : negateCondition(createValueTest(sql, values));
}

export function createNotNullTest(operand: SqlExpression): SqlExpression {
  return { type: "isNull", operand, negated: true };
}

/** True for a stored value that `decoded` reads as NULL. */
export function createUnreadableTest({ sql }: FieldEvidence, decoded: SqlExpression): SqlExpression {
  return combineConditions("and", [{ type: "isNull", operand: decoded }, createNotNullTest(sql)]);
}

/** An element of the model has one assumption, so several are joined. The result is a warning if any of them is. */
export function mergeAssumptions(...assumptions: (Assumption | string | false | undefined)[]): Assumption | undefined {
  const present = assumptions.flatMap((item) => (typeof item === "string" ? { message: item } : item || []));
  if (present.length === 0) return undefined;
  const message = present.map((assumption) => assumption.message).join(" ");
  return present.some((assumption: Assumption) => assumption.isWarning) ? { message, isWarning: true } : { message };
}

export function createWarning(message: string): Assumption {
  return { message, isWarning: true };
}

/** Says that `unreadable` values count as missing. It is a warning if one has a digit, since it may then hold data. */
export function describeUnreadable(name: string, noun: string, unreadable: SampledValue[]): Assumption | undefined {
  if (unreadable.length === 0) return undefined;
  const message = `Values of ${name} that are not ${noun} are left out.`;
  return unreadable.some((value) => /[1-9]/.test(String(value))) ? createWarning(message) : { message };
}
