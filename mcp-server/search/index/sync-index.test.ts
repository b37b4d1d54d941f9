import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { readLimits } from "@/core/contract/limits";
import { findUniqueKey } from "../../connectors/sqlite/unique-key";
import { computeClauseWeights } from "../rank/bm25";
import { Ranker } from "../rank/ranker";
import { parseSearchQuery } from "../text/parse-query";
import { readPackedChunks } from "./common-terms";
import { readBuiltIndexState } from "./format";
import { IndexReader } from "./index-reader";
import { createSqliteScan } from "./sqlite-scan";
import { syncIndex } from "./sync-index";

const table = { name: "notes", fields: ["title", "body"], columns: ["id", "title", "body"] };
const tableKinds = ["", "WITHOUT ROWID"];
const buildInsertSql = (rowCount) => `
  WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ${rowCount})
  INSERT INTO notes SELECT i + (SELECT coalesce(max(id), 0) FROM notes), iif(i % 3, 'red', NULL),
    'kite kite kite kite ' || iif(i % 7, 'fly', 'red kite') FROM n`;

/** Four pages, in which "kite" is common enough to be packed. */
const createSource = (tableKind) =>
  new Database(":memory:").exec(`
    CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT, body) ${tableKind}; ${buildInsertSql(2_000)}`);

/** Returns the index, and the number of key ranges whose rows were fetched. */
async function updateIndex(source, index = new Database(":memory:")) {
  const scan = createSqliteScan(source, table, findUniqueKey(source, table.name), readLimits({}));
  const readPages = vi.spyOn(scan, "readPages");
  index.exec("BEGIN");
  await syncIndex(index, { scan, table, sourceVersion: { signature: "", scannedAt: 0 }, onProgress() {} });
  return { index: index.exec("COMMIT"), rescanCount: readPages.mock.calls.length };
}

function rankAllRows(index) {
  const reader = new IndexReader(index, readBuiltIndexState(index), table.fields.length);
  const [query, tuning] = [parseSearchQuery("red kite fly 加载 7", "any"), { k1: 1.2, b: 0.75 }];
  const clauses = computeClauseWeights([reader], query, tuning);
  const hits = new Ranker({ reader, weights: [2, 1] }, query, clauses, tuning).getTopHits(Infinity);
  return reader.getKeys(hits.map(({ doc }) => doc)).map((key, rank) => `${key} ${hits[rank].score}`);
}

it.each(tableKinds)("ranks like a new index after any inserts, updates and deletes in a table %s", (tableKind) => {
  const id = fc.oneof(fc.bigInt(-5n, 2_100n), fc.constantFrom(500n, 501n, 1_000n, 1_001n, 2_000n));
  const words = fc.array(fc.constantFrom("red", "kites", "fly", "加载慢")).map((list) => list.join(" "));
  const value = fc.oneof(words, fc.constantFrom(null, 7n, 7.5));
  const edit = fc.oneof(
    fc.tuple(fc.constant("REPLACE INTO notes VALUES (?, ?, ?)"), id, value, value),
    fc.tuple(fc.constant("UPDATE notes SET body = ? WHERE id - ? BETWEEN 0 AND 40"), value, id),
    fc.tuple(fc.constant("UPDATE OR REPLACE notes SET id = ? WHERE id = ?"), id, id),
    fc.tuple(fc.constant("UPDATE notes SET title = body, body = title WHERE id = ?"), id),
    fc.tuple(fc.constant("UPDATE notes SET body = CAST(body AS BLOB) WHERE id = ?"), id),
    fc.tuple(fc.constant("DELETE FROM notes WHERE id - ? BETWEEN 0 AND ?"), id, fc.constantFrom(0, 1_100)),
    fc.tuple(fc.constantFrom(buildInsertSql(2), buildInsertSql(600))),
  );
  const rounds = fc.array(fc.array(edit, { maxLength: 3 }), { minLength: 3, maxLength: 5 });
  const property = fc.property(rounds, async (editRounds) => {
    const source = createSource(tableKind);
    const { index } = await updateIndex(source);
    expect(readPackedChunks(index, "kite")).toHaveLength(1);
    for (const edits of editRounds) {
      for (const [sql, ...params] of edits) source.prepare(sql).run(params);
      await updateIndex(source, index);
    }
    expect(rankAllRows(index)).toEqual(rankAllRows((await updateIndex(source)).index));
    expect((await updateIndex(source, index)).rescanCount).toBe(0);
  });
  return fc.assert(property, { seed: 5, numRuns: 20 });
});

it.each(tableKinds)("fetches only the changed page of a table %s, and keeps its packed terms", async (tableKind) => {
  const source = createSource(tableKind);
  const { index } = await updateIndex(source);
  for (const id of [700, 1_200]) {
    source.exec(`UPDATE notes SET body = 'kite' WHERE id = ${id}`);
    expect((await updateIndex(source, index)).rescanCount).toBe(1);
    expect(readPackedChunks(index, "kite")).toHaveLength(2);
  }
});

it("packs a term that becomes common as the table grows", async () => {
  const source = createSource("");
  const { index } = await updateIndex(source);
  expect(readPackedChunks(index, "red")).toEqual([]);
  await updateIndex(source.exec(buildInsertSql(5_000)), index);
  expect(readPackedChunks(index, "red")).toHaveLength(1);
});
