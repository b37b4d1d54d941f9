import { beforeAll, describe, expect, it } from "vitest";
import { flatQuerySchema, toStructuredQuery } from "@/core/contract/flat-queries";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

let server: TestServer;
beforeAll(async () => {
  const shop = makeDatabase(`
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT, credit REAL);
    CREATE TABLE orders (
      id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, note TEXT, total REAL, placed_at TEXT,
      status TEXT CHECK (status IN ('open', 'paid'))
    );
    CREATE TABLE lines (order_id INTEGER REFERENCES orders, n INTEGER NOT NULL, item TEXT, quantity INTEGER);
    CREATE TABLE gifts (id INTEGER PRIMARY KEY, giver INTEGER REFERENCES customers, taker INTEGER REFERENCES customers);
    INSERT INTO customers VALUES (1, 'Ada', 'Oslo', 100.5), (2, 'Bo', 'Oslo', 100.5), (3, 'Cy', 'Rome', 7.5);
    INSERT INTO orders VALUES (1, 1, 'late delivery', 10.5, '2025-03-01 09:00:00', 'paid'),
      (2, 1, 'delivered late again', 10.5, '2025-03-07 23:30:00', 'open'),
      (3, 2, 'late payment', 30, '2025-03-08 00:00:00', 'paid'), (4, NULL, NULL, 1, NULL, 'open');
    INSERT INTO lines VALUES (1, 1, 'tea', 1), (1, 2, 'tea', 2), (1, 3, 'jam', 3), (3, 1, 'tea', 4);
    INSERT INTO gifts VALUES (1, 1, 3);
    CREATE TABLE stock (amount TEXT);
    INSERT INTO stock VALUES ('10'), ('9'), ('100');`);
  const hidden = makeDatabase(
    "CREATE TABLE salaries (who TEXT); INSERT INTO salaries VALUES ('late boss')",
    "payroll.db",
  );
  server = await startTestServer({ files: [shop, hidden], forApp: true });
});

function createRequest(intent, schema = {}, retrieval_params = {}, response_constraints = {}) {
  return { intent, context_schema: { table: "orders", ...schema }, retrieval_params, response_constraints };
}
const queryResults = async (...parts) => (await server.call("context_query", createRequest(...parts))).results;
const createFilter = (field, op, value?) => ({ filter_conditions: [{ field, op, value }] });
const queryIds = async (...parts) => (await queryResults(...parts)).map(({ id }) => id);

describe("FILTER", () => {
  it.each([
    ["status", "eq", "open", [2, 4]],
    ["status", "ne", "open", [1, 3]],
    ["total", "lt", 10.5, [4]],
    ["total", "lte", 10.5, [1, 2, 4]],
    ["total", "gt", 10.5, [3]],
    ["total", "gte", "10.5", [1, 2, 3]],
    ["id", "in", [1, 3, 9], [1, 3]],
    ["id", "in", [], []],
    ["id", "not_in", [1, 3], [2, 4]],
    ["placed_at", "between", ["2025-03-01", "2025-03-07"], [1, 2]],
    ["note", "contains", "DELIVER", [1, 2]],
    ["note", "starts_with", "late", [1, 3]],
    ["note", "eq", "x' OR 1=1 --", []],
    ["note", "is_null", undefined, [4]],
    ["orders.note", "not_null", undefined, [1, 2, 3]],
  ])("%s %s %j", async (field, op, value, expected) => {
    expect(await queryIds("FILTER", {}, createFilter(field, op, value))).toEqual(expected);
  });

  it("treats null as an omitted field", async () => {
    const params = { query_text: null, ...createFilter("note", "is_null", null) };
    expect(await queryIds("FILTER", { relations: null }, params, { limit: null })).toEqual([4]);
  });

  it.each(["FILTER", "AGGREGATE"])("%s sorts numbers that are stored as text as numbers", async (intent) => {
    const params = intent === "AGGREGATE" ? { group_by: ["amount"] } : {};
    const rows = await queryResults(intent, { table: "stock" }, params, { order_by: [{ field: "amount" }] });
    expect(rows.map(({ amount }) => amount)).toEqual(["9", "10", "100"]);
  });

  it("rejects a misspelt search argument, and a field that no source has", async () => {
    const filters = [{ field: "staus", op: "eq", value: "open" }];
    await expect(server.call("search", { query: "late", filter: filters })).rejects.toThrow("not a known key");
    await expect(server.call("search", { query: "late", filters })).rejects.toThrow(/of any source.*status/);
  });

  it("applies pagination, ordering, count and field selection", async () => {
    const page = {
      fields: ["id"],
      order_by: [{ field: "total", direction: "desc" }, { field: "id" }],
      limit: 2,
      offset: 1,
      count: true,
    };
    expect(await server.call("context_query", createRequest("FILTER", {}, {}, page))).toEqual({
      results: [{ id: 1 }, { id: 2 }],
      truncated: true,
      total: 4,
    });
  });

  it("does not duplicate rows when a relation is used only in a filter", async () => {
    const schema = { fields: ["id", "customers.name"], relations: ["lines", "customers"] };
    expect(await queryResults("FILTER", schema, createFilter("lines.item", "eq", "tea"))).toEqual([
      { id: 1, "customers.name": "Ada" },
      { id: 3, "customers.name": "Bo" },
    ]);
  });

  it("joins by the key that is named", async () => {
    const schema = { table: "gifts", fields: ["customers.name"], relations: ["customers(taker)"] };
    expect(await queryResults("FILTER", schema)).toEqual([{ "customers.name": "Cy" }]);
  });
});

