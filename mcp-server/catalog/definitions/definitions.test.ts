import { renameSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { startTestServer } from "@/test/mcp-server";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";

const schema = `
  CREATE TABLE sales (id INTEGER PRIMARY KEY, buyer INTEGER, quantity INTEGER, price REAL, status TEXT, code INTEGER);
  INSERT INTO sales VALUES (1, 71, 2, 10, 'paid', 45000), (2, 71, 1, 5, 'void', 45400), (3, 92, 3, 1, 'paid', 45401);
  CREATE TABLE people (number INTEGER PRIMARY KEY, city TEXT);
  INSERT INTO people VALUES (71, 'Oslo'), (92, 'Lima')`;
const takings = { type: "metric", name: "takings", formula: "quantity * price where status = 'paid'" };
const savedTakings = { ...takings, table: "sales", formula: "sum(quantity * price) where status = 'paid'" };
const buyerJoin = {
  type: "join",
  from: { table: "sales", columns: ["buyer"] },
  to: { table: "people", columns: ["number"] },
};
const salesCount = { type: "aggregate", name: "count", args: [], entity: "sales" };

const csvPath = join(createTempDirectory(), "sheet.csv");
writeFileSync(csvPath, "quantity,price,status\n2,10,paid\n");
const unusedPaths = Array.from({ length: 10 }, (_, index) => makeDatabase(schema, `shop${index}.db`));
const sharedServer = await startTestServer({ files: [csvPath, ...unusedPaths], forApp: true });

/** Calls the tools of `server` with the source at `path` as `database`. */
function bindSource(path: string, server = sharedServer) {
  const database = parse(path).name;
  return {
    path,
    call: (name: string, args = {}, options = {}) => server.call(name, { database, ...args }, options),
    fail: (name: string, args = {}, options = {}) => server.fail(name, { database, ...args }, options),
  };
}
type Shop = ReturnType<typeof bindSource>;

/** A source of the shared server that no other test uses. */
function createShop(extraSql = ""): Shop {
  const path = unusedPaths.pop();
  new Database(path).exec(extraSql).close();
  return bindSource(path);
}

const define = (shop: Shop, next, previous?) => shop.call("change_definition", { isAdmin: true, next, previous });
const listDefinitions = async (shop: Shop) => (await shop.call("list_definitions")).definitions;

function toCompileInput(expression, dimension?) {
  const dimensions = dimension ? [{ name: "group", expression: dimension }] : [];
  const stages = dimension ? [{ type: "sort", keys: [{ name: "group" }] }] : [];
  return {
    query: { dimensions, measures: [{ name: "value", expression }], stages },
    timeZone: "UTC",
    today: "2025-01-01",
  };
}

async function evaluate(shop: Shop, expression, dimension?) {
  const { sql } = await shop.call("compile_query", toCompileInput(expression, dimension));
  return (await shop.call("run_select", { sql })).rows;
}

test("a metric is stored in canonical form and evaluated", async () => {
  const shop = createShop();
  await define(shop, takings);
  expect(await listDefinitions(shop)).toEqual([{ definition: savedTakings, owner: "local" }]);
  expect(await evaluate(shop, { type: "metric", name: "takings" })).toEqual([[23]]);
});

test("an invalid or circular formula is rejected, and the stored one is kept", async () => {
  const shop = createShop();
  await define(shop, takings);
  await define(shop, { type: "metric", name: "double", formula: "takings * 2" });
  const edit = (formula) =>
    shop.fail("change_definition", {
      isAdmin: true,
      previous: savedTakings,
      next: { ...savedTakings, formula },
    });
  expect((await edit("sum(quantty)")).hint).toBe("Did you mean quantity?");
  expect((await edit("double / 2")).message).toContain("refers to itself");
  expect(await evaluate(shop, { type: "metric", name: "double" })).toEqual([[46]]);
});

test("a date format and a default filter change the rows", async () => {
  const shop = createShop();
  await define(shop, { type: "column", table: "sales", column: "code", role: "time", format: "excelSerial" });
  await define(shop, { type: "filter", table: "sales", formula: "status <> 'void'" });
  const year = { type: "timeBucket", unit: "year", args: [{ type: "field", entity: "sales", name: "code" }] };
  expect(await evaluate(shop, salesCount, year)).toEqual([
    [2023, 1],
    [2024, 1],
  ]);
});

test("a join reaches semantic queries, and get_schema and structured queries of `asklite mcp`", async () => {
  const shop = createShop();
  const { path } = shop;
  const host = await startTestServer({ files: [path], dataDir: sharedServer.dataDir });
  expect((await host.call("get_schema")).joins).toEqual([]);
  await define(shop, buyerJoin);
  expect(await evaluate(shop, salesCount, { type: "field", entity: "people", name: "city" })).toEqual([
    ["Lima", 1],
    ["Oslo", 2],
  ]);
  expect((await host.call("get_schema")).joins).toEqual([{ from: buyerJoin.from, to: buyerJoin.to, inferred: false }]);
  const request = {
    intent: "FILTER",
    context_schema: { table: "sales", relations: ["people"] },
    retrieval_params: { filter_conditions: [{ field: "people.city", op: "eq", value: "Lima" }] },
    response_constraints: {},
  };
  expect((await host.call("context_query", request)).results).toMatchObject([{ id: 3 }]);
});

test("after a column is dropped, its definitions are flagged and other queries still run", async () => {
  const shop = createShop();
  const { path } = shop;
  await define(shop, takings);
  await define(shop, { type: "filter", table: "sales", formula: "price > 1" });
  new Database(path).exec("ALTER TABLE sales DROP COLUMN price; ALTER TABLE people ADD COLUMN price").close();
  const problem = expect.stringContaining("sales has no column named price.");
  expect(await listDefinitions(shop)).toMatchObject([{ problem }, { problem }]);
  expect((await shop.fail("compile_query", toCompileInput({ type: "metric", name: "takings" }))).message).toEqual(
    problem,
  );
  expect(await evaluate(shop, salesCount)).toEqual([[3]]);
  const { assumptions } = await shop.call("compile_query", toCompileInput(salesCount));
  expect(assumptions).toMatchObject([{ isWarning: true, message: expect.stringContaining("was not applied") }]);
});

test("concurrent edits from two processes are all kept, and a stale edit is a conflict", async () => {
  const shop = createShop();
  const { path } = shop;
  const other = bindSource(path, await startTestServer({ files: [path], forApp: true, dataDir: sharedServer.dataDir }));
  const names = [..."abcdefgh"];
  await Promise.all(
    names.map((name, index) => define(index % 2 ? shop : other, { type: "synonym", name, table: "sales" })),
  );
  expect((await listDefinitions(shop)).map(({ definition }) => definition.name)).toEqual(names);
  const previous = { type: "synonym", name: "a", table: "sales" };
  await define(other, { ...previous, table: "people" }, previous);
  expect((await shop.fail("change_definition", { isAdmin: true, previous })).code).toBe("conflict");
});

test("a member cannot change another user's definition, by edit or by import", async () => {
  const shop = createShop();
  await define(shop, takings);
  const [input, options] = [{ isAdmin: false }, { caller: { actor: "member" } }];
  expect((await shop.fail("change_definition", { ...input, previous: savedTakings }, options)).code).toBe("forbidden");
  const emptyFile = { text: "version: 1\ndefinitions: []", removesOthers: true };
  expect((await shop.fail("import_definitions", { ...input, ...emptyFile }, options)).code).toBe("forbidden");
  expect(await listDefinitions(shop)).toHaveLength(1);
});

test("an exported file imports into another source", async () => {
  const [shop, other] = [createShop(), createShop("DROP TABLE people")];
  await define(shop, takings);
  await define(shop, buyerJoin);
  const { text } = await shop.call("export_definitions");
  expect(text).toContain("    formula: sum(quantity * price) where status = 'paid'\n");
  expect(text).not.toContain("owner");
  const input = { isAdmin: true, removesOthers: false };
  expect(await other.call("import_definitions", { ...input, text })).toEqual({ definitionCount: 2, problemCount: 1 });
  expect(await other.call("export_definitions")).toEqual({ text });
  const { message } = await other.fail("import_definitions", { ...input, text: text.replace("formula:", "formla:") });
  expect(message).toContain("definition 2: formula");
});

test("a replaced file gets the previous definitions only if isNewVersion", async () => {
  const files = ["successor.db", "unrelated.db"].map((name) => makeDatabase(schema, name));
  const first = await startTestServer({ files, forApp: true });
  for (const path of files) await define(bindSource(path, first), takings);
  await first.close();
  for (const path of files) renameSync(makeDatabase(`${schema}; DELETE FROM sales WHERE id = 1`), path);
  const restarted = await startTestServer({ files, forApp: true, dataDir: first.dataDir });
  const countDefinitions = () =>
    Array.fromAsync(files, async (path) => (await listDefinitions(bindSource(path, restarted))).length);
  expect(await countDefinitions()).toEqual([0, 0]);
  await restarted.call("clear_previous_keys", { source: "successor", isNewVersion: true });
  await restarted.call("clear_previous_keys", { source: "unrelated", isNewVersion: false });
  expect(await countDefinitions()).toEqual([1, 0]);
});

test("a metric applies to the next version of a CSV file", async () => {
  const shop = bindSource(csvPath);
  await define(shop, takings);
  writeFileSync(csvPath, "status,quantity,price\npaid,3,10\nvoid,1,1\n");
  expect(await evaluate(shop, { type: "metric", name: "takings" })).toEqual([[30]]);
});

test("a formula across a join to a column with no key counts every referring row", async () => {
  const shop = createShop(`
    CREATE TABLE tariffs (label TEXT, factor INTEGER); INSERT INTO tariffs VALUES ('paid', 10), ('void', 0);
    UPDATE sales SET quantity = 2`);
  await define(shop, {
    type: "join",
    from: { table: "sales", columns: ["status"] },
    to: { table: "tariffs", columns: ["label"] },
  });
  await define(shop, { type: "metric", name: "points", formula: "sum(factor * quantity)" });
  expect(await evaluate(shop, { type: "metric", name: "points" })).toEqual([[40]]);
});
