import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { localActor } from "@/lib/auth/actor";
import { pinQuery } from "@/lib/boards/pin";
import { runTile } from "@/lib/boards/run-tile";
import { listTiles } from "@/lib/boards/tiles";
import { callTool } from "@/lib/mcp";
import { setUpChat } from "@/test/chat-harness";
import { makeDatabase } from "@/test/temp-files";
import { startImport } from "./imports";
import { receiveUpload } from "./uploads";

await setUpChat({ files: [makeDatabase("")] });

async function uploadSales(values: string, into?: string) {
  const body = readFileSync(makeDatabase(`CREATE TABLE sales (quantity, price); INSERT INTO sales VALUES ${values}`));
  const id = await receiveUpload(localActor, new Request("http://127.0.0.1/", { method: "POST", body }));
  const request = { files: [{ id, name: "till.db" }], into, options: { existing: "replace" } } as const;
  const { events } = await startImport(localActor, request);
  return (await Array.fromAsync(events)).at(-1).imported.sources[0];
}

test("a refreshed SQLite upload keeps its definitions and boards, which read the new rows", async () => {
  const { id: database, key } = await uploadSales("(2, 10)");
  const next = { type: "metric", name: "takings", formula: "quantity * price" } as const;
  await callTool(localActor, "change_definition", { database, isAdmin: true, next });
  const measures = [{ name: "takings", expression: { type: "metric", name: "takings" } }];
  const tile = { title: "Takings", query: { semantic: { dimensions: [], measures, stages: [] } } };
  const board = await pinQuery(localActor, { ...tile, database, board: { title: "Shop" } });
  const readTileRows = async () => (await runTile(localActor, listTiles(localActor, board.id)[0])).rows;
  expect(await readTileRows()).toEqual([[20]]);

  await uploadSales("(2, 10), (3, 5)", key);
  expect(await readTileRows()).toEqual([[35]]);
});