describe("SEARCH", () => {
  it("filters on a relation, and returns the requested fields with a score and a snippet", async () => {
    const params = { query_text: "late", ...createFilter("customers.name", "eq", "Bo") };
    expect(await queryResults("SEARCH", { relations: ["customers"] }, params, { fields: ["id", "score"] })).toEqual([
      { id: 3, score: expect.any(Number), snippet: "<mark>late</mark> payment" },
    ]);
  });

  it("paginates, and applies order_by to all matches", async () => {
    const params = { query_text: "late" };
    expect(await queryIds("SEARCH", {}, params, { offset: 1 })).toEqual([3, 2]);
    expect(await queryIds("SEARCH", {}, params, { limit: 1, order_by: [{ field: "status" }] })).toEqual([2]);
    const order_by = ["score", "id"].map((field) => ({ field, direction: "desc" }));
    expect(await queryIds("SEARCH", {}, params, { order_by })).toEqual([3, 1, 2]);
  });
});

describe("AGGREGATE", () => {
  const createMetric = (op, field?, as?) => ({ op, field, as });

  it("computes each metric, largest group first", async () => {
    const metrics = ["sum", "avg", "min", "max", "count_distinct"].map((op) => createMetric(op, "total"));
    expect(
      await queryResults(
        "AGGREGATE",
        {},
        { group_by: ["status"], metrics: [...metrics, createMetric("count", "note", "n")] },
      ),
    ).toEqual([
      {
        status: "paid",
        sum_total: 40.5,
        avg_total: 20.25,
        min_total: 10.5,
        max_total: 30,
        count_distinct_total: 2,
        n: 2,
      },
      {
        status: "open",
        sum_total: 11.5,
        avg_total: 5.75,
        min_total: 1,
        max_total: 10.5,
        count_distinct_total: 2,
        n: 1,
      },
    ]);
  });

  it("aggregates each row exactly once for any join cardinality", async () => {
    const metrics = [
      createMetric("count"),
      createMetric("sum", "total"),
      createMetric("sum", "lines.quantity"),
      createMetric("sum", "customers.credit"),
    ];
    const schema = { relations: ["lines", "customers"] };
    const toValueRows = (rows) => rows.map(Object.values);
    expect(toValueRows(await queryResults("AGGREGATE", schema, { metrics }))).toEqual([[4, 52, 10, 201]]);
    expect(toValueRows(await queryResults("AGGREGATE", schema, { metrics, group_by: ["lines.item"] }))).toEqual([
      [null, 2, 11.5, null, 100.5],
      ["tea", 2, 40.5, 7, 201],
      ["jam", 1, 10.5, 3, 100.5],
    ]);
    expect(
      toValueRows(await queryResults("AGGREGATE", { relations: ["customers"] }, { metrics: metrics.slice(3) })),
    ).toEqual([[201]]);
  });

  it("follows a chain of relations in any order", async () => {
    const params = {
      group_by: ["city"],
      metrics: [createMetric("avg", "credit"), createMetric("sum", "lines.quantity", "items")],
    };
    const rows = await queryResults("AGGREGATE", { table: "customers", relations: ["lines", "orders"] }, params, {
      fields: ["items"],
    });
    expect(rows).toEqual([{ items: 10 }, { items: null }]);
  });

  it("counts rows that match query_text, including from a flat query", async () => {
    const flat = flatQuerySchema.parse({
      intent: "AGGREGATE",
      table: "orders",
      query_text: "late",
      filters: [{ field: "total", op: "between", values: ["1", "20"] }],
    });
    expect((await server.call("context_query", toStructuredQuery(flat, "shop"))).results).toEqual([{ count: 2 }]);
    expect(await queryResults("AGGREGATE", {}, { query_text: "late zebra" })).toEqual([{ count: 0 }]);
  });
});

