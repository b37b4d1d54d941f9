import type { CheckedRows } from "@/lib/threads/chat-message";
import type { AnalysisContext, Locale, TitledResult } from "../analysis";
import type { Dimension } from "../dimensions";
import { runSemanticQuery, runTasks } from "../run-queries";
import { formatLabel, formatPercent, readColumn } from "../wording";
import { type Comparison, createSplitQuery } from "./change-query";
import { type Contribution, changeMessages } from "./messages";

export interface TotalChange {
  measure: string;
  baseline: number;
  current: number;
  formatChange(value: number): string;
}

interface Group {
  label: string;
  baseline: number;
  current: number;
  change: number;
}

const maxDimensionCount = 6;
const maxNamedGroups = 3;

/** Allows for the rounding of floating-point sums. */
export function isNegligible(
  difference: number,
  { baseline, current }: Pick<TotalChange, "baseline" | "current">,
): boolean {
  return Math.abs(difference) <= 1e-9 * Math.max(Math.abs(baseline), Math.abs(current));
}

function readGroups(result: CheckedRows, { label }: Dimension, { names }: Comparison, locale: Locale): Group[] {
  const [baselines, currents, changes] = [names.baseline, names.current, names.change].map((name) =>
    readColumn(result, name),
  );
  return readColumn(result, label.name).map((cell, index) => ({
    label: formatLabel(cell, locale),
    baseline: Number(baselines?.[index] ?? Number.NaN),
    current: Number(currents?.[index] ?? Number.NaN),
    change: Number(changes?.[index]),
  }));
}

/** Groups overlap where an order-level amount is split by product, or a distinct count by anything. */
function addsUpToTotal(groups: Group[], total: TotalChange, isRatio: boolean): boolean {
  const sum = (key: "baseline" | "change"): number =>
    groups.reduce((subtotal, group) => subtotal + (group[key] || 0), 0);
  return (
    isNegligible(sum("change") - (total.current - total.baseline), total) &&
    (isRatio || isNegligible(sum("baseline") - total.baseline, total))
  );
}

function describeGroups(dimension: string, groups: Group[], total: TotalChange, locale: Locale): string | undefined {
  const messages = changeMessages[locale];
  const totalChange = total.current - total.baseline;
  const sign = totalChange > 0 ? 1 : -1;
  const changed = groups.filter(({ label, change }) => label !== messages.othersLabel && !isNegligible(change, total));
  // Where groups mostly cancel out, their shares of the change would be hundreds of percent.
  const hasShares = changed.every(({ change }) => change / totalChange <= 1.000001);
  const toContribution = ({ label, change, baseline, current }: Group): Contribution => ({
    label,
    change: `${change > 0 ? "+" : "−"}${total.formatChange(Math.abs(change))}`,
    share: hasShares && change * sign > 0 ? formatPercent(change / totalChange) : undefined,
    presence: Number.isNaN(baseline) ? "new" : Number.isNaN(current) ? "gone" : undefined,
  });
  const leaders = changed.filter(({ change }) => change * sign > 0).slice(0, maxNamedGroups);
  const opposite = changed.findLast(({ change }) => change * sign < 0);
  return leaders.length > 0
    ? messages.describeSplit(dimension, leaders.map(toContribution), opposite && toContribution(opposite))
    : undefined;
}

/** Splits the change by each dimension, and keeps the splits that add up. */
export async function splitChange(
  context: AnalysisContext,
  comparison: Comparison,
  dimensions: Dimension[],
  total: TotalChange,
): Promise<{ findings: string[]; scope: string[]; results: TitledResult[] }> {
  const { locale } = context;
  const messages = changeMessages[locale];
  const options = { isRise: total.current > total.baseline, othersLabel: messages.othersLabel };
  const { values, failures } = await runTasks(context, dimensions.slice(0, maxDimensionCount), async (dimension) => {
    const { name } = dimension.label;
    const title = messages.getSplitTitle(total.measure, name);
    const { input, output } = await runSemanticQuery(context, createSplitQuery(comparison, dimension, options), {
      title,
    });
    const groups = readGroups(output, dimension, comparison, locale);
    const chart = { chart: "horizontal_bar" as const, chart_x: name, chart_y: [comparison.names.change] };
    return {
      name,
      groups,
      result: { input: { ...input, ...chart }, output },
      isValid: addsUpToTotal(groups, total, comparison.weight !== undefined),
    };
  });
  const splits = values.filter(({ groups, isValid }) => isValid && groups.length > 1);
  const overlapping = values.filter(({ isValid }) => !isValid).map(({ name }) => name);
  const omitted = dimensions.slice(maxDimensionCount).map(({ label }) => label.name);
  const overlapNotes = overlapping.length > 0 ? [messages.describeOverlap(overlapping, total.measure)] : [];
  const failureNotes = failures.map(({ item, message }) => messages.describeFailure(item.label.name, message));
  const omissionNotes =
    omitted.length > 0 ? [messages.describeOmitted(omitted.slice(0, maxNamedGroups), omitted.length)] : [];
  const notes = [...overlapNotes, ...failureNotes, ...omissionNotes];
  if (splits.length === 0)
    return { findings: notes.length > 0 ? notes : [messages.noDimension], scope: [], results: [] };
  return {
    findings: splits.flatMap(({ name, groups }) => describeGroups(name, groups, total, locale) ?? []),
    scope: [messages.arithmeticNote, ...(comparison.weight ? [messages.ratioNote] : []), ...notes],
    results: splits.map(({ result }) => result),
  };
}
