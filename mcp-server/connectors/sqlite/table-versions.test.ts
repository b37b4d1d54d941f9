import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readTableVersions } from "./table-versions";

const tables = ["plain", "keyed"];
const write = fc.record({
  table: fc.constantFrom(...tables),
  id: fc.integer({ min: 1, max: 200 }),
  // The longer values end in an overflow page.
  length: fc.constantFrom(0, 100, 470, 3_000),
});

test("a write changes the version of its table only", async () => {
  const property = fc.property(fc.array(write, { maxLength: 100, size: "max" }), (writes) => {
    const database = new Database(":memory:").exec(`PRAGMA page_size = 512;
      CREATE TABLE plain(id INTEGER PRIMARY KEY, text); CREATE TABLE keyed(id PRIMARY KEY, text) WITHOUT ROWID`);
    const listChangedTables = (sql: string) => {
      const before = new Map(readTableVersions(database)?.tables);
      database.exec(sql);
      const after = new Map(readTableVersions(database)?.tables);
      return tables.filter((table) => before.get(table) !== after.get(table));
    };
    for (const { table, id, length } of writes) {
      const text = "x".repeat(length);
      expect(listChangedTables(`REPLACE INTO ${table} VALUES (${id}, '${text}a')`)).toEqual([table]);
      expect(listChangedTables(`UPDATE ${table} SET text = '${text}b' WHERE id = ${id}`)).toEqual([table]);
    }
    database.close();
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
});

test("the schema version ignores rows, and changes with a definition", () => {
  const database = new Database(":memory:").exec("CREATE TABLE pets(name)");
  const getSchemaVersion = (sql: string) => readTableVersions(database.exec(sql))?.schema;
  const initial = getSchemaVersion("");
  expect(getSchemaVersion("INSERT INTO pets VALUES ('Rex')")).toBe(initial);
  expect(getSchemaVersion("CREATE INDEX by_name ON pets(name)")).not.toBe(initial);
});
