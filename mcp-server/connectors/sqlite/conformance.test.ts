import { dirname } from "node:path";
import Database from "better-sqlite3";
import { readLimits } from "@/core/contract/limits";
import { makeDatabase } from "@/test/temp-files";
import { describeConformance } from "../conformance/suite";
import { runWithConsistentReads } from "./connection-cache";
import { connect } from "./connector";

describeConformance({
  async createDatabase() {
    const path = makeDatabase("PRAGMA user_version = 1");
    const setup = { dataDir: dirname(path), allowWrites: false, limits: readLimits({}) };
    return {
      execute: async (sql) => void new Database(path).exec(`PRAGMA synchronous = OFF; ${sql}`).close(),
      withConnection: (use, signal = new AbortController().signal) =>
        runWithConsistentReads(async () => use(await connect({ path }, { ...setup, signal }))),
    };
  },
  binary: { type: "BLOB", literal: "x'00ff'" },
  unboundedQuery: "WITH RECURSIVE counter(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter) SELECT n FROM counter",
  hasKeys: true,
  hasDecimals: false,
  writeStatements: ["PRAGMA user_version = 2", "VACUUM", "ATTACH ':memory:' AS other"],
});
