import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parsePage } from "@/test/doc-pages";
import { importFile, selectRows } from "@/test/import-file";
import { formatRows, startPlanner } from "@/test/planner";

const script = `CREATE TABLE sales (region TEXT, status TEXT, amount REAL, net REAL);
  INSERT INTO sales VALUES ('North', 'paid', 10, 1), ('North', 'void', 20, 2), ('South', 'paid', 40, 4)`;
const formulas = { filtered: "sum(amount) where status = 'paid'", renamed: "sum(net)", plain: "sum(amount)" };
const { askQuestion, server } = await startPlanner({ filtered: script, renamed: script, plain: script });
for (const [database, formula] of Object.entries(formulas))
  await server.call("change_definition", {
    database,
    isAdmin: true,
    next: { type: "metric", name: "amount", formula },
  });

test.each([
  ["filtered", "Total amount", "50"],
  ["filtered", "Amount by region", "South,40; North,10"],
  ["filtered", "Average amount", "25"],
  ["filtered", "How many sales with amount over 15", "1"],
  ["renamed", "Total amount", "7"],
  ["plain", "Total amount", "70"],
  ["plain", "Average amount for South", "40"],
])("a %s metric with a column's name answers: %s", async (database, question, expected) => {
  expect(formatRows(await askQuestion(database, question))).toBe(expected);
});

test("the example of docs/definitions.md gives the online revenue of each month", async () => {
  const formula = parsePage("docs/definitions.md").find(({ type }) => type === "fence").content;
  const { into } = await importFile(readFileSync("docs/examples/sales.csv"), { name: "sales.csv" });
  const planner = await startPlanner({
    tutorial: `ATTACH '${into}' AS imported; CREATE TABLE sales AS SELECT * FROM imported.sales`,
  });
  const next = { type: "metric", name: "web sales", formula };
  await planner.server.call("change_definition", { database: "tutorial", isAdmin: true, next });
  const { rows, text } = await planner.askQuestion("tutorial", "Web sales by month");
  const sql = "SELECT substr(order_date, 1, 7), sum(revenue) FROM sales WHERE channel = 'Online' GROUP BY 1";
  expect(rows).toEqual(selectRows(into, sql));
  expect(text).toContain("web sales is defined as");
});
