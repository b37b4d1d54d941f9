import { describeServerConformance } from "@/test/servers/conformance";

describeServerConformance(
  "postgres",
  {
    binary: { type: "bytea", literal: String.raw`'\x00ff'` },
    unboundedQuery: "SELECT generate_series(1, 1e12::bigint)",
    blockingQuery: "SELECT pg_sleep(600)",
    hasKeys: true,
    hasDecimals: true,
    writeStatements: [
      "COMMIT; DROP TABLE orders",
      "WITH deleted AS (DELETE FROM orders RETURNING *) SELECT * FROM deleted",
      "SELECT * INTO copied FROM orders",
      "SELECT * FROM orders FOR UPDATE",
      "EXPLAIN ANALYZE DELETE FROM orders",
      "SET default_transaction_read_only = off",
      "DO $$ BEGIN DELETE FROM orders; END $$",
      "COPY orders TO STDOUT",
      "TRUNCATE orders",
    ],
  },
  40,
);
