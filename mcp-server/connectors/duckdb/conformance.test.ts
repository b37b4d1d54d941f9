import { connectToDuckdbFile, executeInDuckdb, makeDuckdbFile } from "@/test/duckdb-files";
import { describeConformance } from "../conformance/suite";

describeConformance({
  async createDatabase() {
    const path = await makeDuckdbFile("CHECKPOINT");
    return {
      execute: (sql) => executeInDuckdb(path, sql),
      async withConnection(use) {
        await using connection = await connectToDuckdbFile(path);
        return await use(connection);
      },
    };
  },
  binary: { type: "BLOB", literal: "unhex('00ff')" },
  unboundedQuery: "SELECT * FROM range(1000000000000)",
  hasKeys: true,
  hasDecimals: true,
  writeStatements: [
    "COPY orders TO 'orders.csv'",
    "ATTACH ':memory:' AS other",
    "SET threads = 1",
    "INSTALL httpfs",
    "CHECKPOINT",
    "EXPLAIN ANALYZE DELETE FROM orders",
    "WITH removed AS (DELETE FROM orders RETURNING id) SELECT * FROM removed",
    "SELECT * FROM query('SELECT 1')",
    "SELECT * FROM read_text('orders.csv')",
  ],
});
