import pluralize from "pluralize";
import type { ColumnProfile, Join, TableProfile } from "@/core/contract/schema";
import type { Entity, Field, Metric, Unit } from "@/core/semantic/semantic-model";
import type { Expression } from "@/core/semantic/semantic-query";
import { stemWord } from "@/core/text/words";
import type { Aggregate, Reference } from "../request";
import { additiveName, documentName, ratioName, toPlainWords } from "./column-names";

/** A field, metric or formula, with the statistics of its values. */
export interface CatalogColumn extends ColumnProfile {
  ref: Reference;
  /** Its name in plain words, with abbreviations expanded. */
  words: string;
  synonyms: string[];
  field?: Field;
  unit?: Unit;
  /** The aggregate of a group of its values, where the question names none. */
  defaultAggregate: Aggregate;
  /** For a metric that is one sum: the value for a single row. */
  rowExpression?: Expression;
  /** It is a metric that a user defined. */
  isDefined?: boolean;
  /** The coarser entity that this column identifies in a flat table, such as the orders of a line-item export. */
  grain?: { entity?: string; words: string };
  /** The join by which it refers to another table. */
  join?: Join;
  /** Identifies a row, here or elsewhere, so arithmetic on it means nothing. */
  isKey: boolean;
  /** False only if a constraint or a full read rules out NULL: a sample can miss it. */
  mayBeNull: boolean;
  isTime: boolean;
  isNumber: boolean;
  isFlag: boolean;
  /** Its values repeat, so it is categorical. */
  repeats: boolean;
}

/** An entity of the semantic model, with its table's profile. */
export interface CatalogTable extends Omit<TableProfile, "columns"> {
  entity: Entity;
  words: string;
  columns: CatalogColumn[];
  metrics: CatalogColumn[];
  /** The columns that identify a row. */
  key: CatalogColumn[];
  /** The columns that name a row for a user: a name, a title, or first and last names. */
  label: CatalogColumn[];
}

/** In fewer rows, a quantity is unique by chance. */
const minNumberedRows = 30;
const emptyProfile = { type: "", primaryKey: false, notNull: false, samples: [], nullShare: 0, zeroShare: 0 };

/** A numeric column with no stored values: a metric or a formula. */
export function createComputedColumn(ref: Reference, defaultAggregate: Aggregate, unit?: Unit): CatalogColumn {
  const name = ref.column ?? "";
  const traits = { isKey: false, mayBeNull: false, isTime: false, isNumber: true, isFlag: false, repeats: false };
  return { ...emptyProfile, ...traits, kind: "real", name, words: name, synonyms: [], ref, defaultAggregate, unit };
}

/** The value for one row, if `expression` is a sum or a sum or difference of sums. */
function toRowExpression(expression: Expression | undefined, metrics: Metric[]): Expression | undefined {
  if (expression?.type === "metric" && !expression.filter) {
    const metric = metrics.find(({ name }) => name === expression.name);
    return toRowExpression(
      metric?.expression,
      metrics.filter((other) => other !== metric),
    );
  }
  if (expression?.type === "arithmetic" && /[+-]/.test(expression.operator)) {
    const [left, right] = expression.args.map((argument) => toRowExpression(argument, metrics));
    return left && right && { ...expression, args: [left, right] };
  }
  // Spending is the absolute value of a sum of negative amounts, and so the sum of their absolute values.
  if (expression?.type === "function" && expression.name === "abs") {
    const value = toRowExpression(expression.args[0], metrics);
    return value && { ...expression, args: [value] };
  }
  if (expression?.type !== "aggregate" || expression.name !== "sum") return undefined;
  const {
    args: [value],
    filter,
  } = expression;
  return value && filter
    ? { type: "conditional", condition: filter, args: [value, { type: "literal", value: null }] }
    : value;
}

export function createMetricColumn(
  { name, label, synonyms = [], expression, unit, isDefined }: Metric,
  table: string,
  metrics: Metric[],
): CatalogColumn {
  const rowExpression = toRowExpression(expression, metrics);
  const column = createComputedColumn({ table, column: name, isMetric: true }, rowExpression ? "sum" : "custom", unit);
  return { ...column, words: toPlainWords(label ?? name), synonyms, rowExpression, isDefined };
}

function getDefaultAggregate({ additivity }: Field, words: string): Aggregate {
  if (/\b(csat|nps|satisfaction|score|rating|salary|wage)$/.test(words)) return "avg";
  if (additivity) return ({ additive: "sum", "semi-additive": "closing", "non-additive": "avg" } as const)[additivity];
  return additiveName.test(words) && !ratioName.test(words) ? "sum" : "avg";
}

/** The profile of a field's decoded values. A list's elements and a JSON field have no statistics of their own. */
function getFieldProfile(field: Field, table: TableProfile, isElement: boolean): ColumnProfile {
  const stored =
    isElement || field.jsonPath ? undefined : table.columns.find(({ name }) => name === (field.column ?? field.name));
  const profile: ColumnProfile = {
    ...(stored ?? { ...emptyProfile, kind: "text", distinct: 0, nullShare: 0.01 }),
    name: field.name,
  };
  if (field.encoding?.type === "time") {
    const kind = field.encoding.formats[0] === "year" ? "year" : "date";
    return kind === profile.kind || kind === "year"
      ? { ...profile, kind }
      : { ...profile, kind, min: undefined, max: undefined, samples: [] };
  }
  return field.valueType === "number" && profile.kind === "text" && !profile.numericText
    ? { ...profile, kind: "real", samples: [] }
    : profile;
}

