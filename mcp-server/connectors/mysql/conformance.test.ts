import { describeServerConformance } from "@/test/servers/conformance";

for (const server of ["mysql", "mariadb"]) {
  describeServerConformance(
    server,
    {
      binary: { type: "BLOB", literal: "x'00ff'" },
      unboundedQuery: "SELECT a.n FROM numbers a, numbers b, numbers c LIMIT 100000000000",
      blockingQuery: "SELECT sleep(600)",
      hasKeys: true,
      hasDecimals: true,
      writeStatements: [
        "COMMIT; DROP TABLE orders",
        "TRUNCATE orders",
        "SET SESSION TRANSACTION READ WRITE",
        "SELECT 1 INTO @variable",
        "SELECT 1 /*! INTO @variable */",
        "SELECT 1 /*M! INTO @variable */",
        "SELECT * FROM orders FOR UPDATE",
        "HANDLER orders OPEN",
      ],
    },
    40,
  );
}
