import type { Join } from "../contract/schema";
import type { SqlValue, TableId } from "../sql/select-query";
import type { DurationUnit } from "../text/time-units";
import type { Expression, Predicate } from "./semantic-query";
import type { TimeEncoding } from "./time-encodings";

/** Something inferred or defined that can change a number. Every answer that depends on it states it. */
export interface Assumption {
  /** One sentence for the user. */
  message: string;
  /** A warning goes in the result's `notices`; any other assumption goes in the answer's text. */
  isWarning?: boolean;
}

interface ModelElement {
  name: string;
  /** The name in plain words, where splitting `name` does not give them. */
  label?: string;
  synonyms?: string[];
  assumption?: Assumption;
}

export type Unit =
  /**
   * `code` is ISO 4217, where it is known. `field` gives each row's currency, where the rows have several; it
   * is a field of `entity`, by default the amount's own. `codesBySymbol` gives it instead where each amount's text
   * holds a symbol; a symbol precedes the shorter ones that it contains.
   */
  | { type: "currency"; code?: string; field?: string; entity?: string; codesBySymbol?: Record<string, string> }
  /** 25% is stored as 0.25 on scale 1, and as 25 on scale 100. */
  | { type: "percent"; scale: 1 | 100 }
  | { type: "duration"; unit: DurationUnit }
  | { type: "other"; label: string };

/** How a stored value is read. A value that does not fit reads as NULL. */
export type Encoding =
  | TimeEncoding
  /** Numbers stored as text or among words. `removedText` lists currency symbols and group separators. */
  | {
      type: "number";
      removedText?: string[];
      hasDecimalComma?: boolean;
      /** A negative number may be written in parentheses. */
      hasParentheses?: boolean;
      /** Only stored numbers are read, and all text is NULL. */
      ignoresText?: boolean;
      /** The value is not text, and a cast to this type converts it. */
      castType?: string;
      /** The column has a numeric type of the engine, so decoding never merges two stored values. */
      isNative?: boolean;
    }
  /** Text of the form H:MM or H:MM:SS, read as hours. */
  | { type: "duration" }
  /** Read as 1 and 0. */
  | { type: "boolean"; trueValues: SqlValue[]; falseValues: SqlValue[] }
  /**
   * Text whose leading and trailing spaces are not significant. Each list of `spellings` holds trimmed values that
   * differ only in letter case, and that are read as its first.
   */
  | { type: "trimmed"; spellings?: string[][] };

export interface Field extends ModelElement {
  /** The stored column, where it differs from `name`. */
  column?: string;
  /** The keys that lead to this field in the column's JSON text. */
  jsonPath?: string[];
  /** The field is `column` divided by this number: an amount that is stored in cents has 100. */
  divisor?: number;
  role: "identifier" | "dimension" | "measure" | "time";
  valueType: "text" | "number" | "boolean" | "time" | "binary" | "unknown";
  /** The column's declared type, if the engine enforces it and a plain literal may not equal its values. */
  columnType?: string;
  encoding?: Encoding;
  /** By declaration, not by sample. */
  notNull?: boolean;
  /** A balance is semi-additive; a price or a rate is non-additive. */
  additivity?: "additive" | "semi-additive" | "non-additive";
  /** For a semi-additive measure: the fields that tell one series from another, such as the account. */
  seriesFields?: string[];
  /** For an unsigned amount: the field that says whether a row is a debit or a credit. */
  signField?: string;
  /** In a flat table: the grouped entity that has one row for each value, and from which the field is read. */
  grainEntity?: string;
  unit?: Unit;
  /** Users' words for single values of this field. */
  valueSynonyms?: { synonym: string; value: SqlValue }[];
}

type EntitySource =
  | { type: "table"; table: TableId }
  /** A coarser grain of a flat table, such as the orders of a line-item export: one row for each value of the key. */
  | {
      type: "grouped";
      table: TableId;
      /** The columns that have one value on every stored row of a group, and so are read without grouping. */
      repeatedColumns?: string[];
    }
  /** The elements of a list column. The entity has no key, one field whose `column` is `value`, and one join to the list column. */
  | { type: "elements"; separator?: string };

export interface Entity extends ModelElement {
  source: EntitySource;
  /** The columns that identify a row and are never NULL. May name a pseudo-column, such as SQLite's rowid. */
  key: string[];
  /** Other column sets that are declared or verified to be unique. */
  uniqueKeys?: string[][];
  fields: Field[];
  /** The field that a period applies to when the question names none. */
  timeField?: string;
  /** The stored rows run from newest to oldest, so the lowest key is the latest of rows with equal times. */
  isNewestFirst?: boolean;
  /** Applies unless the query filters or groups by one of its fields. */
  defaultFilter?: { predicate: Predicate; assumption: Assumption; isSoftDelete?: boolean };
  /** Aggregates of `amountFields` skip the rows with one of `excludedValues`. Counts and lists include them. */
  amountFilter?: { amountFields: string[]; statusField: string; excludedValues: SqlValue[]; assumption: Assumption };
}

export interface Metric extends ModelElement {
  /** Aggregates, other metrics and literals, combined by arithmetic. */
  expression: Expression;
  /** A user defined it. */
  isDefined?: boolean;
  /** Why a user's formula no longer compiles. A query that uses the metric fails with this message. */
  problem?: string;
  unit?: Unit;
}

/** What the data of one source means. It is plain JSON and is never mutated. */
export interface SemanticModel {
  entities: Entity[];
  /** The `table` of each side is an entity's name. */
  joins: Join[];
  metrics: Metric[];
}

/** Whether `field` is computed from a column that has a field of its own: a JSON member, or cents in whole units. */
export function isDerivedField(field: Field | undefined): boolean {
  return Boolean(field?.jsonPath || field?.divisor);
}