function createColumn(entity: Entity, field: Field, table: TableProfile, joins: Join[]): CatalogColumn {
  const isElement = entity.source.type === "elements";
  const profile = getFieldProfile(field, table, isElement);
  const join = isElement ? undefined : joins.find(({ from }) => from.columns.includes(field.column ?? field.name));
  const words = toPlainWords(
    field.label ?? (isElement ? (entity.label ?? entity.name.split(".").at(-1) ?? "") : field.name),
  );
  const isOnlyKey = profile.primaryKey && table.columns.filter((other) => other.primaryKey).length === 1;
  // A first column of unique integers numbers the rows, whatever it is called.
  const isRowNumber =
    table.columns[0]?.name === field.name &&
    field.valueType !== "time" &&
    (profile.distinct ?? 0) >= Math.max(minNumberedRows, table.rowCount ?? 0);
  const isDocumentNumber =
    profile.kind === "integer" && (documentName.test(words) || (isRowNumber && !additiveName.test(words)));
  const filledCount = (table.rowCount ?? Number.POSITIVE_INFINITY) * (1 - profile.nullShare);
  const isTime = field.valueType === "time" || (profile.numericText === true && /\byear$/.test(words));
  const isIdentifier = field.role === "identifier" && !profile.primaryKey && field.valueType === "number";
  return {
    ...profile,
    ref: { table: entity.name, column: field.name },
    words,
    synonyms: field.synonyms ?? [],
    field,
    unit: field.unit,
    defaultAggregate: getDefaultAggregate(field, words),
    join,
    isKey:
      isOnlyKey ||
      isIdentifier ||
      isDocumentNumber ||
      join !== undefined ||
      /\b(u?id|code|zip|phone|number)$/.test(words),
    mayBeNull: !profile.notNull && !isOnlyKey && (profile.nullShare > 0 || table.estimated || table.kind !== "table"),
    isTime,
    isNumber:
      profile.kind !== "date" && (["integer", "real", "year"].includes(profile.kind) || profile.numericText === true),
    isFlag: field.valueType === "boolean" || /^(is|has) /.test(words),
    repeats:
      !isOnlyKey &&
      (profile.distinct ?? filledCount) < (table.estimated ? Math.min(filledCount, 1000) : filledCount) * 0.9,
  };
}

function findLabel(tableWords: string, columns: CatalogColumn[]): CatalogColumn[] {
  const tableStems = new Set(tableWords.split(" ").map(stemWord));
  const removeTableWords = ({ words }: CatalogColumn): string =>
    words
      .split(" ")
      .filter((word) => !tableStems.has(stemWord(word)))
      .join(" ");
  const texts = columns.filter(
    (column) => column.kind === "text" && !column.secret && !column.grain && (!column.join || !column.repeats),
  );
  const filterByName = (pattern: RegExp): CatalogColumn[] =>
    texts.filter((column) => pattern.test(removeTableWords(column)));
  const hasCode = texts.some((column) => column.primaryKey && !column.numericText);
  const personName = [...filterByName(/\bfirst ?name$/), ...filterByName(/\blast ?name$/)];
  const candidates = [
    filterByName(new RegExp(`^(full |${RegExp.escape(tableWords.slice(0, 1))}\\p{L}{0,3})?name$`, "u")),
    personName.length === 2 ? personName : [],
    filterByName(/^title$/),
    filterByName(/^$/),
    filterByName(/(name|title|subject)$/).filter((column) => !column.repeats),
    filterByName(
      /^(company|customer|client|employee|student|member|product|item|account|project|donor|vendor|supplier)$/,
    ).filter((column) => !column.repeats),
    filterByName(/^description$/).filter((column) => (column.meanLength ?? 0) < 60 && !hasCode),
  ];
  const label = candidates.find((candidate) => candidate.length > 0) ?? [];
  return label === personName ? personName : label.slice(0, 1);
}

/** `grains` are the coarser entities of the same table. Their fields are read through this entity. */
export function createCatalogTable(
  entity: Entity,
  profile: TableProfile,
  joins: Join[],
  grains: Entity[],
): CatalogTable {
  const words = toPlainWords(entity.label ?? entity.name).replace(/^(ref|tbl|dim|fact) /, "");
  const ownJoins = joins.filter(({ from }) => from.table === entity.name);
  const columns = entity.fields.map((field): CatalogColumn => {
    const column = createColumn(entity, field, profile, ownJoins);
    const grain = grains.find(({ key }) => key.length === 1 && key[0] === field.name);
    // A table called "orders" whose order id repeats has several rows for each order, even if no grain was inferred.
    const isRepeatedId =
      !column.join &&
      column.repeats &&
      column.nullShare === 0 &&
      grains.length === 0 &&
      !profile.columns.some(({ primaryKey }) => primaryKey);
    const hasLineItems = entity.fields.some(({ name }) => /^line ?item/i.test(name));
    const idNames = [
      `${pluralize.singular(words)} id`,
      `${pluralize.singular(words)} number`,
      ...(hasLineItems ? ["name"] : []),
    ];
    if (isRepeatedId && idNames.includes(column.words)) return { ...column, grain: { words } };
    return grain
      ? {
          ...column,
          isKey: true,
          repeats: true,
          grain: { entity: grain.name, words: toPlainWords(grain.label ?? field.name) },
        }
      : column;
  });
  const primaryKey = columns.filter((column) => column.primaryKey);
  const referenced = joins.find(({ to }) => to.table === entity.name)?.to.columns ?? [];
  const key = primaryKey.length > 0 ? primaryKey : columns.filter((column) => referenced.includes(column.name));
  const label = entity.source.type === "elements" ? [] : findLabel(words, columns);
  return { ...profile, name: entity.name, entity, words, columns, metrics: [], key, label };
}
