import { Temporal } from "temporal-polyfill";
import type { Expression } from "@/core/semantic/semantic-query";
import type { TimeUnit } from "@/core/sql/functions";
import { createField } from "@/lib/planner/plan/build-expression";
import type { CatalogColumn } from "@/lib/planner/schema/catalog-table";
import type { AnalysisContext } from "./analysis";
import { runSemanticQuery } from "./run-queries";
import type { Subject } from "./subject";

/** Which dates a subject has rows for. Dates are YYYY-MM-DD. */
export interface Coverage {
  /** The first and last date with rows of each month that has any, in ascending order. */
  months: { first: string; last: string }[];
  /** The period that one date represents: monthly data has one date in each month. */
  grain: "day" | "month" | "year";
  undatedRowCount: number;
}

export function createTimeBucket({ ref }: CatalogColumn, unit: TimeUnit): Expression {
  return { type: "timeBucket", unit, args: [createField(ref)] };
}

/** SQLite can store a day that its month lacks, such as February 30. */
function constrainDate(text: string): string {
  return String(Temporal.PlainYearMonth.from(text.slice(0, 7)).toPlainDate({ day: Number(text.slice(8)) || 1 }));
}

export async function loadCoverage(
  context: AnalysisContext,
  { table, paths }: Subject,
  time: CatalogColumn,
): Promise<Coverage> {
  const isYearly = time.kind !== "date";
  const day: Expression = { type: "output", name: "day" };
  const { output } = await runSemanticQuery(context, {
    dimensions: [{ name: "day", expression: isYearly ? createField(time.ref) : createTimeBucket(time, "day") }],
    measures: [{ name: "row_count", expression: { type: "aggregate", name: "count", args: [], entity: table.name } }],
    joins: paths.get(time.ref.table),
    stages: [
      {
        type: "aggregate",
        dimensions: [
          { name: "month", expression: isYearly ? day : { type: "timeBucket", unit: "month", args: [day] } },
        ],
        measures: [
          { name: "first_day", expression: { type: "aggregate", name: "min", args: [day] } },
          { name: "last_day", expression: { type: "aggregate", name: "max", args: [day] } },
          {
            name: "total",
            expression: { type: "aggregate", name: "sum", args: [{ type: "output", name: "row_count" }] },
          },
        ],
      },
      { type: "sort", keys: [{ name: "month", descending: true }] },
    ],
  });
  const toText = (cell: unknown): string => (isYearly ? `${cell}-01-01` : String(cell));
  const isDated = ([, first]: unknown[]): boolean => /^\d{4}-(0[1-9]|1[0-2])-\d\d$/.test(toText(first));
  const months = output.rows
    .filter(isDated)
    .map(([, first, last]) => ({ first: constrainDate(toText(first)), last: constrainDate(toText(last)) }));
  const undatedRowCount = output.rows.reduce((sum, row) => sum + (isDated(row) ? 0 : Number(row[3])), 0);
  const isMonthBoundary = (date: string): boolean =>
    date.endsWith("-01") || Temporal.PlainDate.from(date).add({ days: 1 }).day === 1;
  const isMonthly = months.every(({ first, last }) => first === last && isMonthBoundary(first));
  return { months: months.reverse(), grain: isYearly ? "year" : isMonthly ? "month" : "day", undatedRowCount };
}

/** The first and last date that the data covers, with the whole of a month or year that one date represents. */
export function getCoveredRange({ months, grain }: Coverage): { first: string; last: string } | undefined {
  const [first, last] = [months[0]?.first, months.at(-1)?.last];
  if (!first || !last) return undefined;
  if (grain === "day") return { first, last };
  const end = Temporal.PlainDate.from(last).with(grain === "year" ? { month: 12, day: 31 } : { day: 31 });
  return { first: `${first.slice(0, 8)}01`, last: String(end) };
}
