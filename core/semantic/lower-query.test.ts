import { describe, expect, test } from "vitest";
import { generateDataset } from "@/test/semantic/dataset";
import { createSqliteConnection, readAllRows } from "@/test/sqlite-connection";
import { compileQuery } from "../sql/compile-query";
import { sqliteDialect } from "../sql/dialects/sqlite";
import { lowerSemanticQuery } from "./lower-query";

const calendar = { today: "2025-02-12", timeZone: "America/New_York" };
const { model: salesModel } = await generateDataset(1, "unixMilliseconds");

const createField = (path) => ({ type: "field", entity: path.split(".")[0], name: path.split(".")[1] });
const createAggregate = (name, path, filter) => ({ type: "aggregate", name, args: [createField(path)], filter });
const createCount = (entity, filter) => ({ type: "aggregate", name: "count", args: [], entity, filter });
const createBucket = (unit, path) => ({ type: "timeBucket", unit, args: [createField(path)] });
const createEquality = (path, value) => ({ type: "in", values: [value], args: [createField(path)] });
const negatePredicate = (predicate) => ({ type: "not", operands: [predicate] });
const toOutputs = (outputs) => Object.entries(outputs).map(([name, expression]) => ({ name, expression }));
const createQuery = (dimensions, measures, rest) => {
  return { dimensions: toOutputs(dimensions), measures: toOutputs(measures), stages: [], ...rest };
};
const compileSql = (query, model = salesModel) =>
  compileQuery(lowerSemanticQuery(model, query, calendar).query, sqliteDialect);

