import type { TableProfile } from "@/core/contract/schema";
import type { Entity } from "@/core/semantic/semantic-model";
import { type InferredField, mergeAssumptions, type SampledRow, type TableEvidence, toNumber } from "./evidence";
import { createNamePattern, toPhrase } from "./names";

const balanceName = createNamePattern(
  "balance|running total|cumulative|on hand|stock|inventory|headcount|mrr|arr",
  "余额|结余|库存|累计",
);
const accountName = createNamePattern("account|acct|iban|wallet|currency", "账户|账号|帐号|卡号|币种");
const snapshotName = createNamePattern("snapshots?|daily|weekly|monthly|history|as of|eod|balances", "快照|日报|月报");
const periodName = createNamePattern(
  "^(?:date|day|week|month|period|year)$|snapshot|as of|report|ending",
  "^(?:日期|月份|年份)$",
);

export function hasBalanceColumn({ columns }: TableProfile): boolean {
  return columns.some(({ name }) => balanceName.test(toPhrase(name)));
}

const toAmount = (value: SampledRow[number] | undefined): number =>
  typeof value === "string" ? toNumber(value.replace(/[^\d.-]/g, "")) : toNumber(value);

function groupRows(rows: SampledRow[], columnIndexes: number[]): SampledRow[][] {
  return [...Map.groupBy(rows, (row) => JSON.stringify(columnIndexes.map((index) => row[index]))).values()];
}

/** The order of the rows, if the balance changes from each row to the next by one of that row's amounts. */
function findRunningOrder(
  groups: SampledRow[][],
  balanceIndex: number,
  amountIndexes: number[],
): "oldestFirst" | "newestFirst" | undefined {
  const counts = { pairs: 0, oldestFirst: 0, newestFirst: 0 };
  for (const rows of groups) {
    for (const [index, row] of rows.entries()) {
      const previous = rows[index - 1];
      const change = Math.abs(toAmount(row[balanceIndex]) - toAmount(previous?.[balanceIndex]));
      if (!previous || !(change > 0)) continue;
      const hasAmount = (candidate: SampledRow): boolean =>
        amountIndexes.some((amountIndex) => Math.abs(Math.abs(toAmount(candidate[amountIndex])) - change) < 0.005);
      counts.pairs++;
      counts.oldestFirst += Number(hasAmount(row));
      counts.newestFirst += Number(hasAmount(previous));
    }
  }
  const order = counts.newestFirst > counts.oldestFirst ? "newestFirst" : "oldestFirst";
  return counts.pairs >= 2 && counts[order] >= counts.pairs * 0.8 ? order : undefined;
}

/** Whether the rows are a panel: nearly every series has one row for each time. */
function isPanel(rows: SampledRow[], seriesIndexes: number[], timeIndex: number): boolean {
  const [seriesCount, timeCount] = [groupRows(rows, seriesIndexes).length, groupRows(rows, [timeIndex]).length];
  const isUnique = groupRows(rows, [...seriesIndexes, timeIndex]).length === rows.length;
  return isUnique && timeCount >= 2 && rows.length > seriesCount && rows.length >= 0.6 * seriesCount * timeCount;
}

/**
 * Marks the measures that are a level at a point in time: a running balance, or a periodic snapshot. The balance of a
 * table with one row for each account, or the balance due on an invoice, stays additive.
 */
export function markBalances(table: TableEvidence, entity: Entity, fields: InferredField[]): void {
  const columnFields = fields.slice(0, table.profile.columns.length);
  const findIndexes = (test: (field: InferredField) => boolean): number[] =>
    columnFields.flatMap((field, index) => (test(field) ? index : []));
  const [timeIndex] = findIndexes(({ field }) => field.name === entity.timeField);
  const balanceIndexes = findIndexes(
    ({ field, evidence }) => field.additivity === "additive" && balanceName.test(evidence.phrase),
  );
  if (timeIndex === undefined || balanceIndexes.length === 0) return;

  const rows = table.adjacentRows;
  const amountIndexes = findIndexes(
    ({ field, evidence }) => field.role === "measure" && !balanceName.test(evidence.phrase),
  );
  const isLabel = ({ field, evidence }: InferredField): boolean =>
    /identifier|dimension/.test(field.role) &&
    evidence.values.length > 0 &&
    evidence.values.length < evidence.sample.length;
  const labelIndexes = findIndexes(isLabel);
  // An account column separates the series even if the sample has only one account.
  const accountIndexes = findIndexes((field) => isLabel(field) && accountName.test(field.evidence.phrase));
  const seriesCandidates = [accountIndexes, ...labelIndexes.map((index) => [index]), []];
  const timePhrase = columnFields[timeIndex]?.evidence.phrase ?? "";
  const isNamedSnapshot = snapshotName.test(`${toPhrase(entity.name)} ${timePhrase}`);

  function findSnapshotSeries(time: number): number[] | undefined {
    if (!periodName.test(timePhrase) && !isNamedSnapshot) return undefined;
    const keyIndexes = findIndexes((field) => isLabel(field) && field.field.role === "identifier");
    const hasOnlyLevels = columnFields.every(
      ({ field, evidence }) => /time|measure/.test(field.role) || evidence.column.primaryKey,
    );
    const candidates = [keyIndexes, ...labelIndexes.map((index) => [index]), labelIndexes].filter(
      (indexes) => indexes.length > 0 || hasOnlyLevels,
    );
    const panel = candidates.find((indexes) => isPanel(rows, indexes, time));
    if (!table.profile.estimated) return panel;
    // The first rows of a large table may all have the same time, or the same series.
    const hasRepeatedTimes = groupRows(table.rows, [time]).length < table.rows.length;
    return panel?.length || (isNamedSnapshot && hasRepeatedTimes) ? labelIndexes : panel;
  }

  for (const balanceIndex of balanceIndexes) {
    const running = seriesCandidates
      .map((series) => ({ series, order: findRunningOrder(groupRows(rows, series), balanceIndex, amountIndexes) }))
      .find(({ order }) => order);
    const seriesIndexes = running?.series ?? findSnapshotSeries(timeIndex);
    const field = columnFields[balanceIndex]?.field;
    if (!seriesIndexes || !field) continue;
    field.additivity = "semi-additive";
    field.seriesFields = seriesIndexes.flatMap((index) => columnFields[index]?.field.name ?? []);
    const scope = field.seriesFields.length > 0 ? ` for each ${field.seriesFields.join(" and ")}` : "";
    field.assumption = mergeAssumptions(
      field.assumption,
      `${field.name} is a level at a point in time${scope}, so it does not add up over time.`,
    );
    if (running?.order === "newestFirst") entity.isNewestFirst = true;
  }
}
