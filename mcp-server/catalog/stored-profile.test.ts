import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test, vi } from "vitest";
import { startTestServer } from "@/test/mcp-server";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";

/** Profiles a database in one server, and marks the stored profile, so that a later server shows whether it used it. */
async function storeMarkedProfile() {
  const path = makeDatabase(`
    CREATE TABLE pets AS SELECT 'cat' AS kind;
    CREATE TABLE plants AS SELECT 'fern' AS kind;
    CREATE VIEW animals AS SELECT kind FROM pets`);
  const dataDir = createTempDirectory();
  const readSchema = async () => (await startTestServer({ files: [path], dataDir, forApp: true })).call("full_schema");
  const original = await readSchema();
  const name = await vi.waitUntil(() => globSync("**/profile.json", { cwd: dataDir })[0], { timeout: 30_000 });
  const profilePath = join(dataDir, name);
  const editProfile = (edit) => writeFileSync(profilePath, edit(readFileSync(profilePath, "utf8")));
  editProfile((text) => text.replaceAll('["cat"]', '["stored cat"]').replaceAll('["fern"]', '["stored fern"]'));
  const listSamples = async () =>
    (await readSchema()).tables.filter(({ kind }) => kind === "table").flatMap(({ columns }) => columns[0].samples);
  return { path, original, readSchema, editProfile, listSamples };
}

test("a new server profiles only the tables that have changed", async () => {
  const { path, original, readSchema, listSamples } = await storeMarkedProfile();
  const { tables } = JSON.parse(JSON.stringify(await readSchema()).replaceAll("stored ", ""));
  expect(tables).toEqual(original.tables);
  new Database(path).exec("UPDATE pets SET kind = 'dog'; CREATE TABLE rocks AS SELECT 'flint' AS kind").close();
  expect(await listSamples()).toEqual(["dog", "stored fern", "flint"]);
});

test.each([
  ["truncated", (text) => text.slice(0, -20)],
  ["from another build", (text) => text.replace('"buildId":"', '"buildId":"0')],
])("a stored profile that is %s is ignored", async (_, edit) => {
  const { editProfile, listSamples } = await storeMarkedProfile();
  editProfile(edit);
  expect(await listSamples()).toEqual(["cat", "fern"]);
});
