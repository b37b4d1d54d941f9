import pluralize from "pluralize";
import { isDerivedField } from "@/core/semantic/semantic-model";
import { combineConditions, createBinary, createCall, createColumn } from "@/core/sql/expressions";
import type { SelectQuery, SqlExpression } from "@/core/sql/select-query";
import type { CatalogColumn } from "@/lib/planner/schema/catalog-table";
import { type CheckOutcome, createAggregate, createNullTest, type Problem, type TableScan } from "./table-scan";

const rowCount = createAggregate("count");
/** A column that repeats in more of its rows is a reference or a coarser grain, not a key. */
const maxRepeatedShare = 0.3;

/** The column that identifies a row by its name or by the joins to it, where no constraint makes it unique. */
function findUndeclaredKey({ table, context, columns }: TableScan): CatalogColumn | undefined {
  const referenced = context.schema.joins.flatMap(({ to }) =>
    to.table === table.name && to.columns.length === 1 ? to.columns : [],
  );
  const candidates = columns.filter(({ join, grain, isTime }) => !join && !grain?.entity && !isTime);
  const ownNames = ["id", `${pluralize.singular(table.words)} id`];
  return (
    candidates.find(({ name, words }) => referenced.includes(name) || ownNames.includes(words)) ??
    candidates.find((column) => column === columns[0] && /\b(id|number|code|key|sku)$/.test(column.words))
  );
}

/** The groups of rows that are equal in `keys`, with the column `copies`. Only `selectedKeys` are selected. */
function selectRepeatedGroups({ from }: TableScan, keys: SqlExpression[], selectedKeys = keys): SelectQuery {
  const select = [...selectedKeys.map((expression) => ({ expression })), { expression: rowCount, alias: "copies" }];
  return { select, from, groupBy: keys, having: createBinary(rowCount, ">", 1) };
}

/** The number of rows beyond the first of each group. */
async function countExtraRows(scan: TableScan, groups: SelectQuery): Promise<number> {
  const extraRows = createAggregate("sum", createBinary(createColumn("copies"), "-", 1));
  const query = { ...groups, select: groups.select.slice(-1) };
  return (await scan.fetchNumbers([extraRows], { from: { type: "query", query, alias: "repeated" } }))[0] ?? 0;
}

/** Rows that are equal in every column, or in every column but a generated key. */
async function findDuplicateRows(
  scan: TableScan,
  { ignored, where }: { ignored?: CatalogColumn; where?: SqlExpression },
): Promise<{ extraCount: number; query: SelectQuery }> {
  const compared = scan.table.columns.filter((column) => !isDerivedField(column.field) && column !== ignored);
  // An engine may be unable to group by JSON or an array.
  const read = (column: CatalogColumn): SqlExpression =>
    column.nativeType === "other" ? createCall("toText", [scan.readStored(column)]) : scan.readStored(column);
  const selectedColumns = compared.filter((column) => scan.columns.includes(column));
  const groups = { ...selectRepeatedGroups(scan, compared.map(read), selectedColumns.map(read)), where };
  const select = groups.select.map((item, index) => ({ alias: selectedColumns[index]?.name, ...item }));
  return { extraCount: await countExtraRows(scan, groups), query: { ...groups, select } };
}

async function checkUndeclaredKey(
  scan: TableScan,
  key: CatalogColumn,
): Promise<{ extraCount: number; query: SelectQuery }> {
  const stored = scan.readStored(key);
  const groups = { ...selectRepeatedGroups(scan, [stored]), where: createNullTest(stored, true) };
  const values = { ...groups, select: groups.select.slice(0, 1) };
  const query = {
    ...scan.selectRows({ type: "in", operands: [stored], values }, [key]),
    orderBy: [{ expression: stored }],
  };
  return { extraCount: await countExtraRows(scan, groups), query };
}

export async function checkDuplicates(scan: TableScan): Promise<CheckOutcome> {
  const { table, columns, messages } = scan;
  const problems: Problem[] = [];
  const primaryKey = table.columns.filter((column) => column.primaryKey);
  if (primaryKey.length > 0) {
    // The same customer entered twice has two ids. Few columns, or no name, can be equal by chance.
    const isNamed = table.label.length > 0 || columns.some(({ words }) => /\be ?mail\b/.test(words));
    if (primaryKey.length > 1 || !isNamed || columns.length < 4) return { problems };
    const { extraCount, query } = await findDuplicateRows(scan, { ignored: primaryKey[0] });
    const title = messages.describeDuplicateRows(extraCount, table.name, primaryKey[0]?.name);
    return { problems: extraCount > 0 ? [{ kind: "duplicates", title, query }] : [] };
  }

  const key = findUndeclaredKey(scan);
  const keys = key && (await checkUndeclaredKey(scan, key));
  // Rows with different keys are not equal, so only those with a repeated key are grouped by every column.
  if (keys?.extraCount === 0 && !key?.mayBeNull) return { problems };
  const where = key && combineConditions("or", [keys?.query.where, createNullTest(scan.readStored(key))]);
  const rows = await findDuplicateRows(scan, { where });
  const totalCount = table.rowCount ?? Number.POSITIVE_INFINITY;
  // In a survey with a few categorical columns, equal rows are different respondents.
  const isIdentifiable = columns.some(({ isKey, isTime, repeats }) => isKey || isTime || !repeats);
  if (rows.extraCount > 0 && (isIdentifiable || rows.extraCount <= totalCount * 0.05))
    problems.push({
      kind: "duplicates",
      title: messages.describeDuplicateRows(rows.extraCount, table.name),
      query: rows.query,
    });
  const conflictCount = (keys?.extraCount ?? 0) - rows.extraCount;
  if (key && keys && conflictCount > 0 && conflictCount <= totalCount * maxRepeatedShare)
    problems.push({
      kind: "duplicates",
      title: messages.describeDuplicateKeys(conflictCount, scan.getName(key)),
      query: keys.query,
    });
  return { problems };
}
