import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { lowerSemanticQuery } from "@/core/semantic/lower-query";
import { compileQuery } from "@/core/sql/compile-query";
import { sqliteDialect } from "@/core/sql/dialects/sqlite";
import type { CompiledQuery } from "@/mcp-server/connectors/connection";
import { generateDataset } from "../semantic/dataset";
import { generateQuery as generateSemanticQuery } from "../semantic/generate-query";
import { listLoadStatements } from "../semantic/load-statements";
import { createTempDirectory, makeDatabase } from "../temp-files";
import { compareWithSqlite } from "./compare";
import { generateDatabase, generateQuery, Random } from "./generate";

vi.setConfig({ testTimeout: 300_000 });

test.each([1, 2])("generated queries give SQLite's rows, order, types and names, with the seed %i", async (seed) => {
  const directory = createTempDirectory();
  const [path, random] = [join(directory, "awkward.db"), new Random(seed)];
  generateDatabase(path, random);
  const { cachedCount, mismatches } = await compareWithSqlite(
    path,
    directory,
    Array.from({ length: 200 }, () => generateQuery(random)),
  );
  expect(mismatches).toEqual([]);
  expect(cachedCount).toBeGreaterThan(100);
});

test("a sum that overflows fails as in SQLite, even if its value is unused", async () => {
  const path = makeDatabase("CREATE TABLE t (big INTEGER); INSERT INTO t VALUES (9223372036854775807), (1)");
  const queries = [{ sql: "SELECT sum(big) FROM t HAVING count(*) < 1" }];
  expect(await compareWithSqlite(path, createTempDirectory(), queries)).toMatchObject({ cachedCount: 0 });
});

test("compiled semantic queries give SQLite's rows", async () => {
  const dataset = await generateDataset(1, "unixSeconds");
  const path = makeDatabase(listLoadStatements(dataset, sqliteDialect).join(";"));
  const queries: CompiledQuery[] = [];
  const addQuery = fc.property(fc.gen(), (generate) => {
    const { query } = lowerSemanticQuery(dataset.model, generateSemanticQuery(generate), dataset.calendar);
    queries.push({ sql: compileQuery(query, sqliteDialect) });
  });
  await fc.assert(addQuery, { seed: 1, numRuns: 100 });
  const { cachedCount, mismatches } = await compareWithSqlite(path, createTempDirectory(), queries);
  expect(mismatches).toEqual([]);
  expect(cachedCount).toBeGreaterThan(40);
});
