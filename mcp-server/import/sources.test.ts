import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { beforeAll, describe, expect, test } from "vitest";
import { selectRows, writeTempFile } from "@/test/import-file";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";

test("a served file is re-imported only if it changed and its copy has no edits", async () => {
  const dataDir = createTempDirectory();
  const { path } = writeTempFile("stock.csv", "n\n1\n");
  let warning: string | undefined;
  async function serveFile(edit?: string) {
    const server = await startTestServer({ files: [path], dataDir, allowWrites: true });
    if (edit) await server.call("run_exec", { sql: edit });
    const { rows } = await server.call("run_select", { database: "stock", sql: "SELECT n FROM stock" });
    [{ warning }] = (await server.call("db_path")).databases;
    await server.close();
    return rows.flat();
  }
  expect(await serveFile()).toEqual([1]);
  writeFileSync(path, "n\n22\n");
  expect(await serveFile("INSERT INTO stock VALUES (3)")).toEqual([22, 3]);
  expect(warning).toBeUndefined();
  writeFileSync(path, "n\n444\n");
  expect(await serveFile()).toEqual([22, 3]);
  expect(warning).toMatch(/^stock.csv has changed.*edited in Asklite/);
});

test("a file saved while served is re-imported, and an invalid one never returns stale rows", async () => {
  const { path } = writeTempFile("stock.csv", "item,n\ntea,1\n");
  const server = await startTestServer({ files: [path] });
  const query = { sql: "SELECT sum(n) FROM stock" };
  expect((await server.call("run_select", query)).rows).toEqual([[1]]);
  writeFileSync(path, 'item,n\n"tea,1\n');
  expect((await server.fail("run_select", query)).message).toContain("Row 2 of stock.csv");
  writeFileSync(path, "item,n\ntea,1\njam,20\n");
  expect((await server.call("search", { query: "jam" })).results).toHaveLength(1);
  expect((await server.call("run_select", query)).rows).toEqual([[21]]);
});

test("a served file is read after writes stop, may gain a table, and is reported when deleted", async () => {
  const stock = writeTempFile("stock.csv", "n\n1\n").path;
  const lists = writeTempFile("lists.json", '{"a": [{"n": 1}], "b": [{"n": 2}]}').path;
  const server = await startTestServer({ files: [stock, lists] });
  await server.call("preview", { table: "stock" });

  writeFileSync(stock, "n\n2");
  const answer = server.call("preview", { table: "stock" });
  await server.call("ping");
  appendFileSync(stock, "5\n");
  expect((await answer).rows).toEqual([[25]]);

  writeFileSync(lists, '{"a": [{"n": 1}], "c": [{"n": 3}]}');
  expect((await server.call("preview", { table: "c" })).rows).toEqual([[3]]);
  rmSync(stock);
  expect(await server.text("db_path")).toContain("stock.csv is no longer there");
});

test("an upload with an incomplete write after a crash is rolled back at the next start", async () => {
  const first = await startTestServer({ forApp: true, files: [makeDatabase("")] });
  const [{ path }] = (await first.call("add_files", { files: [writeTempFile("log.csv", "n\n1\n")] })).sources;
  await first.close();
  const write = "PRAGMA cache_size = 1; BEGIN; INSERT INTO log VALUES (randomblob(5000000))";
  const crash = `require("better-sqlite3")(process.argv[1]).exec("${write}"); process.kill(process.pid, "SIGKILL")`;
  spawnSync(process.execPath, ["--input-type=commonjs", "-e", crash, path]);
  expect(existsSync(`${path}-journal`)).toBe(true);

  const next = await startTestServer({ forApp: true, files: [makeDatabase("")], dataDir: first.dataDir });
  expect((await next.call("run_select", { database: "log", sql: "SELECT n FROM log" })).rows).toEqual([[1]]);
});