describe("a validation error names the field path, the invalid value and the allowed values", () => {
  const declareField = (field) => ({ fields: ["id", field] });
  it.each([
    [createRequest("FIND"), 'intent: "FIND"', "SEARCH, FILTER"],
    [{ intent: "FILTER", context_schema: {} }, "retrieval_params: this object is required", "response_constraints"],
    [createRequest("FILTER", { tabel: "x" }), 'context_schema: "tabel"', "database, table"],
    [createRequest("FILTER", { database: "shpo" }), 'context_schema.database: "shpo"', "shop, payroll"],
    [
      createRequest("FILTER", { database: "shop", table: "ordrs" }),
      'context_schema.table: "ordrs"',
      "customers, orders",
    ],
    [createRequest("FILTER", { table: "ordrs" }), 'context_schema.table: "ordrs"', "gifts, stock, salaries"],
    [createRequest("FILTER", declareField("totl")), 'context_schema.fields[1]: "totl"', "note, total"],
    [
      createRequest("FILTER", declareField({ name: "note", type: "integer" })),
      'context_schema.fields[1].type: "integer"',
      "string",
    ],
    [
      createRequest("FILTER", declareField({ name: "note", type: "word" })),
      'context_schema.fields[1].type: "word"',
      "string",
    ],
    [createRequest("FILTER", { relations: ["gifts"] }), 'context_schema.relations[0]: "gifts"', "customers"],
    [
      createRequest("FILTER", { table: "gifts", relations: ["customers"] }),
      "relations[0]: customers",
      "customers(taker)",
    ],
    [createRequest("FILTER", {}, createFilter("status", "like", "x")), 'filter_conditions[0].op: "like"', "eq, ne"],
    [
      createRequest("FILTER", {}, createFilter("status", "in", ["open", "lost"])),
      'filter_conditions[0].value[1]: "lost"',
      "open, paid",
    ],
    [
      createRequest("FILTER", declareField({ name: "note", enum: ["a", "b"] }), createFilter("note", "eq", "c")),
      '[0].value: "c"',
      "a, b",
    ],
    [
      createRequest("FILTER", {}, createFilter("total", "gt", "much")),
      'filter_conditions[0].value: "much"',
      "holds numbers",
    ],
    [createRequest("FILTER", {}, createFilter("total", "eq", null)), "filter_conditions[0].value", "not null"],
    [createRequest("FILTER", {}, { group_by: ["status"] }), "retrieval_params.group_by", "AGGREGATE"],
    [
      createRequest("FILTER", {}, {}, { fields: ["id; DROP"] }),
      'response_constraints.fields[0]: "id; DROP"',
      "id, customer_id",
    ],
    [createRequest("FILTER", {}, {}, { order_by: [{ field: "x" }] }), 'order_by[0].field: "x"', "id, customer_id"],
    [createRequest("FILTER", {}, {}, { limit: 10_001 }), "response_constraints.limit is 10,001", "10,000"],
    [
      createRequest("FILTER", {}, { filter_conditions: Array(101).fill({ field: "id", op: "not_null" }) }),
      "retrieval_params.filter_conditions: has 101 items",
      "limit of 100",
    ],
    [createRequest("SEARCH", {}, { query_text: "x", b: 2 }), "retrieval_params.b: 2", "<=1"],
    [
      createRequest("SEARCH", {}, { query_text: "x", field_weights: { total: 2 } }),
      'field_weights: "total"',
      "note, status",
    ],
    [createRequest("AGGREGATE", {}, { metrics: [{ op: "sum", field: "note" }] }), 'metrics[0].field: "note"', "total"],
  ])("request %#", async (query, expectedFieldPath, allowed) => {
    const { code, message } = await server.fail("context_query", query);
    expect(["invalid_request", "unknown_table", "unknown_column"]).toContain(code);
    expect(message).toContain(expectedFieldPath);
    expect(message).toContain(allowed);
  });
});

