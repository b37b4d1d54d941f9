import { Temporal } from "temporal-polyfill";
import { expect, test } from "vitest";
import { localActor } from "@/lib/auth/actor";
import { setUpChat } from "@/test/chat-harness";
import { makeDatabase } from "@/test/temp-files";
import { pinQuery, saveBoard } from "./pin";
import { runTile } from "./run-tile";
import { listTiles } from "./tiles";

const notes = "CREATE TABLE notes (title TEXT); INSERT INTO notes VALUES ('The pump leaks oil'), ('The belt is worn')";
await setUpChat({ files: [makeDatabase(notes, "plant.db")] });

async function pinTile(database: string, query: object, title = "Notes") {
  const tile = { title, query, chart: { type: "none", y: [] } };
  const board = await pinQuery(localActor, { ...tile, database, board: { title: "Plant" } });
  return listTiles(localActor, board.id)[0];
}

test("a pinned structured query runs again", async () => {
  const tile = await pinTile("plant", { form: { intent: "AGGREGATE", table: "notes", metrics: [{ op: "count" }] } });
  expect((await runTile(localActor, tile)).rows).toEqual([[2]]);
});

test("a pinned search of all sources covers only those that its owner may still use", async () => {
  const tile = await pinTile("*", { search: { query: "pump" } });
  expect((await runTile(localActor, tile)).rows).toHaveLength(1);
  expect((await runTile({ ...localActor, sources: [] }, tile)).rows).toEqual([]);
});

test("a pinned top N reports a tie at the LIMIT boundary", async () => {
  const sql = "SELECT title, count(*) AS n FROM notes GROUP BY title ORDER BY n DESC LIMIT 1";
  expect((await runTile(localActor, await pinTile("plant", { sql }))).notices).toEqual([
    expect.stringContaining("a tie"),
  ]);
});

test("a title with a relative date is annotated when the query has literal dates", async () => {
  const { year } = Temporal.Now.plainDateISO();
  const getPinnedTitle = async (title: string, date: string) =>
    (await pinTile("plant", { sql: `SELECT * FROM notes WHERE title > ${date}` }, title)).title;
  expect(await getPinnedTitle("Notes this year", `'${year}-01-01'`)).toMatch(
    /^Notes this year \(dates fixed on \d{4}-/,
  );
  expect(await getPinnedTitle("Notes this year", "date('now', 'start of year')")).toBe("Notes this year");
  expect(await getPinnedTitle(`Notes in ${year}`, `'${year}-01-01'`)).toBe(`Notes in ${year}`);
});

test("a saved board runs a semantic tile and a SQL tile", async () => {
  const count = { name: "notes", expression: { type: "aggregate", name: "count", args: [], entity: "notes" } };
  const tiles = [
    { title: "Count", query: { semantic: { dimensions: [], measures: [count], stages: [] } } },
    { title: "First", query: { sql: "SELECT min(title) FROM notes" } },
  ];
  const board = await saveBoard(localActor, { database: "plant", title: "Plant", tiles });
  const results = await Promise.all(listTiles(localActor, board.id).map((tile) => runTile(localActor, tile)));
  expect(results.map(({ rows }) => rows)).toEqual([[[2]], [["The belt is worn"]]]);
});
