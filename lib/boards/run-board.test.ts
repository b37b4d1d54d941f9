import { Temporal } from "temporal-polyfill";
import { afterEach, describe, expect, test, vi } from "vitest";
import { localActor } from "@/lib/auth/actor";
import { listSources } from "@/lib/mcp";
import { createShare, openShare } from "@/lib/shares/sharing";
import { listShares } from "@/lib/shares/store";
import { setUpChat } from "@/test/chat-harness";
import { makeDatabase } from "@/test/temp-files";
import { listSharedBoards, updateBoard } from "./boards";
import { saveTile } from "./edit-tile";
import { listFilterKeys, listFilterValues } from "./filter-options";
import { loadBoard } from "./load-board";
import { saveBoard } from "./pin";
import { runBoard } from "./run-board";
import { listTiles, updateTile } from "./tiles";
import { addViewer, removeViewer } from "./viewers";

const shop = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, region TEXT, zip TEXT);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, order_date DATE, total REAL);
  CREATE TABLE items (id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders, category TEXT);
  CREATE TABLE targets (amount INTEGER);
  INSERT INTO customers VALUES (1, 'North', '100'), (2, 'O''South', '200'), (3, NULL, '300');
  INSERT INTO orders VALUES (1, 1, '2025-01-10 08:00:00', 10), (2, 2, '2025-02-10 08:00:00', 20),
    (3, 1, '2025-02-28 23:30:00', 40), (4, 3, '2025-03-01 00:00:00', 80);
  INSERT INTO items VALUES (1, 1, 'Tea'), (2, 1, 'Tea'), (3, 2, 'Tea'), (4, 2, 'Cake'), (5, 3, 'Cake');
  INSERT INTO targets VALUES (500)`;
await setUpChat({ files: [makeDatabase(shop, "shop.db")] });
afterEach(() => vi.restoreAllMocks());

const createField = (entity: string, name: string) => ({ type: "field", entity, name });
const createSum = (field: object, filter?: object) => ({ type: "aggregate", name: "sum", args: [field], filter });
const [date, total] = [createField("orders", "order_date"), createField("orders", "total")];
const inMonth = (offset: number) => ({
  type: "inPeriod",
  period: { type: "calendar", unit: "month", offset },
  args: [date],
});
const revenue = { dimensions: [], measures: [{ name: "revenue", expression: createSum(total) }], stages: [] };
const february = "period=2025-02-01..2025-02-28";

async function createTestBoard(...queries: object[]) {
  const tiles = queries.map((query) => ({
    title: "Secret title",
    query: "stages" in query ? { semantic: query } : query,
  }));
  return (await saveBoard(localActor, { database: "shop", title: "Shop", tiles })).id;
}

async function runQuery(query: object, search: string, timeZone = "UTC") {
  const updates = await Array.fromAsync(await runBoard(localActor, await createTestBoard(query), { search, timeZone }));
  const { data, error } = updates.at(-1).outcome;
  return { rows: data?.rows, ...data?.filterEffect, error: error?.message };
}

describe("a semantic tile", () => {
  test.each([
    [february, 60],
    ["customers.region=North", 50],
    ["region=North&region=O'South", 70],
    ["customers.region=\\N", 80],
    [`${february}&customers.region=North`, 40],
    // Order 1 has two matching items, and counts once.
    ["items.category=Tea", 30],
  ])("is filtered by %s", async (search, sum) => {
    expect(await runQuery(revenue, search)).toMatchObject({ rows: [[sum]], unreached: [] });
  });

  test("names the filters that do not reach it", async () => {
    const target = {
      ...revenue,
      measures: [{ name: "target", expression: createSum(createField("targets", "amount")) }],
    };
    expect(await runQuery(target, `${february}&customers.region=North`)).toMatchObject({
      rows: [[500]],
      unreached: ["period", "region"],
    });
  });

  test("follows the calendar in the viewer's time zone", async () => {
    const now = Temporal.Instant.from("2025-02-28T20:00:00Z");
    vi.spyOn(Temporal.Now, "plainDateISO").mockImplementation((zone = "UTC") =>
      now.toZonedDateTimeISO(zone).toPlainDate(),
    );
    const lastMonth = { ...revenue, filter: inMonth(-1) };
    expect((await runQuery(lastMonth, "", "UTC")).rows).toEqual([[10]]);
    expect((await runQuery(lastMonth, "", "Asia/Tokyo")).rows).toEqual([[60]]);
  });

  test("has its own period replaced, and says so", async () => {
    expect(await runQuery({ ...revenue, filter: inMonth(-1) }, february)).toMatchObject({
      rows: [[60]],
      notes: [expect.stringMatching(/^Shows 2025-02-01 to 2025-02-28 in place of its own period/)],
    });
  });

  test("compares the board's period with the one before it", async () => {
    const measures = [-1, 0].map((offset) => ({
      name: `m${offset + 1}`,
      expression: createSum(total, inMonth(offset)),
    }));
    expect(await runQuery({ ...revenue, measures }, february)).toMatchObject({
      rows: [[10, 60]],
      notes: ["Compares 2025-02-01 to 2025-02-28 with 2025-01-01 to 2025-01-31."],
    });
  });

  test("keeps a comparison of fixed periods", async () => {
    const createTest = (period: object) => ({ type: "inPeriod", period: { type: "range", ...period }, args: [date] });
    const measures = [
      { name: "early", expression: createSum(total, createTest({ until: "2025-02-01" })) },
      { name: "late", expression: createSum(total, createTest({ from: "2025-02-01" })) },
    ];
    expect(await runQuery({ ...revenue, measures }, february)).toMatchObject({
      rows: [[10, 140]],
      unreached: ["period"],
    });
  });

  test("computes the first month's change from the whole month before the period", async () => {
    const query = {
      ...revenue,
      dimensions: [{ name: "month", expression: { type: "timeBucket", unit: "month", args: [date] } }],
      stages: [
        { type: "change", name: "change", measure: "revenue", time: "month", periodCount: 1, form: "difference" },
      ],
    };
    expect(await runQuery(query, "period=2025-02-15..2025-02-20")).toMatchObject({
      rows: [["2025-02", 60, 50]],
      notes: ["Covers whole months: 2025-02-01 to 2025-02-28."],
    });
  });
});

describe("a SQL tile", () => {
  const sql = `SELECT sum(total) FROM orders JOIN customers ON customers.id = customer_id
    WHERE order_date >= :start AND order_date < :end AND (:region IS NULL OR region IN (:region))`;

  test.each([
    ["", 150],
    [february, 60],
    [`${february}&customers.region=O'South`, 20],
    ["region=North&region=O'South", 70],
  ])("is filtered by %j", async (search, sum) => {
    expect(await runQuery({ sql }, search)).toMatchObject({ rows: [[sum]], unreached: [] });
  });

  test("names the filters for which it has no parameter", async () => {
    const outcome = await runQuery({ sql: "SELECT count(*) FROM orders" }, `${february}&customers.region=North`);
    expect(outcome).toMatchObject({ rows: [[4]], unreached: ["period", "region"] });
  });

  test("receives a value in its column's type", async () => {
    const outcome = await runQuery({ sql: "SELECT typeof(:zip), typeof(:threshold)" }, "zip=100&threshold=100");
    expect(outcome.rows).toEqual([["text", "integer"]]);
  });
});

