import { beforeAll, describe, expect, test } from "vitest";
import { limitDefinitions } from "@/core/contract/limits";
import type { Lineage } from "@/core/contract/lineage";
import type { Connection, DatabaseVersion, EngineValue, ReadOptions, RowSample, TableSchema } from "../connection";
import { describeDialect } from "./dialect-suite";
import type { ConformanceEngine, TestDatabase } from "./engine";
import { createFixture, numberCount, readAllRows } from "./fixture";

const commonWriteStatements = [
  "INSERT INTO orders VALUES (9, 1, 1)",
  "UPDATE orders SET quantity = 0",
  "/* SELECT */ DELETE FROM orders",
  "WITH doomed AS (SELECT 1 AS id) DELETE FROM orders WHERE id IN (SELECT id FROM doomed)",
  "SELECT 1; DELETE FROM orders",
  "DROP TABLE orders",
  "CREATE TABLE created AS SELECT 1 AS a",
];

async function getTable(connection: Connection, name: string): Promise<TableSchema> {
  const table = (await connection.listTables()).find((candidate) => candidate.name === name);
  if (!table) throw new Error(`listTables() has no table named ${name}.`);
  return table;
}

/** Declares the tests that every connector must pass. Call it from the connector's own test file. */
export function describeConformance(engine: ConformanceEngine): void {
  let database: TestDatabase;
  beforeAll(async () => {
    database = await createFixture(engine);
  });
  const readRows = (sql: string, options?: ReadOptions): Promise<EngineValue[][]> =>
    database.withConnection((connection) => readAllRows(connection, sql, options));
  const readTable = (name: string): Promise<TableSchema> =>
    database.withConnection((connection) => getTable(connection, name));

  describe("schema", () => {
    test("listTables and listTableNames give the same tables and views", async () => {
      const expected = ["customer_names", "customers", "exact_values", "numbers", "orders"];
      const lists = await database.withConnection(async (connection) => [
        await connection.listTables(),
        await connection.listTableNames(),
      ]);
      for (const list of lists) expect(list.map(({ name }) => name).sort()).toEqual(expected);
    });

    test("a table has its columns in order", async () => {
      expect(await readTable("customers")).toMatchObject({
        id: { name: "customers" },
        kind: "table",
        isComputed: false,
        columns: [
          { name: "id", type: expect.stringMatching(/int/i) },
          { name: "name", type: expect.stringMatching(/char/i), notNull: engine.hasKeys },
          { name: "city", notNull: false },
        ],
      });
    });

    test.runIf(engine.hasKeys)("a table has its keys", async () => {
      const from = { table: "orders", columns: ["customer_id"] };
      const foreignKeys = [{ from, to: { table: "customers", columns: ["id"] }, inferred: false }];
      expect(await readTable("orders")).toMatchObject({ primaryKey: ["id"], foreignKeys });
    });

    test("a view's column names the column that it depends on", async () => {
      const dependsOn = expect.arrayContaining([{ table: "customers", column: "name" }]);
      const columns = [{ name: "id" }, { name: "label", dependsOn }];
      expect(await readTable("customer_names")).toMatchObject({ kind: "view", isComputed: true, columns });
    });
  });

  describe("sampling", () => {
    const sampleRows = (table: string, columns: string[], rowCount: number): Promise<RowSample> =>
      database.withConnection(async (connection) =>
        connection.sampleRows(await getTable(connection, table), columns, rowCount),
      );

    test("a small table is sampled whole, with the requested columns", async () => {
      const { rows, ...sample } = await sampleRows("customers", ["city", "id"], 100);
      expect(sample).toMatchObject({
        rowCount: 3,
        isCountEstimated: false,
        columns: [{ name: "city" }, { name: "id" }],
      });
      expect(new Set(rows)).toEqual(
        new Set([
          ["Oslo", 1],
          [null, 2],
          ["", 3],
        ]),
      );
    });

    test("a large table gives about the requested number of distinct rows", async () => {
      const { rows, rowCount } = await sampleRows("numbers", ["n"], 200);
      expect(new Set(rows.flat()).size).toBe(rows.length);
      expect(rows.length).toBeGreaterThanOrEqual(100);
      expect(rows.length).toBeLessThanOrEqual(400);
      expect(rowCount).not.toBe(rows.length);
    });
  });

  describe("values", () => {
    test("integers, fractions and dates are exact", async () => {
      expect(await readRows("SELECT big, small, fraction, price, due FROM exact_values")).toEqual([
        [9223372036854775807n, -9007199254740991, 0.1, 19.99, "2024-02-29"],
      ]);
    });

    test.runIf(engine.hasDecimals)("a decimal that a double cannot hold is a string", async () => {
      expect(await readRows("SELECT wide FROM exact_values")).toEqual([["12345678901234567890.0123456789"]]);
    });

    test("a binary value is its bytes", async () => {
      const [payload] = (await readRows("SELECT payload FROM exact_values")).flat();
      expect(payload instanceof Uint8Array && [...payload]).toEqual([0, 255]);
    });

    test("NULL, empty text and Unicode text are distinct and unchanged", async () => {
      const rows = await readRows("SELECT name, city FROM customers ORDER BY id");
      expect(rows).toEqual([
        ["Ada", "Oslo"],
        ["Émile", null],
        ["王芳 🙂", ""],
      ]);
    });

    test("an empty result has its columns, duplicate names included", async () => {
      const sql = "SELECT id, quantity AS id FROM orders WHERE customer_id < 0";
      const batches = await database.withConnection((connection) => Array.fromAsync(connection.executeRead({ sql })));
      expect(batches.at(-1)).toMatchObject({ columns: [{ name: "id" }, { name: "id" }], rows: [] });
    });
  });

  describe("row caps and cancellation", () => {
    test("without maxRows, every row arrives in order", async () => {
      const expected = Array.from({ length: numberCount }, (_, index) => index + 1);
      expect((await readRows("SELECT n FROM numbers ORDER BY n")).flat()).toEqual(expected);
    });

    test("maxRows ends an unbounded query", async () => {
      expect(await readRows(engine.unboundedQuery, { maxRows: 2_500 })).toHaveLength(2_500);
    });

    test("a connection is usable after its reader stops early", async () => {
      const rows = await database.withConnection(async (connection) => {
        for await (const batch of connection.executeRead({ sql: engine.unboundedQuery }))
          if (batch.rows.length > 0) break;
        return readAllRows(connection, "SELECT count(*) FROM orders");
      });
      expect(rows).toEqual([[5]]);
    });

    test("the read's signal cancels it between batches", async () => {
      const controller = new AbortController();
      const reading = database.withConnection(async (connection) => {
        for await (const _ of connection.executeRead({ sql: engine.unboundedQuery }, controller)) controller.abort();
      });
      await expect(reading).rejects.toMatchObject({ code: "cancelled" });
    });

    test.runIf(engine.blockingQuery)("the job's signal cancels a query that has returned no row", async () => {
      const controller = new AbortController();
      const reading = database.withConnection((connection) => {
        setImmediate(() => controller.abort());
        return readAllRows(connection, engine.blockingQuery ?? "");
      }, controller.signal);
      await expect(reading).rejects.toMatchObject({ code: "cancelled" });
      expect(await readRows("SELECT count(*) FROM orders")).toEqual([[5]]);
    });
  });

  describe("errors", () => {
    test.each([...commonWriteStatements, ...engine.writeStatements])("%s is refused", async (sql) => {
      await expect(readRows(sql)).rejects.toMatchObject({ code: "not_read_only" });
      expect(await readRows("SELECT count(*), sum(quantity) FROM orders")).toEqual([[5, 20]]);
    });

    test("the limit on SQL text applies to a caller's statement, and not to a generated one", async () => {
      const sql = `SELECT count(*) FROM orders /* ${"x".repeat(limitDefinitions.sqlBytes.value)} */`;
      await expect(readRows(sql)).rejects.toMatchObject({ code: "too_large" });
      expect(await readRows(sql, { isGenerated: true })).toEqual([[5]]);
    });

    test.each([
      ["SELECT * FROM ordrs", "unknown_table"],
      ["SELECT quantty FROM orders", "unknown_column"],
      ["SELECT FROM WHERE", "sql_error"],
    ])("%s fails with %s", async (sql, code) => {
      await expect(readRows(sql)).rejects.toMatchObject({ code });
    });
  });

  describe("lineage and plans", () => {
    const traceLineage = (sql: string): Promise<Lineage> =>
      database.withConnection((connection) => connection.traceLineage({ sql }));
    const customerName = { table: "customers", column: "name" };

    test.each([
      "SELECT id FROM customers WHERE name LIKE 'A%'",
      "SELECT * FROM customers",
      "SELECT upper(label) FROM customer_names",
      "WITH renamed AS (SELECT name AS x FROM customers) SELECT x FROM renamed",
    ])("%s reads customers.name", async (sql) => {
      expect((await traceLineage(sql)).reads).toContainEqual(customerName);
    });

    test("only an unchanged column has an origin", async () => {
      const { outputs } = await traceLineage("SELECT name AS copied, upper(name) AS computed FROM customers");
      expect(outputs).toEqual([{ name: "copied", origin: customerName }, { name: "computed" }]);
    });

    test("a union's column has no origin", async () => {
      const { outputs } = await traceLineage("SELECT city FROM customers UNION ALL SELECT name FROM customers");
      expect(outputs).toEqual([{ name: "city" }]);
    });

    test("a plan names the table that is scanned", async () => {
      const sql = "SELECT * FROM orders WHERE quantity = 4";
      const { plan, full_scans } = await database.withConnection((connection) => connection.explainQuery({ sql }));
      expect(plan).not.toEqual([]);
      expect(full_scans).toEqual(["orders"]);
    });
  });

  describe("versions", () => {
    const getVersion = (): Promise<DatabaseVersion> => database.withConnection((connection) => connection.getVersion());

    test("the schema version is stable while nothing changes", async () => {
      const readTwice = async (): Promise<string[]> => [(await getVersion()).schema, (await getVersion()).schema];
      // A file's version is unique for as long as its timestamp could hide another write.
      await expect.poll(async () => new Set(await readTwice()).size, { timeout: 10_000 }).toBe(1);
    });

    test("the schema version changes with a new column", async () => {
      const previous = await getVersion();
      await database.execute(engine.addColumnStatement ?? "ALTER TABLE exact_values ADD COLUMN added INTEGER");
      expect((await getVersion()).schema).not.toBe(previous.schema);
    });

    test("the data version, if there is one, changes with a new row", async () => {
      const previous = await getVersion();
      await database.execute("INSERT INTO numbers VALUES (0)");
      const { data } = await getVersion();
      expect(data === undefined || data !== previous.data).toBe(true);
    });
  });

  describeDialect(() => database);
}
