import { describeServerConformance } from "@/test/servers/conformance";

describeServerConformance(
  "trino",
  {
    binary: { type: "varbinary", literal: "X'00ff'" },
    unboundedQuery: "SELECT * FROM TABLE(sequence(start => 1, stop => 1000000000))",
    blockingQuery: "SELECT sum(a.n * b.n % c.n) FROM numbers a, numbers b, numbers c",
    addColumnStatement: "CREATE TABLE added (id INTEGER)",
    hasKeys: false,
    hasDecimals: true,
    writeStatements: [
      "EXPLAIN ANALYZE CREATE TABLE created AS SELECT 1 AS a",
      "EXECUTE IMMEDIATE 'DROP TABLE orders'",
      "CALL system.runtime.kill_query(query_id => 'unknown')",
      "SET SESSION query_max_run_time = '1s'",
      "SELECT * FROM TABLE(memory.system.query(query => 'DELETE FROM orders'))",
    ],
  },
  2,
);
