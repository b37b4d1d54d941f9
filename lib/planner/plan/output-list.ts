import pluralize from "pluralize";
import type { Expression, Output } from "@/core/semantic/semantic-query";
import { isBucketed, isSameReference, type Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import { weekdayNames } from "../schema/time-columns";
import { buildExpression, createLiteral } from "./build-expression";

const aggregatePrefixes: Record<string, string> = {
  sum: "total",
  avg: "average",
  min: "lowest",
  max: "highest",
  corr: "correlation",
  custom: "",
};

export function getOutputName(ref: Reference, catalog: Catalog): string {
  const { aggregate, column, unit, part, binWidth, parameter } = ref;
  if (ref.splitsWeekend) return "day_type";
  if (!aggregate && column !== undefined && !isBucketed(ref) && !ref.formula) return column;
  const subject = column === undefined ? catalog.getTable(ref.table) : catalog.getColumn(ref);
  const noun = "grain" in subject && subject.grain ? subject.grain.words : subject.words;
  const words = unit ?? part ?? (column === undefined || aggregate === "count" ? pluralize.singular(noun) : noun);
  const prefix =
    typeof parameter === "number"
      ? `p${Math.round(parameter * 100)}`
      : ref.isMetric && aggregate === "sum"
        ? ""
        : aggregate && (aggregatePrefixes[aggregate] ?? aggregate);
  const name = aggregate === "count" ? `${words} count` : `${prefix ?? ""} ${words}${binWidth ? " from" : ""}`;
  return name
    .trim()
    .replace(/^total total/, "total")
    .replace("×", "times")
    .replace("−", "minus")
    .replace("/", "per")
    .replace("+", "plus")
    .replace("%", "percent")
    .replaceAll(" ", "_");
}

function toWeekdayLabel(weekday: Expression, { splitsWeekend }: Reference): Expression {
  const labels: [label: string, values: number[]][] = splitsWeekend
    ? [
        ["Weekday", [1, 2, 3, 4, 5]],
        ["Weekend", [6, 7]],
      ]
    : weekdayNames.map((label, index) => [label, [index + 1]]);
  return labels.reduceRight<Expression>(
    (otherwise, [label, values]) => ({
      type: "conditional",
      condition: { type: "in", values, args: [weekday] },
      args: [createLiteral(label), otherwise],
    }),
    { type: "literal", value: null },
  );
}

type ReferencedOutput = Output & { ref: Reference };

const stageOutputNames = ["percent", "percent_change", "change", "rank"];

/** The dimensions and measures of a query under construction, with one unique name for each reference. */
export class OutputList {
  private readonly outputs: ReferencedOutput[] = [];
  private readonly outputsByColumn = new Map<Reference["column"], ReferencedOutput[]>();
  private readonly selectedByColumn: Map<Reference["column"], Reference[]>;
  /** In lower case. A summary also reserves the names that its stages may add. */
  private readonly takenNames: Set<string>;

  constructor(
    selected: Reference[],
    private readonly catalog: Catalog,
  ) {
    this.selectedByColumn = Map.groupBy(selected, ({ column }) => column);
    this.takenNames = new Set(selected.some(({ aggregate }) => aggregate) ? stageOutputNames : []);
  }

  /** Returns the name of the output for `ref`, which is added if it is new. */
  add(ref: Reference, hidden?: true): string {
    const existing = this.outputsByColumn.get(ref.column)?.find((output) => isSameReference(output.ref, ref));
    if (existing) return existing.name;
    const isStored = !ref.aggregate && !isBucketed(ref) && ref.column !== undefined;
    const isQualified = isStored && this.selectedByColumn.get(ref.column)?.some((other) => other.table !== ref.table);
    // A date that is stored as local text is readable as it is.
    const encoding = isStored ? this.catalog.getColumn(ref).field?.encoding : undefined;
    const asStored =
      (encoding?.type === "time" && encoding.formats.every((format) => /^(DMY|MDY|YMD)$/.test(format))) || undefined;
    const listName = isStored && this.catalog.isList(ref.table) ? this.catalog.getColumn(ref).words : undefined;
    const expression = buildExpression(ref, this.catalog);
    const name = listName ?? (isQualified ? `${ref.table}_${ref.column}` : getOutputName(ref, this.catalog));
    return this.push({
      ref,
      name,
      expression: ref.part === "weekday" && !ref.aggregate ? toWeekdayLabel(expression, ref) : expression,
      hidden,
      asStored,
    });
  }

  /** A weekday is shown by its name and sorted by its number. */
  addSortKey(ref: Reference): string {
    if (ref.part !== "weekday" || ref.splitsWeekend) return this.add(ref, true);
    return this.push({
      ref: { ...ref, parameter: 0 },
      name: "weekday_number",
      expression: buildExpression(ref, this.catalog),
      hidden: true,
    });
  }

  replace(ref: Reference, replacements: Output[]): void {
    const index = this.outputs.findIndex((output) => isSameReference(output.ref, ref));
    const [replaced] = this.outputs.splice(index, 1, ...replacements.map((output) => ({ ...output, ref })));
    if (replaced) this.takenNames.delete(replaced.name.toLowerCase());
    for (const { name } of replacements) this.takenNames.add(name.toLowerCase());
    this.outputsByColumn.set(
      ref.column,
      this.outputs.filter((output) => output.ref.column === ref.column),
    );
  }

  /** Hidden keys come first, so that groups are formed in key order. */
  list(isMeasure: boolean): Output[] {
    const outputs = this.outputs
      .filter(({ ref }) => Boolean(ref.aggregate) === isMeasure)
      .map(({ ref, ...output }) => output);
    return outputs.sort((a, b) => Number(b.hidden ?? false) - Number(a.hidden ?? false));
  }

  private push(output: ReferencedOutput): string {
    while (this.takenNames.has(output.name.toLowerCase())) output.name += "_2";
    this.takenNames.add(output.name.toLowerCase());
    this.outputs.push(output);
    this.outputsByColumn.getOrInsert(output.ref.column, []).push(output);
    return output.name;
  }
}
