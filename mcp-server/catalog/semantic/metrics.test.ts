import { beforeAll, expect, test } from "vitest";
import {
  createAggregate,
  createCount,
  createField,
  createMetric,
  type SemanticServer,
  startSemanticServer,
} from "@/test/semantic-server";

const sources = {
  "once.csv": `Name,Status,Currency,Total,Lineitem quantity,Lineitem name,Lineitem price
#1,paid,USD,50,2,Mug,10
#1,,,,1,Pan,30
#2,refunded,EUR,24,1,Hat,14
#2,,,,1,Mug,10
#3,paid,USD,10,1,Mug,10
#4,paid,USD,14,1,Hat,14`,
  "repeated.csv": `订单号,日期,运费,商品,数量,单价
A1,2026-03-01,8,杯子,1,10
A1,2026-03-01,8,帽子,1,20
A2,2026-03-02,5,杯子,1,10
A2,2026-03-02,5,锅,1,30
A3,2026-04-01,6,锅,1,30`,
  "plain.db": `
    CREATE TABLE duplicates(order_id, product, total); INSERT INTO duplicates VALUES (1, 'a', 5), (1, 'a', 5), (2, 'b', 6), (2, 'b', 6);
    CREATE TABLE instalments(invoice_id, paid_on, amount);
    INSERT INTO instalments VALUES (1, '2026-01-01', 50), (1, '2026-02-01', 50), (2, '2026-01-01', 70), (2, '2026-02-01', 70);
    CREATE TABLE sheet("Order", customer_no, total, unit_price); INSERT INTO sheet VALUES (1001, 7, 50, 1), (1002, 8, 24, 2);
    CREATE TABLE deals(stage); INSERT INTO deals VALUES ('Closed Won'), ('Closed Lost'), ('Closed Lost'), ('Closed Lost'), ('Proposal');
    CREATE TABLE terms(took_office); INSERT INTO terms VALUES (1994), (1998), (2006);
    CREATE TABLE accounts(name, balance, created_at); INSERT INTO accounts VALUES ('a', 5, '2026-01-01'), ('b', 7, '2026-01-02'), ('c', 1, '2026-01-03');
    CREATE TABLE levels(date, warehouse, stock);
    INSERT INTO levels VALUES ('2026-01-01', 'N', 5), ('2026-01-01', 'S', 7), ('2026-01-02', 'N', 4), ('2026-01-02', 'S', 9);
    CREATE TABLE charges(amount, currency); INSERT INTO charges VALUES (20, 'usd'), (5000, 'jpy'), (30, 'usd');
    CREATE TABLE products(name, quantity, price); INSERT INTO products VALUES ('a', 5, 2)`,
  "joined.db": `
    CREATE TABLE products(id INTEGER PRIMARY KEY, price REAL, cost REAL); INSERT INTO products VALUES (1, 10, 6), (2, 50, 20);
    CREATE TABLE orders(id INTEGER PRIMARY KEY, currency TEXT, total REAL); INSERT INTO orders VALUES (1, 'EUR', 0), (2, 'GBP', 0);
    CREATE TABLE order_items(order_id REFERENCES orders, product_id REFERENCES products, quantity INTEGER, discount REAL, tax_amount REAL);
    INSERT INTO order_items VALUES (1, 1, 2, NULL, 1), (1, 2, 1, 0.5, 2), (2, 1, 1, 0, 3), (2, 2, 2, 0, 4)`,
  "sales.csv": "date,product,qty,price,unit_cost,discount %\n2026-01-01,a,2,10,4,50\n2026-01-02,b,3,10,4,0\n",
  "orders.csv": "status,revenue\nShipped,10\nCancelled,5\n",
  "typed.csv": "Date,Amount,Transaction Type\n2026-03-03,25.5,debit\n2026-03-15,1200,credit\n2026-03-20,600,debit\n",
  "signed.csv": `Date,Description,Amount,Balance
2026-03-20,Rent,-600,674.5
2026-03-20,Salary,1200,1274.5
2026-03-03,Grocer,-25.5,74.5`,
  "split.csv": "日期,摘要,支出,收入\n2026-03-03,超市,25.5,\n2026-03-15,工资,,1200\n2026-03-20,房租,600,\n",
};

let server: SemanticServer;
beforeAll(async () => {
  server = await startSemanticServer(sources);
});

const getRows = async (...args: Parameters<SemanticServer["ask"]>) => (await server.ask(...args)).rows;