describe("SQL", () => {
  test("a metric joins the tables of its formula and its dimensions", () => {
    const stages = [
      { type: "sort", keys: [{ name: "revenue", descending: true }] },
      { type: "limit", count: 3 },
    ];
    const query = createQuery(
      { status: createField("orders.status") },
      { revenue: { type: "metric", name: "revenue" } },
      { stages },
    );
    expect(compileSql(query)).toMatchInlineSnapshot(`
      "SELECT o.status, sum(i.quantity * p.price) AS revenue
      FROM items AS i
      LEFT JOIN orders AS o ON o.id = i.order_id
      LEFT JOIN products AS p ON p.id = i.product_id
      WHERE i.is_deleted NOT IN ('Y', 'yes') OR i.is_deleted IS NULL
      GROUP BY o.status
      ORDER BY revenue DESC
      LIMIT 3"
    `);
  });

  test("a count over a join to many rows counts distinct keys", () => {
    const query = createQuery({ method: createField("payments.method") }, { orders: createCount("orders") });
    expect(compileSql(query)).toMatchInlineSnapshot(`
      "SELECT p.method, count(DISTINCT o.id) AS orders
      FROM orders AS o
      LEFT JOIN payments AS p ON p.order_id = o.id
      GROUP BY p.method"
    `);
  });

  test("a sum over a join to many rows reads each row once in a group", () => {
    const query = createQuery(
      { method: createField("payments.method") },
      { total: createAggregate("sum", "orders.amount") },
    );
    expect(compileSql(query)).toMatchInlineSnapshot(`
      "SELECT method, sum(amount) AS total
      FROM (
        SELECT DISTINCT p.method, o.id, o.amount
        FROM orders AS o
        LEFT JOIN payments AS p ON p.order_id = o.id
      ) AS grain_rows
      GROUP BY method"
    `);
  });

  test("a filter on the many side is a subquery", () => {
    const filter = negatePredicate(createEquality("payments.method", "cash"));
    expect(compileSql(createQuery({}, { orders: createCount("orders") }, { filter }))).toMatchInlineSnapshot(`
      "SELECT count(*) AS orders
      FROM orders
      WHERE id NOT IN (
        SELECT order_id
        FROM payments
        WHERE method = 'cash'
          AND order_id IS NOT NULL
      )"
    `);
  });

  test("two grains are aggregated separately", () => {
    const measures = { total: createAggregate("sum", "orders.amount"), payments: createCount("payments") };
    expect(compileSql(createQuery({ status: createField("orders.status") }, measures))).toMatchInlineSnapshot(`
      "SELECT status, max(sum_amount) AS total, coalesce(max(count_payments), 0) AS payments
      FROM (
        SELECT status, sum(amount) AS sum_amount, NULL AS count_payments
        FROM orders
        GROUP BY status
        UNION ALL
        SELECT o.status, NULL AS sum_amount, count(*) AS count_payments
        FROM payments AS p
        LEFT JOIN orders AS o ON o.id = p.order_id
        GROUP BY o.status
      ) AS grains
      GROUP BY status"
    `);
  });

  test("a period is compared in the stored encoding, and cut in the user's time zone", () => {
    const period = { type: "calendar", unit: "month", offset: -1 };
    const filter = { type: "inPeriod", period, args: [createField("payments.paid_at")] };
    const query = createQuery(
      { week: createBucket("week", "payments.paid_at") },
      { payments: createCount("payments") },
      { filter },
    );
    expect(compileSql(query)).toMatchInlineSnapshot(`
      "SELECT date(at_time_zone(datetime(paid_at / 1000.0, 'unixepoch'), 'America/New_York'), '-6 days', 'weekday 1') AS week,
        count(*) AS payments
      FROM payments
      WHERE paid_at >= 1735707600000
        AND paid_at < 1738386000000
      GROUP BY 1"
    `);
  });

  test("a change reads the earlier period by its index", () => {
    const stages = [
      { type: "change", name: "growth", measure: "orders", time: "month", periodCount: 1, form: "percent" },
    ];
    const query = createQuery(
      { month: createBucket("month", "orders.ordered_at") },
      { orders: createCount("orders") },
      { stages },
    );
    expect(compileSql(query)).toMatchInlineSnapshot(`
      "WITH step_1 AS (
        SELECT substr(ordered_at, 1, 7) AS month, count(*) AS orders
        FROM orders
        GROUP BY substr(ordered_at, 1, 7)
      ), step_2 AS (
        SELECT month, orders,
          CASE WHEN month IS NOT NULL THEN max(orders) OVER (ORDER BY CAST(substr(month, 1, 4) AS INTEGER) * 12 + CAST(substr(month, 6, 2) AS INTEGER) RANGE BETWEEN 1 PRECEDING AND 1 PRECEDING) END AS growth_base
        FROM step_1
      )
      SELECT month, orders, 100.0 * (orders - growth_base) / abs(growth_base) AS growth
      FROM step_2"
    `);
  });

  test("a flat table's repeated columns are read without grouping it", () => {
    const filter = createEquality("invoices.channel", "web");
    const query = createQuery(
      { sku: createField("invoice_lines.sku") },
      { invoices: createCount("invoices") },
      { filter },
    );
    expect(compileSql(query)).toMatchInlineSnapshot(`
      "SELECT il.sku, count(DISTINCT il.invoice_id) AS invoices
      FROM invoice_lines AS il
      WHERE il.channel = 'web'
      GROUP BY il.sku"
    `);
  });

  test("a flat table's order-level amount is added once for each order", () => {
    const query = createQuery(
      { city: createField("invoices.city") },
      { shipping: createAggregate("sum", "invoices.shipping") },
    );
    expect(compileSql(query)).toMatchInlineSnapshot(`
      "SELECT city, sum(shipping) AS shipping
      FROM (
        SELECT invoice_id, max(city) AS city, max(shipping) AS shipping
        FROM invoice_lines
        WHERE invoice_id IS NOT NULL
        GROUP BY invoice_id
      ) AS invoices
      GROUP BY city"
    `);
  });
});

test("a list's field is missing for the rows whose list is empty", async () => {
  const connection = await createSqliteConnection(`CREATE TABLE products(id, tag_list);
    INSERT INTO products VALUES (1, 'eco;new'), (2, ''), (3, NULL)`);
  const isMissing = { type: "isMissing", args: [createField("tags.tag")] };
  const listIds = (filter) =>
    readAllRows(connection, compileSql(createQuery({ id: createField("products.id") }, {}, { filter })));
  expect([await listIds(isMissing), await listIds(negatePredicate(isMissing))]).toEqual([[[2], [3]], [[1]]]);
});