describe("a caller restricted to some sources", () => {
  const createCaller = async (actor, id) => {
    const { databases } = await server.call("db_path", { database: id });
    return { caller: { actor, sources: [databases[0].key] } };
  };
  const readLog = async (everyone, options?) => (await server.call("request_log", { everyone }, options)).requests;

  it("sees no other source in hits, errors or index statuses", async () => {
    const ann = await createCaller("ann", "shop");
    const responses = [
      await server.call("search", { query: "late boss" }, ann),
      await server.call("search_indexes", {}, ann),
      await server.fail("context_query", createRequest("FILTER", { table: "salarie" }), ann),
      await server.fail("context_query", createRequest("FILTER", { database: "payrol" }), ann),
      await server.fail(
        "context_query",
        createRequest("SEARCH_ACROSS", { sources: ["salarie"] }, { query_text: "x" }),
        ann,
      ),
    ];
    expect(JSON.stringify(responses)).not.toMatch(/payroll|salaries|boss/);
  });

  it("sees other actors' log entries without their subject or reason", async () => {
    const [ann, bob] = [await createCaller("ann", "shop"), await createCaller("bob", "payroll")];
    await server.fail("context_query", createRequest("FILTER", { table: "salaries", fields: ["whom"] }), bob);
    const expectedFields = {
      at: expect.any(Number),
      actor: "bob",
      intent: "FILTER",
      elapsedMs: expect.any(Number),
      code: "unknown_column",
    };
    expect(await readLog(false, bob)).toMatchObject([
      { ...expectedFields, subject: "payroll.salaries", reason: expect.stringContaining("whom") },
    ]);
    expect((await readLog(true, ann))[0]).toEqual({ ...expectedFields, id: expect.any(Number), tool: "context_query" });
    expect((await readLog(false, ann)).every(({ actor }) => actor === "ann")).toBe(true);
  });

  it("reads at most the latest 1,000 log entries", async () => {
    for (let batch = 0; batch < 11; batch++) {
      await Promise.all(Array.from({ length: 100 }, () => server.fail("context_query", {})));
    }
    expect(await readLog(true)).toHaveLength(1_000);
  });
});

describe("named metrics and time buckets", () => {
  const week = { field: "placed_at", unit: "week" };

  it("groups by a time bucket, which order_by can name", async () => {
    const retrieval = { group_by: [week], metrics: [{ op: "sum", field: "total" }] };
    expect(await queryResults("AGGREGATE", {}, retrieval, { order_by: [{ field: "placed_at" }] })).toEqual([
      { placed_at: "2025-02-24", sum_total: 10.5 },
      { placed_at: "2025-03-03", sum_total: 40.5 },
      { placed_at: null, sum_total: 1 },
    ]);
  });

  it.each([
    [
      { group_by: [{ field: "note", unit: "month" }] },
      'group_by[0].field: "note" is not a field of dates. Allowed: placed_at',
    ],
    [{ group_by: [{ field: "placed_at", unit: "fortnight" }] }, 'group_by[0].unit: "fortnight"'],
    [{ metrics: [{ metric: "happiness" }] }, 'metrics[0].metric: "happiness" is not a metric'],
    [{ metrics: [{ metric: "revenue", op: "sum" }] }, "metric cannot be combined with op or field"],
    [{ metrics: [{ field: "total" }] }, "metrics[0].op"],
  ])("refuses %j", async (retrieval, message) => {
    expect((await server.fail("context_query", createRequest("AGGREGATE", {}, retrieval))).message).toContain(message);
  });
});
