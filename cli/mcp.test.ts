import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startTestServer } from "@/test/mcp-server";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";

test.each([
  ["a .env directory", (path) => mkdirSync(path)],
  ["an unreadable .env", (path) => symlinkSync(path, path)],
  ["a .env file with PORT=:8080", (path) => writeFileSync(path, "PORT=:8080")],
])("asklite mcp starts beside %s", async (_, createEntry) => {
  const dataDir = createTempDirectory();
  createEntry(join(dataDir, ".env"));
  const server = await startTestServer({ files: [makeDatabase("CREATE TABLE t AS SELECT 1")], dataDir });
  expect((await server.call("preview", { table: "t" })).rows).toEqual([[1]]);
});
