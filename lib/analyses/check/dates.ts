import { Temporal } from "temporal-polyfill";
import { decodeTime } from "@/core/semantic/decode-value";
import {
  combineConditions,
  createBinary,
  createCall,
  createColumn,
  createLiteral,
  createValueTest,
  negateCondition,
} from "@/core/sql/expressions";
import type { SqlExpression } from "@/core/sql/select-query";
import type { CatalogColumn } from "@/lib/planner/schema/catalog-table";
import { createMissingTest } from "./missing";
import { type CheckOutcome, createAggregate, createNullTest, type TableScan } from "./table-scan";

interface DateTest {
  columns: CatalogColumn[];
  where: SqlExpression;
  /** If more of the rows fail the test, that is how the column is meant: a forecast, or historical data. */
  maxShare: number;
  describe(count: number): string;
}

/** The zero dates of spreadsheets and Unix, which represent a missing date. */
const zeroDates = ["1899-12-30", "1899-12-31", "1900-01-01", "1970-01-01"];
const plannedName =
  /\b(due|expir|end|until|valid|schedul|plan|expect|estimat|required|deadline|renew|next|target|forecast|close|deliver|start|check)/;
const startName = /\b(start|begin|order|creat|open|hire|rental|check ?in|sign ?up|issue|invoice|admi|birth)/;
const endName = /\b(end|finish|ship|deliver|close|resolv|terminat|return|check ?out|complet|cancel|discharg|due|death)/;

/** The date as YYYY-MM-DD, or NULL if it is unreadable. */
function readDay(scan: TableScan, column: CatalogColumn): SqlExpression {
  const encoding = column.field?.encoding;
  const stored = scan.readStored(column);
  return createCall(
    "truncateTime",
    [encoding?.type === "time" ? decodeTime(stored, { ...encoding, hasOtherValues: true }) : stored],
    "day",
  );
}

/** SQLite stores a date as text, and accepts February 30. Other engines read such a date as NULL. */
function createImpossibleDayTest(day: SqlExpression): SqlExpression {
  const readPart = (start: number, length: number): SqlExpression => createCall("substring", [day, start, length]);
  const isOutOfRange = (start: number, max: string): SqlExpression[] => [
    createBinary(readPart(start, 2), "<", createLiteral("01")),
    createBinary(readPart(start, 2), ">", createLiteral(max)),
  ];
  const leapYearCount = createCall("divideSafely", [createCall("toInteger", [readPart(1, 4)]), 4]);
  const isCommonYear = createBinary(leapYearCount, "<>", createCall("round", [leapYearCount]));
  return combineConditions("or", [
    ...isOutOfRange(6, "12"),
    ...isOutOfRange(9, "31"),
    createValueTest(readPart(6, 5), ["02-30", "02-31", "04-31", "06-31", "09-31", "11-31"]),
    combineConditions("and", [createValueTest(readPart(6, 5), ["02-29"]), isCommonYear]),
  ]);
}

function listColumnTests(scan: TableScan, column: CatalogColumn): DateTest[] {
  const { messages, context } = scan;
  const [day, name, columns] = [readDay(scan, column), scan.getName(column), [column]];
  const isImpossible = (context.schema.dialect ?? "sqlite") === "sqlite" ? createImpossibleDayTest(day) : undefined;
  const isUnreadable = combineConditions("and", [
    combineConditions("or", [createNullTest(day), isImpossible]),
    negateCondition(createMissingTest(scan, column)),
  ]);
  // One more day allows for time zones.
  const tomorrow = Temporal.PlainDate.from(context.today).add({ days: 1 });
  const latest = plannedName.test(column.words) ? tomorrow.add({ years: 100 }) : tomorrow;
  const isZero = createValueTest(day, /birth/.test(column.words) ? zeroDates.slice(0, -1) : zeroDates);
  const isOld = combineConditions("or", [createBinary(day, "<", createLiteral("1900-01-01")), isZero]);
  const isDense =
    String(column.min) >= "1900" && String(column.min) < "1970" && !zeroDates.includes(String(column.min).slice(0, 10));
  return [
    { columns, where: isUnreadable, maxShare: 1, describe: (count) => messages.describeInvalidDates(count, name) },
    // A series that starts before 1970 has real rows on 1970-01-01.
    { columns, where: isOld, maxShare: isDense ? 0 : 0.2, describe: (count) => messages.describeOldDates(count, name) },
    {
      columns,
      where: createBinary(day, ">", createLiteral(String(latest))),
      maxShare: 0.1,
      describe: (count) => messages.describeFutureDates(count, name),
    },
  ];
}

export async function checkDates(scan: TableScan): Promise<CheckOutcome> {
  const dates = scan.columns.filter(({ kind, isTime }) => isTime && kind === "date");
  const orderTests = dates
    .filter(({ words }) => endName.test(words))
    .flatMap((end): DateTest[] => {
      const start = dates.findLast((column) => startName.test(column.words) && !endName.test(column.words));
      if (!start) return [];
      const where = createBinary(readDay(scan, end), "<", readDay(scan, start));
      return [
        {
          columns: [start, end],
          where,
          maxShare: 0.3,
          describe: (count) => scan.messages.describeReversedDates(count, scan.getName(end), start.name),
        },
      ];
    });
  const tests = [...dates.flatMap((column) => listColumnTests(scan, column)), ...orderTests];
  if (tests.length === 0) return { problems: [] };
  // A table has far fewer dates than rows, so the tests run once for each combination of its dates.
  const stored = dates.map((column) => scan.readStored(column));
  const select = [
    ...stored.map((expression) => ({ expression })),
    { expression: createAggregate("count"), alias: "date_row_count" },
  ];
  const [rowCount = 0, ...counts] = await scan.fetchNumbers(
    [undefined, ...tests.map(({ where }) => where)].map((where) =>
      createAggregate("sum", createColumn("date_row_count"), where),
    ),
    { from: { type: "query", query: { select, from: scan.from, groupBy: stored }, alias: "dates" } },
  );
  const problems = tests.flatMap(({ columns, where, maxShare, describe }, index) => {
    const count = counts[index] ?? 0;
    const isProblem = count > 0 && maxShare > 0 && count <= Math.max(1, rowCount * maxShare);
    return isProblem ? { kind: "dates" as const, title: describe(count), query: scan.selectRows(where, columns) } : [];
  });
  return { problems };
}
