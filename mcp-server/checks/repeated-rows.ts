import { AskliteError } from "@/core/contract/errors";
import { splitCommas } from "@/core/sql/parentheses";
import type { CheckContext } from "./check-context";
import { createStoredUniquenessTest, isDeclaredUnique, isEachRowUnique } from "./join-cardinality";
import { exposeRowKeys, type RowOrigin } from "./row-identity";
import type { Select } from "./statement/parse-statement";
import { expandAliases } from "./statement/references";

export interface RepetitionTest {
  select: Select;
  origins: RowOrigin[];
  /** Only rows in which this expression is not NULL count. */
  value?: string;
  /** A group with fewer distinct rows of `origins` is ignored. */
  minDistinctRows: number;
}

/** Repeated rows usually appear early in a join, so the first probe reads only this many. */
const firstProbeRows = 20_000;

/** Whether some group of the SELECT has a row of `origins` more than once. */
export async function hasRepeatedRows(context: CheckContext, test: RepetitionTest): Promise<boolean> {
  const { select, origins } = test;
  const usesOwnKeys = origins.every(({ key }) => key === undefined);
  if (usesOwnKeys && (await isEachRowUnique(select, origins, isDeclaredUnique))) return false;
  const first = await probeRepetition(context, test, firstProbeRows);
  if (first.isRepeated || first.rowCount < firstProbeRows) return first.isRepeated;
  if (usesOwnKeys && (await isEachRowUnique(select, origins, createStoredUniquenessTest(context)))) return false;
  return (await probeRepetition(context, test)).isRepeated;
}

async function probeRepetition(
  context: CheckContext,
  { select, origins, value, minDistinctRows }: RepetitionTest,
  rowLimit?: number,
): Promise<{ isRepeated: boolean; rowCount: number }> {
  const exposed = exposeRowKeys(context, select, origins);
  if (!exposed)
    throw new AskliteError("too_large", "The rows of a large remote table with no key cannot be identified.");
  const groups = splitCommas(select.clauses.GROUP).map((term) => expandAliases(term, select));
  const names = [...groups, ...exposed.keys].map((_, index) => `asklite_${index}`);
  const items = [...groups, ...exposed.keys].map((expression, index) => `${expression} AS ${names[index]}`);
  // An outer join gives NULL keys.
  const isCounted = [...exposed.keys, ...(value ? [`(${value})`] : [])]
    .map((sql) => `${sql} IS NOT NULL`)
    .join(" AND ");
  const rows = [
    `SELECT ${items.join(", ")}, CASE WHEN ${isCounted} THEN 1 ELSE 0 END AS is_counted FROM ${exposed.from}`,
    select.clauses.WHERE ? `WHERE ${expandAliases(select.clauses.WHERE, select)}` : "",
    rowLimit ? `LIMIT ${rowLimit}` : "",
  ];
  const groupNames = names.slice(0, groups.length);
  const result = await context.runSelectProbe(
    select,
    `SELECT max(is_repeated), sum(row_count) FROM (
      SELECT sum(row_count) AS row_count,
        CASE WHEN max(copies) > 1 AND count(nullif(copies, 0)) >= ${minDistinctRows} THEN 1 ELSE 0 END AS is_repeated
      FROM (
        SELECT ${[...groupNames, "sum(is_counted) AS copies"].join(", ")}, count(*) AS row_count
        FROM (${rows.join(" ")}) AS asklite_joined GROUP BY ${names.join(", ")}
      ) AS asklite_distinct ${groups.length > 0 ? `GROUP BY ${groupNames.join(", ")}` : ""}
    ) AS asklite_groups`,
  );
  const [isRepeated, rowCount = 0] = result?.rows[0]?.map(Number) ?? [];
  return { isRepeated: isRepeated === 1, rowCount };
}
