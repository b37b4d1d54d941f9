import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importFile, selectRows, writeTempFile } from "@/test/import-file";
import { cliPath } from "@/test/programs";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";

const runImport = (...args: string[]) =>
  spawnSync(process.execPath, [cliPath, "import", ...args], { encoding: "utf8" });

test("the command imports several files into one database and prints the report", () => {
  const into = join(createTempDirectory(), "shop.db");
  const people = writeTempFile("people.csv", "id,name\n1,Ann\n").path;
  const orders = writeTempFile("orders.jsonl", '{"person":1,"total":"$5"}\n').path;
  const { status, stdout } = runImport(people, orders, "--into", into);
  expect(status).toBe(0);
  expect(stdout).toMatch(/Created people: 1 row.*Created orders: 1 row.*Read "\$5" as 5/s);
  expect(selectRows(into, "SELECT name, total FROM people JOIN orders ON person = id")).toEqual([["Ann", 5]]);

  expect(runImport(people, "--into", into)).toMatchObject({ status: 1, stderr: expect.stringContaining("--replace") });
  expect(runImport(people, people, "--into", into, "--table", "PEOPLE", "--append").status).toBe(0);
  expect(selectRows(into, "SELECT count(*) FROM people")).toEqual([[3]]);
});

test("one invalid file aborts the import and creates no database", () => {
  const directory = createTempDirectory();
  const files = [writeTempFile("good.csv", "a\n1\n").path, writeTempFile("bad.csv", 'a,b\n1,"x\n').path];
  expect(runImport(...files, "--into", join(directory, "new.db")).status).toBe(1);
  expect(readdirSync(directory)).toEqual([]);
});

test("an import that is killed midway leaves the database unchanged", async () => {
  const into = makeDatabase("CREATE TABLE data (a); INSERT INTO data VALUES ('old')");
  const { path } = writeTempFile("data.csv", `a,b\n${"1,x\n".repeat(1_000_000)}`);
  // Progress is shown only to a terminal.
  const asTerminal = "data:text/javascript,process.stderr.isTTY=true";
  const child = spawn(process.execPath, ["--import", asTerminal, cliPath, "import", path, "--into", into, "--replace"]);
  child.stderr.on("data", (text) => / [1-9]\d%/.test(text) && child.kill("SIGKILL"));
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  expect(existsSync(`${into}-journal`)).toBe(false);
  expect(selectRows(into, "SELECT * FROM data")).toEqual([["old"]]);
});

test("replacing reports the changed columns and keeps the indexes that still fit", async () => {
  const into = makeDatabase(`CREATE TABLE data (a INTEGER, b TEXT);
    CREATE UNIQUE INDEX by_a ON data (a); CREATE INDEX by_b ON data (b); CREATE VIEW v AS SELECT a FROM data`);
  const { notes } = await importFile("a,c\n1.5,x\n", { into, existing: "replace" });
  expect(notes.join(" ")).toMatch(/New columns: c.*no longer has: b.*a was INTEGER and is now REAL.*by_b/);
  expect(selectRows(into, "SELECT name FROM sqlite_schema WHERE type = 'index'")).toEqual([["by_a"]]);
  expect(selectRows(into, "SELECT * FROM v")).toEqual([[1.5]]);
});

test("replacing a referenced table neither deletes nor orphans child rows", async () => {
  const into = makeDatabase(`CREATE TABLE data (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO data VALUES (1, 'Ann');
    CREATE TABLE pets (owner REFERENCES data ON DELETE CASCADE); INSERT INTO pets VALUES (1)`);
  await expect(importFile("id,name\n2,Bo\n", { into, existing: "replace" })).rejects.toThrow("foreign key");
  await importFile("id,name\n1,Anna\n", { into, existing: "replace" });
  expect(selectRows(into, "SELECT name FROM pets JOIN data ON id = owner")).toEqual([["Anna"]]);
});

test("appending matches columns by name and converts cells to the existing column types", async () => {
  const { into } = await importFile("code,n,day\n007,1,2025-01-31\n");
  const { rows, notes } = await importFile("N,extra,Code,day\nsoon,x,1.50,25/04/2025\n", { into, existing: "append" });
  expect(rows).toEqual([
    ["007", 1, "2025-01-31", null],
    ["1.50", "soon", "2025-04-25", "x"],
  ]);
  expect(notes).toEqual(["New columns: extra."]);
});

test.each([
  ["digits that a number column would lose", "n\n007\n", /"007".*lose digits/],
  ["dates that could be read two ways", "day\n03/04/2025\n", /day or the month first/],
  ["a file with other columns", "x\n1\n", /none of the columns/],
  ["a row that breaks a constraint", "n,more\n2,x\n1,y\n", /UNIQUE/],
])("appending refuses %s and changes nothing", async (_, content, message) => {
  const into = makeDatabase(
    "CREATE TABLE data (n INTEGER UNIQUE, day TEXT); INSERT INTO data VALUES (1, '2025-01-31')",
  );
  await expect(importFile(content, { into, existing: "append" })).rejects.toThrow(message);
  expect(selectRows(into, "SELECT * FROM data")).toEqual([[1, "2025-01-31"]]);
});

test("names with special characters are treated as identifiers", async () => {
  const { name, names } = await importFile('order,"a""); DROP TABLE x; --",订单\n1,2,3\n', {
    name: "sqlite_my file.csv",
  });
  expect([name, ...names]).toEqual(["_sqlite_my file", "order", 'a"); DROP TABLE x; --', "订单"]);
});
