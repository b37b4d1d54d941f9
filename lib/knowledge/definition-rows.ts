import pluralize from "pluralize";
import type { Join } from "@/core/contract/schema";
import type { Definition, DefinitionOf, SavedDefinition } from "@/core/semantic/definitions/definition";
import { describeSubject, getDefinitionKey } from "@/core/semantic/definitions/definition-key";
import { findFormulaTable, formatFormula } from "@/core/semantic/formula/format-formula";
import type { Entity, Field, Metric, SemanticModel } from "@/core/semantic/semantic-model";
import { additivityLabels, describeUnit, roleLabels, timeFormatLabels } from "./definition-labels";

/** One item of the Definitions page, in plain words. */
export interface DefinitionRow {
  key: string;
  title: string;
  formula?: string;
  detail: string;
  /** The editor's initial value. Absent if the item has no editor. */
  draft?: Definition;
  /** The definition that rejects this inference, and the label of its button. */
  rejection?: { verb: string; definition: Definition };
  saved?: SavedDefinition & { isEditable: boolean };
}

const joinParts = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ");
const formatSide = ({ table, columns }: Join["from"]): string => `${table}.${columns.join(" + ")}`;

function createRow(draft: Definition, row: Omit<DefinitionRow, "key">): DefinitionRow {
  return { key: getDefinitionKey(draft), draft, ...row };
}

export function createMetricRow({ name, expression, unit }: Metric): DefinitionRow {
  const table = findFormulaTable(expression);
  const formula = formatFormula(expression, table);
  // A currency follows from the formula's columns.
  const draft: Definition = {
    type: "metric",
    name,
    table,
    formula,
    unit: unit?.type === "currency" ? undefined : unit,
  };
  const rejection = { verb: "Remove", definition: { type: "metric", name, formula: null } as const };
  return createRow(draft, {
    title: name,
    formula,
    detail: joinParts(table && `From ${table}`, unit && describeUnit(unit)),
    rejection,
  });
}

function describeEncoding({ encoding, jsonPath, column, divisor }: Field): string | undefined {
  if (divisor) return `${column} divided by ${divisor}`;
  switch (encoding?.type) {
    case "time":
      return `stored as ${encoding.formats.map((format) => timeFormatLabels[format]).join(" or ")}${encoding.isInstant ? ", converted to the asker's time zone" : ""}`;
    case "boolean":
      return `yes is ${encoding.trueValues.join(" or ") || "absent"}, no is ${encoding.falseValues.join(" or ") || "absent"}`;
    case "number":
      return encoding.isNative ? undefined : "read as a number from text";
    case "duration":
      return "read as hours from H:MM";
    case "trimmed":
      return `${encoding.spellings ? "letter case and " : ""}surrounding spaces are ignored`;
    default:
      return jsonPath && `read from the JSON in ${column}`;
  }
}

export function createColumnRow(entity: Entity, field: Field): DefinitionRow {
  const { name, role, additivity, unit } = field;
  const detail = joinParts(
    roleLabels[role],
    describeEncoding(field),
    name === entity.timeField && "the default date",
    role === "measure" && additivityLabels[additivity ?? "additive"],
    unit && describeUnit(unit),
  );
  return createRow({ type: "column", table: entity.name, column: name }, { title: name, detail });
}

export function createFilterRow({ name: table, defaultFilter, amountFilter }: Entity): DefinitionRow {
  const detail = [defaultFilter, amountFilter].flatMap((filter) => filter?.assumption.message ?? []).join(" ");
  const formula = defaultFilter && formatFormula(defaultFilter.predicate, table);
  return createRow(
    { type: "filter", table, formula: formula ?? "" },
    {
      title: "Default filter",
      formula,
      detail: detail || "None: every row is included.",
      rejection: (defaultFilter ?? amountFilter) && {
        verb: "Switch off",
        definition: { type: "filter", table, formula: null },
      },
    },
  );
}

export function createJoinRow({ from, to, inferred }: Join): DefinitionRow {
  const draft: Definition = { type: "join", from, to };
  return {
    key: getDefinitionKey(draft),
    title: `Join to ${to.table}`,
    formula: `${formatSide(from)} = ${formatSide(to)}`,
    detail: inferred ? "Inferred from names and values." : "A declared foreign key.",
    rejection: { verb: "Reject", definition: { ...draft, isRejected: true } },
  };
}

/** A row for each grain and list that was inferred inside `table`. */
export function listDerivedRows(model: SemanticModel, table: Entity, derived: Entity[]): DefinitionRow[] {
  return derived.map(({ name, label = name, source, key, fields }) => {
    const definition: Definition = { type: "rejection", table: name };
    const columns = fields.map((field) => field.name).filter((column) => !key.includes(column));
    const listColumn = model.joins.flatMap(({ from, to }) =>
      from.table === name ? to.columns : to.table === name ? from.columns : [],
    );
    const description =
      source.type === "grouped"
        ? {
            title: `Grain: ${label}`,
            detail: `Rows of ${table.name} with the same ${key.join(" and ")} count as one ${pluralize.singular(label)}.${columns.length > 0 ? ` These columns belong to the group: ${columns.join(", ")}.` : ""}`,
          }
        : {
            title: `List: ${listColumn[0] ?? label}`,
            detail: "Each cell holds several values, which are counted separately.",
          };
    return { key: getDefinitionKey(definition), ...description, rejection: { verb: "Reject", definition } };
  });
}

function describeSynonym({ metric, table, column, value }: DefinitionOf<"synonym">): string {
  if (metric !== undefined) return `Means the metric ${metric}`;
  if (column === undefined) return `Means the table ${table}`;
  return value === undefined ? `Means the column ${table}.${column}` : `Means “${value}” in ${table}.${column}`;
}

/** The row of a saved definition. `current` is the row of the model element that it defines, if there is one. */
export function createSavedRow(saved: NonNullable<DefinitionRow["saved"]>, current?: DefinitionRow): DefinitionRow {
  const { definition, problem } = saved;
  const base = { key: getDefinitionKey(definition), saved, draft: definition };
  const applied = problem ? undefined : current;
  const subject = describeSubject(definition).replace(/^./, (letter) => letter.toUpperCase());
  switch (definition.type) {
    case "metric": {
      const { name, formula, note } = definition;
      if (formula === null)
        return { ...base, title: name, detail: "This inferred metric is removed.", draft: undefined };
      return { ...base, title: name, formula, detail: joinParts(applied?.detail, note && `From the note “${note}”`) };
    }
    case "synonym":
      return { ...base, title: definition.name, detail: describeSynonym(definition) };
    case "filter":
      return {
        ...base,
        title: applied?.title ?? subject,
        formula: definition.formula ?? undefined,
        detail: applied?.detail ?? "",
      };
    case "column":
      return { ...base, title: applied?.title ?? subject, detail: applied?.detail ?? "" };
    case "join": {
      const { from, to, isRejected } = definition;
      const formula = `${formatSide(from)} = ${formatSide(to)}`;
      return {
        ...base,
        title: `Join to ${to.table}`,
        formula,
        detail: isRejected ? "This join is rejected." : "",
        draft: isRejected ? undefined : definition,
      };
    }
    case "rejection":
      return { ...base, title: definition.table, detail: "This inference is rejected.", draft: undefined };
  }
}
