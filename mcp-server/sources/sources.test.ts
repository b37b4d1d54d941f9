import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { startTestServer } from "@/test/mcp-server";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { getFileIdentity } from "./identity";
import { SourceManager } from "./sources";

const openSources = (dataDir: string, forApp = false) =>
  new SourceManager({ dataDir, files: [], allowWrites: false, forApp });
const createNamedSource = (location: string, name = "shop") =>
  ({ name, location, kind: "database", origin: "file" }) as const;
const serveAndListIds = (dataDir: string, ...locations: string[]) => {
  const sources = openSources(dataDir);
  for (const location of locations) sources.serve(createNamedSource(location));
  return sources.list().map(({ id }) => id);
};

async function listServedDatabases(files: string[], dataDir: string) {
  const server = await startTestServer({ files, dataDir });
  const { databases } = await server.call("db_path");
  await server.close();
  return databases;
}

test("files whose names differ only in case get two ids, which survive a restart in another order", async () => {
  const dataDir = createTempDirectory();
  const files = [makeDatabase("", "shop.db"), makeDatabase("", "Shop.db")];
  const first = await listServedDatabases([...files, files[0]], dataDir);
  expect(first.map(({ id }) => id)).toEqual(["shop", "Shop-2"]);
  expect(await listServedDatabases(files.toReversed(), dataDir)).toEqual(first.toReversed());
});

test("an unserved file reserves no id, and id collisions are resolved by registration order", () => {
  const dataDir = createTempDirectory();
  expect(serveAndListIds(dataDir, "/a/shop.db")).toEqual(["shop"]);
  expect(serveAndListIds(dataDir, "/b/shop.db")).toEqual(["shop"]);
  expect(serveAndListIds(dataDir, "/b/shop.db", "/a/shop.db")).toEqual(["shop-2", "shop"]);
  expect(serveAndListIds(dataDir, "/b/shop.db")).toEqual(["shop"]);
});

test("a file replaced between runs is a new source, but one replaced while served keeps its key", async () => {
  const dataDir = createTempDirectory();
  const path = makeDatabase("CREATE TABLE t (a)");
  const server = await startTestServer({ files: [path], dataDir });
  const [original] = (await server.call("db_path")).databases;
  renameSync(makeDatabase("CREATE TABLE t (a)"), path);
  await expect
    .poll(() => openSources(dataDir).findReplaced({ ...createNamedSource(path), identity: getFileIdentity(path) }))
    .toBeUndefined();
  await server.close();
  expect(await listServedDatabases([path], dataDir)).toEqual([original]);

  const derived = join(dataDir, "sources", original.key, "index");
  writeFileSync(derived, "");
  rmSync(path);
  makeDatabase("CREATE TABLE t (a)", "shop.db", dirname(path));
  const [successor] = await listServedDatabases([path], dataDir);
  expect(successor.id).toBe("shop");
  expect(successor.key).not.toBe(original.key);
  expect(existsSync(derived)).toBe(false);
});

test("between two runs, a file with the same bytes is the same source, and one that differs in a cell is not", async () => {
  const dataDir = createTempDirectory();
  const createDatabaseWith = (last: number) =>
    makeDatabase(`CREATE TABLE t (a); INSERT INTO t VALUES (1), (2), (3), (${last})`);
  const path = createDatabaseWith(4);
  const server = await startTestServer({ files: [path], dataDir, forApp: true });
  const [{ key }] = (await server.call("db_path")).databases;
  await expect.poll(() => existsSync(join(dataDir, "sources", key, "content.json"))).toBe(true);
  await server.close();

  renameSync(createDatabaseWith(4), path);
  expect(await listServedDatabases([path], dataDir)).toMatchObject([{ key }]);
  renameSync(createDatabaseWith(5), path);
  expect(await listServedDatabases([path], dataDir)).not.toMatchObject([{ key }]);
});

test("follows a retargeted symbolic link", async () => {
  const link = join(createTempDirectory(), "current.db");
  symlinkSync(makeDatabase("CREATE TABLE t AS SELECT 1"), link);
  const server = await startTestServer({ files: [link] });
  expect((await server.call("preview", { database: "current", table: "t" })).rows).toEqual([[1]]);
  rmSync(link);
  symlinkSync(makeDatabase("CREATE TABLE t AS SELECT 2"), link);
  expect((await server.call("preview", { table: "t" })).rows).toEqual([[2]]);
});

test("uploads are visible to every app process, keep their id when renamed, and are deleted with their directory", async () => {
  const dataDir = createTempDirectory();
  const [one, other] = [openSources(dataDir, true), openSources(dataDir, true)];
  expect(other.list()).toEqual([]);
  const upload = () => one.add({ name: "sales", kind: "database" }, ({ path }) => writeFileSync(path, ""));
  const { key, directory } = await upload();
  one.rename(key, "Takings");
  expect(other.list()).toMatchObject([{ id: "sales", name: "Takings", key }]);
  expect(openSources(dataDir).list()).toEqual([]);

  other.remove(key);
  expect(existsSync(directory)).toBe(false);
  expect(await upload()).toMatchObject({ id: "sales", key: expect.not.stringMatching(key) });
});

test("a later upload deletes the directory of an abandoned upload", async () => {
  const sources = openSources(createTempDirectory(), true);
  const upload = { name: "sales", kind: "database" } as const;
  const completedSource = await sources.add(upload, () => {});
  const abandonedDirectory = await new Promise((resolve) =>
    sources.add(upload, ({ directory }) => new Promise(() => resolve(directory))),
  );
  utimesSync(join(abandonedDirectory, "unfinished"), 0, 0);
  await sources.add(upload, () => {});
  expect([existsSync(completedSource.directory), existsSync(abandonedDirectory)]).toEqual([true, false]);
});

test("a failed upload leaves no files", async () => {
  const sources = openSources(createTempDirectory(), true);
  const failing = sources.add({ name: "sales", kind: "database" }, ({ directory }) => Promise.reject(directory));
  expect(existsSync(await failing.catch((directory) => directory))).toBe(false);
  expect(sources.list()).toEqual([]);
});

test("rejects a registry from a newer version without modifying it", () => {
  const dataDir = createTempDirectory();
  const path = join(dataDir, "sources.sqlite");
  renameSync(makeDatabase("PRAGMA user_version = 9999"), path);
  const before = readFileSync(path);
  expect(() => openSources(dataDir)).toThrow(/newer version/);
  expect(readFileSync(path)).toEqual(before);
});
