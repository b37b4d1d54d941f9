import { combineConditions, createCall, createValueTest, negateCondition } from "@/core/sql/expressions";
import type { SqlExpression } from "@/core/sql/select-query";
import type { CatalogColumn } from "@/lib/planner/schema/catalog-table";
import { formatPercent } from "../wording";
import { type CheckOutcome, createAggregate, createNullTest, type Problem, type TableScan } from "./table-scan";

const placeholders = ["", "N/A", "n/a", "#N/A", "NULL", "Null", "null", "NaN", "nan", "-", "?"];
/** A column that is empty in more of its rows is taken to be optional. */
const maxMissingShare = 0.2;
/** Values that a row gets later, or that few rows need. */
const optionalName =
  /\b(notes?|comments?|remarks?|memo|fax|middle|suffix|address ?2|line ?2|manager|reports to|parent|coupon|discount|tagline|homepage|postal|zip|state|debit|credit)\b|\b(end|close|terminat|ship|deliver|return|cancel|delet|resolv|complet|paid)\w* (date|at|on|time)$/;

export function createMissingTest(scan: TableScan, column: CatalogColumn): SqlExpression {
  const stored = scan.readStored(column);
  const { nativeType, kind, field, strayText } = column;
  const canHoldText = nativeType
    ? nativeType === "text"
    : kind === "text" || strayText !== undefined || field?.encoding?.type === "time";
  const text = createCall("trim", [stored]);
  return combineConditions("or", [
    createNullTest(stored),
    canHoldText ? createValueTest(text, placeholders) : undefined,
  ]);
}

/** Finds missing values, and text where a number belongs. */
export async function checkMissingValues(scan: TableScan): Promise<CheckOutcome> {
  const { columns, messages } = scan;
  // A flat export fills an order-level column on only one line of each order.
  const missingTests = columns
    .filter(({ field }) => !field?.grainEntity)
    .map((column) => ({ column, isText: false, where: createMissingTest(scan, column) }));
  const textTests = columns
    .filter(({ field }) => field?.encoding?.type === "number" && !field.encoding.castType)
    .map((column) => {
      const where = combineConditions("and", [
        negateCondition(createMissingTest(scan, column)),
        createNullTest(scan.readDecoded(column)),
      ]);
      return { column, isText: true, where };
    });
  const tests = [...missingTests, ...textTests];
  const [rowCount = 0, ...counts] = await scan.fetchNumbers([
    createAggregate("count"),
    ...tests.map(({ where }) => createAggregate("count", undefined, where)),
  ]);
  const problems: Problem[] = [];
  const optionalColumns: string[] = [];
  for (const [index, { column, isText, where }] of tests.entries()) {
    const [count = 0, name] = [counts[index], scan.getName(column)];
    if (count === 0) continue;
    const share = formatPercent(count / rowCount);
    if (!isText && ((count > rowCount * maxMissingShare && count > 1) || optionalName.test(column.words)))
      optionalColumns.push(`${name} (${share})`);
    else {
      const title = isText ? messages.describeNonNumbers(count, name) : messages.describeMissing(count, name, share);
      problems.push({ kind: "missing", title, query: scan.selectRows(where, [column]) });
    }
  }
  return { problems, optionalColumns };
}