describe("rows", async () => {
  const connection = await createSqliteConnection(`
    CREATE TABLE sales(id INTEGER PRIMARY KEY, amount, currency, sold_on, shipped_on, details, is_deleted);
    INSERT INTO sales VALUES
      (1, 10, 'USD', '2025-01-01', '2025-01-04', '{"color": "red"}', 0),
      (2, 30, 'USD', '2025-01-02', NULL, '{"color": "blue"}', 0),
      (3, 500, 'JPY', '2025-01-03', '2025-01-04', 'not JSON', 0),
      (4, 'TBD', 'USD', '2025-01-04', NULL, NULL, 0),
      (5, 7, 'USD', '2025-01-05', NULL, NULL, 1)`);
  const time = { valueType: "time", encoding: { type: "time", formats: ["iso"] } };
  const sales = {
    name: "sales",
    source: { type: "table", table: { name: "sales" } },
    key: ["id"],
    fields: [
      ...["id", "currency", "is_deleted"].map((name) => ({ name })),
      { name: "amount", encoding: { type: "number" }, unit: { type: "currency", field: "currency" } },
      { name: "sold_on", ...time },
      { name: "shipped_on", ...time },
      { name: "color", column: "details", jsonPath: ["color"] },
    ],
    defaultFilter: {
      predicate: createEquality("sales.is_deleted", 0),
      assumption: { message: "Deleted sales are left out." },
    },
  };
  const model = {
    entities: [sales],
    joins: [],
    metrics: [{ name: "loop", expression: { type: "metric", name: "loop" } }],
  };
  const runQuery = (query) => readAllRows(connection, compileSql(query, model));
  const listIds = async (filter) =>
    (await runQuery(createQuery({ id: createField("sales.id") }, {}, { filter }))).flat();

  test("each currency has its own top rows", async () => {
    const stages = [
      { type: "sort", keys: [{ name: "total", descending: true }] },
      { type: "limit", count: 1 },
    ];
    const query = createQuery(
      { id: createField("sales.id") },
      { total: createAggregate("sum", "sales.amount") },
      { stages },
    );
    expect(await runQuery(query)).toEqual([
      [3, "JPY", 500],
      [2, "USD", 30],
    ]);
  });

  test("a list that is ranked by an amount has top rows for each currency", async () => {
    const stages = [
      { type: "sort", keys: [{ name: "amount", descending: true }] },
      { type: "limit", count: 1 },
    ];
    const query = createQuery({ id: createField("sales.id"), amount: createField("sales.amount") }, {}, { stages });
    expect(await runQuery(query)).toEqual([
      [3, 500, "JPY"],
      [2, 30, "USD"],
    ]);
  });

  test("amounts in different currencies are kept apart, with a warning", async () => {
    const query = createQuery({}, { total: createAggregate("sum", "sales.amount") });
    expect(await runQuery(query)).toEqual([
      ["JPY", 500],
      ["USD", 40],
    ]);
    expect(lowerSemanticQuery(model, query, calendar).assumptions).toContainEqual(
      expect.objectContaining({ field: "amount", isWarning: true }),
    );
  });

  test("a default filter does not apply to a query that groups by its field", async () => {
    const query = createQuery({ is_deleted: createField("sales.is_deleted") }, { sales: createCount("sales") });
    expect(await runQuery(query)).toEqual([
      [0, 4],
      [1, 1],
    ]);
  });

  test("negating a test for stored text among numbers excludes that text", async () => {
    expect(await listIds(negatePredicate(createEquality("sales.amount", "TBD")))).toEqual([1, 2, 3]);
  });

  test("a JSON field is NULL where the text is not JSON", async () => {
    expect(await listIds({ type: "isMissing", args: [createField("sales.color")] })).toEqual([3, 4]);
  });

  test("a date difference is in days", async () => {
    const args = [{ type: "dateDifference", args: [createField("sales.shipped_on"), createField("sales.sold_on")] }];
    expect(await runQuery(createQuery({}, { days: { type: "aggregate", name: "avg", args } }))).toEqual([[2]]);
  });

  test("a comparison can read the value of a subquery", async () => {
    const query = createQuery({}, { mean: createAggregate("avg", "sales.id") });
    expect(
      await listIds({ type: "compare", operator: ">", args: [createField("sales.id"), { type: "subquery", query }] }),
    ).toEqual([3, 4]);
  });

  test("a NULL in a subquery does not empty its negation", async () => {
    const query = createQuery({ shipped_on: createField("sales.shipped_on") }, {});
    expect(await listIds(negatePredicate({ type: "inQuery", query, args: [createField("sales.sold_on")] }))).toEqual([
      1, 2, 3,
    ]);
  });

  test.each([
    [{ type: "metric", name: "loop" }, "The metric loop refers to itself: loop → loop."],
    [createAggregate("sum", "sales.price"), "sales has no column named price."],
    [createField("sales.id"), "A measure needs an aggregate or a metric."],
  ])("the measure %j is refused", (measure, message) => {
    expect(() => compileSql(createQuery({}, { measure }), model)).toThrow(message);
  });
});
