import type { ReactNode } from "react";
import type { ColumnProfile } from "@/core/contract/schema";
import { formatNumber } from "@/core/text/format-text";

const percent = new Intl.NumberFormat("en-US", { style: "percent", maximumSignificantDigits: 3 });

function listStatistics(column: ColumnProfile, estimated: boolean): [string, string | false | undefined][] {
  const { kind, samples, distinct, min, max, nullShare, zeroShare } = column;
  const hasAllValues = !estimated && samples.length === distinct;
  const isGrouped = kind !== "year" && !column.primaryKey && !/id$/i.test(column.name);
  const formatValue = (value: string | number): string =>
    typeof value === "number" && isGrouped
      ? value.toLocaleString("en-US", { maximumFractionDigits: 6 })
      : String(value);
  const formatValues = (values: (string | number)[]): string =>
    values.map((value) => formatValue(value) || "(empty)").join(" · ");
  return [
    ["Note", column.comment],
    ["Allowed", column.allowed && formatValues(column.allowed)],
    ["Range", min !== undefined && max !== undefined && `${formatValue(min)} to ${formatValue(max)}`],
    ["Distinct", distinct !== undefined && `${estimated ? "at least " : ""}${formatNumber(distinct)}`],
    [hasAllValues ? "Values" : "Examples", (hasAllValues || min === undefined) && formatValues(samples)],
    ["NULL", column.notNull ? "never" : nullShare > 0 && percent.format(nullShare)],
    ["Zero", zeroShare > 0 && percent.format(zeroShare)],
  ];
}

/** A column's profile. */
export function ColumnStatistics({ column, estimated }: { column: ColumnProfile; estimated: boolean }): ReactNode {
  if (column.secret) return <p className="text-muted">It looks like a secret, so it is never sampled.</p>;
  const statistics = listStatistics(column, estimated).filter(([, text]) => text);
  if (statistics.length === 0) return <p className="text-muted">No values were sampled.</p>;
  return (
    <>
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1">
        {statistics.map(([label, text]) => (
          <div key={label} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd className="wrap-anywhere">{text}</dd>
          </div>
        ))}
      </dl>
      {estimated && <p className="mt-1 text-muted">Estimated from a sample.</p>}
    </>
  );
}
