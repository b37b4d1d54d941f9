import type { ColumnInfo } from "../contract/value-format";
import type { LoweredQuery } from "./lower-query";
import type { UserCalendar } from "./lowering-context";
import type { FieldReference, SemanticQuery } from "./semantic-query";
import { resolvePeriod } from "./time-period";
import { listConjuncts } from "./traverse-query";
import { toValueFormat } from "./value-traits";

/** `getLatestDate` gives a date that a field is known to have, as late as possible. */
export function describeColumns(
  query: SemanticQuery,
  { columns }: Pick<LoweredQuery, "columns">,
  { today }: UserCalendar,
  getLatestDate: (field: FieldReference) => string | undefined,
): ColumnInfo[] {
  const isGrouped = query.measures.length > 0 || query.stages.some(({ type }) => type === "aggregate");
  const ranges = listConjuncts(query.filter).flatMap((test) =>
    test.type === "inPeriod" ? resolvePeriod(test.period, today) : [],
  );
  const from = ranges
    .flatMap((range) => range.from ?? [])
    .sort()
    .at(-1);
  const [until] = ranges.flatMap((range) => range.until ?? []).sort();

  return columns.map(({ name, unit, bucket, isDimension, isAdditive, codeColumn }) => {
    const expression = query.dimensions.find((output) => output.name === name)?.expression;
    const field = expression?.type === "timeBucket" ? expression.args[0] : undefined;
    const latestDate = field?.type === "field" ? getLatestDate(field) : undefined;
    const isGroupKey = isGrouped && isDimension;
    return {
      format: toValueFormat(unit, codeColumn),
      isAdditive: !isGroupKey && isAdditive === true,
      isGroupKey,
      period: bucket && isGroupKey ? { unit: bucket, today, from, until, latestDate } : undefined,
    };
  });
}
