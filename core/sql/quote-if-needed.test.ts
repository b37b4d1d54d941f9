import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { quoteIdentifier } from "./quote";
import { quoteIdentifierIfNeeded } from "./quote-if-needed";

const keywords =
  `abort action after analyze asc attach before begin by cascade cast column conflict cross current current_date database
  desc detach do each end exclude explain fail filter first following for from full generated glob group groups if ignore
  index indexed instead key last left like match materialized no nothing null nulls of offset order others over partition
  plan pragma preceding query raise range recursive reindex release rename replace returning rollback row rows savepoint
  temp ties trigger true unbounded vacuum view virtual window with without`.split(/\s+/);

test("quoteIdentifierIfNeeded output resolves to the table or column of that name", async () => {
  const db = new Database(":memory:");
  const expectRoundTrip = (name: string) => {
    const [quoted, identifier] = [quoteIdentifier(name), quoteIdentifierIfNeeded(name)];
    db.exec(`CREATE TABLE ${quoted}(${quoted}); INSERT INTO ${quoted} VALUES (42)`);
    const sql = `SELECT ${identifier} FROM ${identifier} WHERE ${identifier} > 1 ORDER BY ${identifier}`;
    expect(db.prepare(sql).pluck().get(), sql).toBe(42);
    db.exec(`DROP TABLE ${quoted}`);
  };
  keywords.forEach(expectRoundTrip);
  await fc.assert(fc.property(fc.oneof(fc.string(), fc.string({ unit: "grapheme" })), expectRoundTrip), { seed: 1 });
  expect(quoteIdentifierIfNeeded("UnitPrice")).toBe("UnitPrice");
});