describe("uploads", () => {
  const inPlace = makeDatabase("CREATE TABLE kept (n)", "mine.db");
  let server: TestServer;
  beforeAll(async () => {
    server = await startTestServer({ forApp: true, files: [inPlace] });
  });
  const listSourceIds = async () => (await server.call("db_path")).databases.map(({ id }) => id);

  test("tables share a database, documents share a collection, and a SQLite file is its own source", async () => {
    const files = [
      writeTempFile("a.csv", "n\n1\n"),
      writeTempFile("b.json", '[{"n":2}]'),
      writeTempFile("guide.md", "# Guide"),
      { path: makeDatabase("CREATE TABLE t (n)"), name: "shop.db" },
      writeTempFile("logo.png", "PNG"),
      writeTempFile("draft.md", ""),
    ];
    expect((await server.fail("add_files", { files: files.slice(-2) })).message).toContain("logo.png is not a kind");
    const { sources, skipped } = await server.call("add_files", { files }, { caller: { actor: "ann" } });
    expect(sources).toMatchObject([{ id: "a", owner: "ann" }, { id: "shop" }, { id: "guide", kind: "documents" }]);
    expect((await server.call("run_select", { database: "a", sql: "SELECT * FROM a, b" })).rows).toEqual([[1, 2]]);
    expect(readdirSync(sources[2].path)).toEqual(["guide.md"]);
    expect(skipped).toEqual(["logo.png", "draft.md"]);
  });

  test("a replacement file keeps the id and key; a download has its rows; removing deletes the copy", async () => {
    const createWeeklyFile = (n: number) => [writeTempFile("sales.csv", `n\n${n}\n`)];
    const [source] = (await server.call("add_files", { files: createWeeklyFile(1) })).sources;
    await server.call("rename_source", { source: "sales", name: "Weekly sales" });
    expect((await server.fail("add_files", { files: createWeeklyFile(2), into: "sales" })).code).toBe("conflict");
    const { sources } = await server.call("add_files", {
      files: createWeeklyFile(2),
      into: "sales",
      options: { existing: "append" },
    });
    expect(sources).toMatchObject([{ id: "sales", key: source.key, name: "Weekly sales" }]);

    const path = join(createTempDirectory(), "copy.db");
    await server.call("copy_database", { database: "sales", path });
    expect(selectRows(path, "SELECT n FROM sales")).toEqual([[1], [2]]);
    await server.call("remove_source", { source: "sales" });
    expect(existsSync(source.path)).toBe(false);
  });

  test("a directory keeps its name and subdirectories, and unsupported files are skipped", async () => {
    const createDirectoryEntry = (name: string, content: string) => ({
      ...writeTempFile("upload", content),
      name: `wiki/${name}`,
    });
    const clutter = { "Thumbs.db": "x", "cache.db": "x", "~$open.xlsx": "x", "new.csv": "", "blank.csv": "\ufeff\r\n" };
    const data = { "2024/sales.csv": "n\n1", "2025/sales.csv": "n\n2", "hr/faq.md": "leave", "it/faq.md": "laptop" };
    const files = Object.entries({ ...clutter, ...data }).map(([name, content]) => createDirectoryEntry(name, content));
    const { sources, report, skipped } = await server.call("add_files", { files });
    expect(sources).toMatchObject([{ name: "wiki" }, { name: "wiki", kind: "documents" }]);
    expect(report.tables.map(({ name }) => name)).toEqual(["2024_sales", "2025_sales"]);
    expect(skipped).toEqual(Object.keys(clutter).map((name) => `wiki/${name}`));

    const into = sources[1].id;
    await server.call("add_files", {
      files: [createDirectoryEntry("it/faq.md", "laptops")],
      into,
      options: { existing: "append" },
    });
    const { results } = await server.call("search", { database: into, query: "laptop" });
    expect(results.map(({ source }) => source).sort()).toEqual(["it/faq-2.md", "it/faq.md"]);
  });

  test("a replaced table can be restored, also after a re-import, and a reader does not block it", async () => {
    const createWeeklyFile = (n: number) => ({
      files: [writeTempFile("stock.csv", `n\n${n}\n`)],
      options: { existing: "replace" },
    });
    const readStoredRows = async () =>
      (await server.call("preview", { database: "stock", table: "stock" })).rows.flat();
    const [{ path }] = (await server.call("add_files", createWeeklyFile(1))).sources;
    expect(await server.call("source_details", { source: "stock" })).toMatchObject({ hasPreviousVersion: false });
    await server.call("add_files", { ...createWeeklyFile(2), into: "stock" });

    const reader = new Database(path, { readonly: true }).exec("BEGIN; SELECT * FROM stock");
    await server.call("add_files", { ...createWeeklyFile(3), into: "stock", isReimport: true });
    expect(reader.prepare("SELECT n FROM stock").pluck().all()).toEqual([2]);
    reader.close();

    for (const expected of [1, 3, 1]) {
      await server.call("restore_previous_version", { source: "stock" });
      expect(await readStoredRows()).toEqual([expected]);
      const { report } = await server.call("source_details", { source: "stock" });
      expect(report.tables[0].action).toBe(expected === 1 ? "created" : "replaced");
    }
  });

  test("re-importing a sheet as one table drops the second table", async () => {
    const files = [writeTempFile("sides.csv", "item,n,,item,m\nTea,1,,Jam,2\n")];
    const { sources, report } = await server.call("add_files", { files });
    expect(report.tables).toHaveLength(2);
    await server.call("add_files", {
      files,
      into: "sides",
      isReimport: true,
      options: { existing: "replace", keepRows: true },
    });
    expect(selectRows(sources[0].path, "SELECT name FROM sqlite_schema")).toEqual([["sides"]]);
  });

  test("a damaged database is refused, along with the files that came with it", async () => {
    const bytes = readFileSync(makeDatabase("CREATE TABLE t AS SELECT zeroblob(20000) AS b"));
    const before = await listSourceIds();
    for (const content of [Buffer.from(bytes).fill(7, 4096), bytes.subarray(0, 5000), "not a database"]) {
      const files = [writeTempFile("fine.csv", "n\n1\n"), writeTempFile("bad.db", content)];
      expect(await server.fail("add_files", { files })).toMatchObject({
        code: "bad_file",
        message: expect.stringContaining("bad.db"),
      });
    }
    expect((await server.fail("add_files", { files: [writeTempFile("bad.db", "")] })).message).toBe("bad.db is empty.");
    expect(await listSourceIds()).toEqual(before);
  });

  test("a caller can access only its permitted sources", async () => {
    const caller = { actor: "bo", sources: [] };
    const files = [writeTempFile("x.csv", "n\n1\n")];
    const path = join(createTempDirectory(), "out");
    const calls = {
      add_files: { files, into: "mine" },
      remove_source: { source: "mine" },
      copy_database: { database: "mine", path },
      export_rows: { database: "mine", sql: "SELECT 1", format: "csv", path },
    };
    for (const [tool, args] of Object.entries(calls)) {
      expect((await server.fail(tool, args, { caller })).code).toBe("unknown_database");
    }
  });

  test("a file opened in place is neither added to nor deleted", async () => {
    const files = [writeTempFile("x.csv", "n\n1\n")];
    expect((await server.fail("add_files", { files, into: "mine" })).code).toBe("forbidden");
    await server.call("remove_source", { source: "mine" });
    expect(await listSourceIds()).not.toContain("mine");
    expect(selectRows(inPlace, "SELECT name FROM sqlite_schema")).toEqual([["kept"]]);
  });
});
