import { getTableId, type Join } from "@/core/contract/schema";
import { combineConditions, createBinary, createCall, createColumn, createLiteral } from "@/core/sql/expressions";
import type { SelectQuery } from "@/core/sql/select-query";
import { type CheckOutcome, createAggregate, createNullTest, type Problem, type TableScan } from "./table-scan";

async function checkJoin(scan: TableScan, { from, to }: Join): Promise<Problem[]> {
  const parent = scan.context.schema.tables.find(({ name }) => name === to.table);
  const columns = from.columns.flatMap((name) => scan.columns.find((column) => column.name === name) ?? []);
  if (!parent || columns.length < from.columns.length) return [];
  const parentKeys = to.columns.map((name) => createColumn(name, "parent"));
  const references = columns.map((column) => scan.readStored(column, "child"));
  const isFilled = columns.map((column) => {
    const stored = scan.readStored(column, "child");
    return createNullTest(
      column.kind === "text" ? createCall("nullif", [createCall("toText", [stored]), createLiteral("")]) : stored,
      true,
    );
  });
  const on = combineConditions(
    "and",
    parentKeys.map((key, index) => createBinary(key, "=", references[index] ?? key)),
  );
  // An anti-join, since SQLite builds a temporary index for a join and none for a correlated subquery.
  const query: SelectQuery = {
    ...scan.selectRows(
      combineConditions("and", [...isFilled, ...parentKeys.slice(0, 1).map((key) => createNullTest(key))]),
      columns,
      "child",
    ),
    from: { type: "table", table: getTableId(scan.table), alias: "child" },
    joins: [{ kind: "left", source: { type: "table", table: getTableId(parent), alias: "parent" }, on }],
  };
  const { select: _select, ...clauses } = query;
  const [count = 0] = await scan.fetchNumbers([createAggregate("count")], clauses);
  const title = scan.messages.describeOrphans(count, `${from.table}.${from.columns.join("+")}`, to.table);
  return count > 0 ? [{ kind: "orphans", title, query }] : [];
}

export async function checkOrphans(scan: TableScan): Promise<CheckOutcome> {
  const problems: Problem[] = [];
  for (const join of scan.context.schema.model.joins) {
    if (join.from.table === scan.table.name) problems.push(...(await checkJoin(scan, join)));
  }
  return { problems };
}
