import { combineConditions, createBinary, createCall } from "@/core/sql/expressions";
import type { SelectQuery, SqlExpression } from "@/core/sql/select-query";
import { formatNumber } from "@/core/text/format-text";
import type { CatalogColumn } from "@/lib/planner/schema/catalog-table";
import { type CheckOutcome, createAggregate, createNullTest, type Problem, type TableScan } from "./table-scan";

/** The distinct values at one end of a column, outermost first, each with its row count. */
type Extremes = [value: number, count: number][];

const extremeCount = 25;
const minRowCount = 10;
/** A long tail has no gap this much wider than the range of all other values. A misplaced digit has. */
const minGapRatio = 3;
const nonNegativeName = /\b(age|price|salary|wage|weight|height|duration|quantity|rating)\b/;

const getMaxOutlierCount = (rowCount: number): number => Math.max(1, rowCount < 20 ? 1 : 2, rowCount * 0.02);

/** The extremes that can be outliers, and the value that follows them. */
function takeTail(extremes: Extremes, rowCount: number): Extremes {
  let count = 0;
  const index = extremes.findIndex(([, valueCount]) => {
    count += valueCount;
    return count > getMaxOutlierCount(rowCount);
  });
  return index < 0 ? extremes : extremes.slice(0, index + 1);
}

/** The outermost ordinary value of the end `near`, if a wide gap separates outliers from it. */
function findOutlierBound(near: Extremes, far: Extremes, rowCount: number): number | undefined {
  const opposite = takeTail(far, rowCount).at(-1)?.[0] ?? 0;
  const tail = takeTail(near, rowCount).map(([value]) => value);
  return tail.findLast((value, index) => {
    // Values near 1,000 in a narrow range do not make 1,010 an outlier. Nor is one fee among zeros.
    const range = Math.max(Math.abs(value - opposite), Math.abs(value) / 4);
    return index > 0 && range > 0 && Math.abs((tail[index - 1] ?? 0) - value) > minGapRatio * range;
  });
}

function selectExtremes({ from }: TableScan, value: SqlExpression, descending: boolean): SelectQuery {
  // The division gives every column the same type.
  const select = [
    { expression: createCall("divideSafely", [value, 1]), alias: "extreme" },
    { expression: createAggregate("count"), alias: "row_count" },
  ];
  return {
    select,
    from,
    where: createNullTest(value, true),
    groupBy: [value],
    orderBy: [{ expression: value, descending, nulls: "none" }],
  };
}

async function findGapOutliers(
  scan: TableScan,
  columns: { column: CatalogColumn; count: number }[],
): Promise<Problem[]> {
  const queries = columns.flatMap(({ column }) =>
    [false, true].map((descending) => selectExtremes(scan, scan.readDecoded(column), descending)),
  );
  const results = (await scan.fetchEach(queries, extremeCount)).map((rows) =>
    (rows.map((row) => row.map(Number)) as Extremes).sort((a, b) => a[0] - b[0]),
  );
  return columns.flatMap(({ column, count: rowCount }, index): Problem[] => {
    const [lowest = [], highest = []] = [results[2 * index], results[2 * index + 1]?.toReversed()];
    const [low = Number.NEGATIVE_INFINITY, high = Number.POSITIVE_INFINITY] = [
      findOutlierBound(lowest, highest, rowCount),
      findOutlierBound(highest, lowest, rowCount),
    ];
    const [above, below] = [highest.filter(([value]) => value > high), lowest.filter(([value]) => value < low)];
    const outliers = [...above, ...below];
    if (outliers.length === 0) return [];
    const value = scan.readDecoded(column);
    // The middle of the gap is a bound that rounding cannot move a value across.
    const tests = [
      above.at(-1) && createBinary(value, ">", (high + (above.at(-1)?.[0] ?? 0)) / 2),
      below.at(-1) && createBinary(value, "<", (low + (below.at(-1)?.[0] ?? 0)) / 2),
    ];
    const count = outliers.reduce((sum, outlier) => sum + outlier[1], 0);
    const range = [Math.max(low, lowest[0]?.[0] ?? 0), Math.min(high, highest[0]?.[0] ?? 0)].map(formatNumber) as [
      string,
      string,
    ];
    const title = scan.messages.describeOutliers(
      count,
      scan.getName(column),
      formatNumber(outliers[0]?.[0] ?? 0),
      range,
    );
    return [{ kind: "outliers", title, query: scan.selectRows(combineConditions("or", tests), [column]) }];
  });
}

/** Finds values far from all others, and the few negative values of a quantity that cannot be negative. */
export async function checkOutliers(scan: TableScan): Promise<CheckOutcome> {
  const columns = scan.columns.filter(
    ({ ref, field }) => field?.valueType === "number" && scan.catalog.isQuantity(ref),
  );
  const isNegative = (column: CatalogColumn): SqlExpression => createBinary(scan.readDecoded(column), "<", 0);
  const numbers = await scan.fetchNumbers(
    columns.flatMap((column) => [
      ...(["count", "min", "max", "avg"] as const).map((name) => createAggregate(name, scan.readDecoded(column))),
      // SQLite's `stddev` is a slow user-defined function. The division prevents an integer overflow.
      createAggregate(
        "avg",
        createBinary(createCall("divideSafely", [scan.readDecoded(column), 1]), "*", scan.readDecoded(column)),
      ),
      createAggregate("count", undefined, isNegative(column)),
    ]),
  );
  const statistics = columns.map((column, index) => {
    const [count = 0, min = 0, max = 0, mean = 0, meanSquare = 0, negativeCount = 0] = numbers.slice(6 * index);
    const deviation = Math.sqrt(Math.max(0, meanSquare - mean ** 2));
    return { column, count, negativeCount, hasFarValue: Math.max(max - mean, mean - min) > 2.5 * deviation };
  });
  const negatives = statistics
    .filter(
      ({ column, count, negativeCount }) =>
        nonNegativeName.test(column.words) && negativeCount > 0 && negativeCount <= getMaxOutlierCount(count),
    )
    .map(
      ({ column, negativeCount }): Problem => ({
        kind: "outliers",
        title: scan.messages.describeNegatives(negativeCount, scan.getName(column)),
        query: scan.selectRows(isNegative(column), [column]),
      }),
    );
  // A wide gap implies a value several standard deviations from the mean, so other columns need no sort.
  const suspects = statistics.filter(({ count, hasFarValue }) => count >= minRowCount && hasFarValue);
  return { problems: [...(await findGapOutliers(scan, suspects)), ...negatives] };
}