test("a board offers the columns that reach its tiles, and their values", async () => {
  const id = await createTestBoard(revenue);
  expect(await listFilterKeys(localActor, id)).toEqual(expect.arrayContaining(["customers.region", "items.category"]));
  expect(await listFilterValues(localActor, id, { key: "customers.region", text: "" })).toEqual({
    values: ["North", "O'South", null],
    hasMore: false,
  });
});

test("an edit that does not run leaves the tile as it was", async () => {
  const [tile] = listTiles(localActor, await createTestBoard(revenue));
  await expect(saveTile(localActor, { ...tile, query: { sql: "SELECT x FROM y" } }, {})).rejects.toThrow();
  expect(listTiles(localActor, tile.boardId)).toEqual([tile]);
});

test("a snapshot holds the filtered rows, and names its filters", async () => {
  const target = { kind: "board", id: await createTestBoard(revenue, { text: "<b>Note</b>" }) };
  await createShare(localActor, target, "anyone", { search: `${february}&customers.region=North` });
  expect(openShare(undefined, listShares(localActor, target)[0].token).snapshot).toMatchObject({
    filterDescription: "Period: 2025-02-01 to 2025-02-28 · region: North",
    tiles: [{ outcome: { data: { rows: [[40]] } } }, { query: { text: "<b>Note</b>" } }],
  });
});

describe("a member", () => {
  const member = { id: "member", role: "member", sources: [] };

  async function createSharedBoard() {
    const id = await createTestBoard(revenue, { sql: "SELECT :secret_name" });
    updateBoard(localActor, id, { defaultSearch: "period=last-month&customers.region=North" });
    await addViewer(localActor, id, "everyone", false);
    return id;
  }

  test("with a grant runs a shared board, and cannot change it", async () => {
    const id = await createSharedBoard();
    const viewer = { ...member, sources: (await listSources(localActor)).map(({ key }) => key) };
    const [tile] = listTiles(viewer, id);
    const updates = await Array.fromAsync(await runBoard(viewer, id, { search: february }));
    expect(updates.find(({ tileId }) => tileId === tile.id).outcome.data.rows).toEqual([[60]]);
    expect(() => updateTile(viewer, tile.id, { title: "Changed" })).toThrow("no such tile");
    expect(() => updateBoard(viewer, id, { title: "Changed" })).toThrow("no such board");
    await expect(createShare(viewer, { kind: "board", id }, "anyone")).rejects.toThrow("no such board");
  });

  test("with no grant learns nothing of the tiles", async () => {
    const id = await createSharedBoard();
    const { board } = await loadBoard(member, id);
    expect(JSON.stringify({ ...board, title: "" })).not.toMatch(/secret|orders|north|region|shop/i);
    expect(await Array.fromAsync(await runBoard(member, id, {}))).toEqual([]);
    expect(await listFilterKeys(member, id)).toEqual([]);
    expect((await listFilterValues(member, id, { key: "region", text: "" })).values).toEqual([]);
  });

  test("loses a board that is no longer shared", async () => {
    const id = await createSharedBoard();
    removeViewer(localActor, id, "everyone");
    expect(listSharedBoards(member).map((board) => board.id)).not.toContain(id);
    await expect(runBoard(member, id, {})).rejects.toThrow("no such board");
  });
});
