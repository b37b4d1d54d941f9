import { compileQuery } from "@/core/sql/compile-query";
import type { SelectQuery } from "@/core/sql/select-query";
import type { Connection, EngineValue, ReadOptions } from "../connection";
import type { ConformanceEngine, TestDatabase } from "./engine";

export const numberCount = 5_000;

export async function createFixture(engine: ConformanceEngine): Promise<TestDatabase> {
  const database = await engine.createDatabase();
  const ifKeys = (constraint: string): string => (engine.hasKeys ? constraint : "");
  const notNull = ifKeys(" NOT NULL");
  const numberRows = Array.from({ length: numberCount }, (_, index) => `(${index + 1})`);
  const statements = [
    `CREATE TABLE customers (id INTEGER${notNull}, name VARCHAR(50)${notNull}, city VARCHAR(50)${ifKeys(", PRIMARY KEY (id)")})`,
    "INSERT INTO customers VALUES (1, 'Ada', 'Oslo'), (2, 'Émile', NULL), (3, '王芳 🙂', '')",
    `CREATE TABLE orders (id INTEGER${notNull}, customer_id INTEGER, quantity INTEGER
      ${ifKeys(", PRIMARY KEY (id), FOREIGN KEY (customer_id) REFERENCES customers (id)")})`,
    "INSERT INTO orders VALUES (1, 1, 2), (2, 1, 4), (3, 2, 4), (4, 3, 10), (5, 3, NULL)",
    "CREATE VIEW customer_names AS SELECT id, name AS label FROM customers",
    `CREATE TABLE numbers (n INTEGER${notNull}${ifKeys(", PRIMARY KEY (n)")})`,
    `INSERT INTO numbers VALUES ${numberRows.join(", ")}`,
    `CREATE TABLE exact_values (big BIGINT, small BIGINT, fraction DOUBLE PRECISION, price DECIMAL(10, 2),
      wide DECIMAL(30, 10), due DATE, payload ${engine.binary.type})`,
    `INSERT INTO exact_values VALUES (9223372036854775807, -9007199254740991, 0.1, 19.99,
      12345678901234567890.0123456789, ${engine.hasDecimals ? "DATE " : ""}'2024-02-29', ${engine.binary.literal})`,
  ];
  for (const sql of statements) await database.execute(sql);
  return database;
}

export async function readAllRows(
  connection: Connection,
  query: string | SelectQuery,
  options?: ReadOptions,
): Promise<EngineValue[][]> {
  const sql = typeof query === "string" ? query : compileQuery(query, connection.dialect);
  const batches = await Array.fromAsync(connection.executeRead({ sql }, options));
  return batches.flatMap(({ rows }) => rows);
}
