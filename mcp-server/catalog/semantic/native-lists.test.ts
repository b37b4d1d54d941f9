import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { makeParquetFile } from "@/test/duckdb-files";
import { createCount, createField, startSemanticServer } from "@/test/semantic-server";

test("a row with no key counts once for each element of a native array", async () => {
  const path = await makeParquetFile("FROM (VALUES (1, ['a', 'b']), (2, ['a', 'a']), (3, ['c, d'])) AS t(id, tags)");
  const server = await startSemanticServer({ "posts.parquet": readFileSync(path) });
  const { rows } = await server.ask("posts", createCount("posts"), { by: [createField("posts.tags", "tag")] });
  expect(rows).toEqual([
    ["a", 2],
    ["b", 1],
    ["c, d", 1],
  ]);
});
