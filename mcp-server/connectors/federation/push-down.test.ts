import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readLimits } from "@/core/contract/limits";
import { connectToDuckdbFile, makeDuckdbFile } from "@/test/duckdb-files";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import type { Connection } from "../connection";
import { openConnection } from "../registry";

const literals = {
  n: ["-1", "0", "1", "2", "7", "9007199254740993"],
  x: ["-2.5", "0.1", "1", "2.5", "3"],
  s: ["''", "'a'", "'A'", "'ab'", "'B'", "'é'", "'it''s'"],
  d: ["'2020-01-01'", "'2020-06-30 10:00'", "'2021-01-01'"],
};
const columns = Object.keys(literals);
const rowArbitrary = fc.tuple(...Object.values(literals).map((values) => fc.constantFrom("NULL", ...values)));
const formatRows = async (seed: number, numRuns: number) =>
  (await fc.sample(rowArbitrary, { seed, numRuns })).map((row) => `(${row})`).join();
const rowsByMember = { a: await formatRows(1, 30), b: await formatRows(2, 6) };

const conditionArbitrary = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(fc.constantFrom("l", "r"), fc.constantFrom(...columns)).chain(([table, column]) => {
      const literal = fc.constantFrom(...literals[column], ...(column === "d" ? ["'2021'"] : []));
      const comparison = fc.tuple(fc.constantFrom("=", "<>", "<", "<=", ">", ">=", "IS NOT DISTINCT FROM"), literal);
      return fc
        .oneof(
          comparison.map((parts) => parts.join(" ")),
          comparison.map((parts) => parts.join(" ")),
          fc.array(literal, { minLength: 1, maxLength: 3 }).map((values) => `IN (${values})`),
          fc.constantFrom("IS NULL", "IS NOT NULL"),
        )
        .map((predicate) => `${table}.${column} ${predicate}`);
    }),
    fc
      .tuple(tie("condition"), fc.constantFrom("AND", "AND", "OR", "AND NOT"), tie("condition"))
      .map((parts) => `(${parts.join(" ")})`),
  ),
})).condition;

const queryArbitrary = fc
  .record({
    left: fc.constantFrom("a.t", "b.t", "(FROM a.t ORDER BY ALL LIMIT 9)"),
    right: fc.constantFrom("a.t", "b.t", "(SELECT v.* FROM a.t AS u LEFT JOIN b.t AS v ON u.n = v.n)"),
    kind: fc.constantFrom("INNER", "INNER", "LEFT", "RIGHT", "FULL"),
    key: fc.constantFrom(...columns),
    operator: fc.constantFrom("=", "=", "IS NOT DISTINCT FROM"),
    clause: fc.constantFrom("WHERE", "AND"),
    condition: conditionArbitrary,
  })
  .map(
    ({ left, right, kind, key, operator, clause, condition }) =>
      `SELECT l.s, r.n, count(*) FROM ${left} AS l ${kind} JOIN ${right} AS r
      ON (l.${key} ${operator} r.${key}) ${clause} (${condition}) GROUP BY ALL ORDER BY ALL`,
  );

async function selectRows(connection: Connection, sql: string) {
  return (await Array.fromAsync(connection.executeRead({ sql }))).flatMap(({ rows }) => rows);
}

test("a federation gives the rows that DuckDB gives on whole copies of the tables", { timeout: 120_000 }, async () => {
  const entries = Object.entries(rowsByMember);
  const copies = entries.map(
    ([id, rows]) => `CREATE SCHEMA ${id}; CREATE TABLE ${id}.t (n BIGINT, x DOUBLE, s VARCHAR, d VARCHAR);
      INSERT INTO ${id}.t VALUES ${rows};`,
  );
  await using reference = await connectToDuckdbFile(await makeDuckdbFile(copies.join("")));
  const members = entries.map(([id, rows]) => {
    const table = "CREATE TABLE t (n INTEGER, x NUMERIC, s TEXT COLLATE NOCASE, d DATE)";
    return { id, location: { engine: "sqlite", path: makeDatabase(`${table}; INSERT INTO t VALUES ${rows}`) } };
  });
  const { signal } = new AbortController();
  const options = { dataDir: createTempDirectory(), allowWrites: false, limits: readLimits({}), signal };
  await using federation = await openConnection({ engine: "federation", members }, options);
  await fc.assert(
    fc.property(queryArbitrary, async (sql) => {
      expect(await selectRows(federation, sql)).toEqual(await selectRows(reference, sql));
    }),
    { seed: 18, numRuns: 30, endOnFailure: true },
  );
});