test("orders whose columns are filled once are counted once, and say so", async () => {
  const { rows, remarks } = await server.ask("once", createCount("once by Name"));
  expect([rows, remarks]).toEqual([[[4]], ["The rows of once with the same Name count as one order."]]);
  expect(await getRows("once", createMetric("refund rate"))).toEqual([[25]]);
});

test("every line gets its order's status and currency", async () => {
  expect(await getRows("once", createMetric("revenue"), { by: [createField("once", "Status")] })).toEqual([
    ["paid", "USD", 74],
    ["refunded", "EUR", 24],
  ]);
});

test("an amount that repeats on an order's lines counts once, and a constant quantity on every line", async () => {
  expect(await getRows("repeated", createAggregate("sum", "repeated", "运费"))).toEqual([[19]]);
  expect(await getRows("repeated", createAggregate("sum", "repeated", "数量"))).toEqual([[5]]);
  expect(await getRows("repeated", createMetric("revenue"))).toEqual([[100]]);
});

test("duplicate rows show no grain", async () => {
  expect(await server.getEntity("plain", "duplicates by order_id")).toBeUndefined();
});

test("years under another name do not add up", async () => {
  expect((await server.getField("plain", "terms", "took_office")).additivity).toBe("non-additive");
});

test("equal instalments of an invoice are not its lines, and each counts", async () => {
  expect(await server.getEntity("plain", "instalments by invoice_id")).toBeUndefined();
  expect(await getRows("plain", createAggregate("sum", "instalments", "amount"))).toEqual([[240]]);
});

test("numbers that name something are identifiers, and a price is not additive", async () => {
  const { fields } = await server.getEntity("plain", "sheet");
  expect(fields.map(({ role, additivity }) => additivity ?? role)).toEqual([
    "identifier",
    "identifier",
    "additive",
    "non-additive",
  ]);
});

test("the win rate is of the decided deals", async () => {
  expect(await getRows("plain", createMetric("win rate"))).toEqual([[25]]);
});

test("a running balance and a stock level have closing values", async () => {
  expect(await getRows("signed", createAggregate("closing", "signed", "Balance"))).toEqual([[674.5]]);
  expect(await getRows("plain", createAggregate("closing", "levels", "stock"))).toEqual([[13]]);
});

test("the balances of different accounts add up", async () => {
  expect((await server.getField("plain", "accounts", "balance")).additivity).toBe("additive");
});

test("amounts in several currencies are kept apart, with a warning", async () => {
  const { rows, warnings } = await server.ask("plain", createAggregate("sum", "charges", "amount"));
  expect([rows.sort(), warnings.length]).toEqual([
    [
      ["jpy", 5000],
      ["usd", 50],
    ],
    1,
  ]);
});

test("stock and its price are not revenue", async () => {
  const { metrics } = await server.getModel("plain");
  expect(JSON.stringify(metrics)).not.toContain("products");
});

test.each([
  ["revenue", 40],
  ["gross revenue", 50],
  ["cost", 20],
  ["profit", 20],
  ["margin", 50],
])("%s of a flat table of sales is %d", async (name, expected) => {
  expect(await getRows("sales", createMetric(name))).toEqual([[expected]]);
});

test("revenue takes its price from the product", async () => {
  const { rows, remarks } = await server.ask("joined", createMetric("revenue"));
  expect(rows).toEqual([[155]]);
  expect(remarks).toContain("Revenue is the sum of quantity × products.price × (1 − discount).");
});

test("revenue says that cancelled rows count, and does not define itself by its own name", async () => {
  const { rows, remarks } = await server.ask("orders", createMetric("revenue"));
  expect([rows, remarks]).toEqual([[[15]], ['Rows whose status is "Cancelled" count unless a filter excludes them.']]);
});

test("a line's amount has the currency of its order", async () => {
  const rows = await getRows("joined", createAggregate("sum", "order_items", "tax_amount"));
  expect(rows.sort()).toEqual([
    ["EUR", 3],
    ["GBP", 7],
  ]);
});

test.each(["typed", "signed", "split"])("the %s ledger has spending and income", async (database) => {
  const totals = await Promise.all(["spending", "income"].map((name) => server.ask(database, createMetric(name))));
  expect(totals.map(({ rows, warnings }) => [rows, warnings])).toEqual([
    [[[625.5]], []],
    [[[1200]], []],
  ]);
});

test("a total of unsigned debits and credits has a warning", async () => {
  expect((await server.ask("typed", createAggregate("sum", "typed", "Amount"))).warnings).toEqual([
    "Amount has no sign, so this mixes debits and credits. Transaction Type tells them apart.",
  ]);
});
