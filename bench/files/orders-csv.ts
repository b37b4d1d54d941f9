import { writeFile } from "node:fs/promises";
import { ensureCachedPath } from "../harness/cache";

const cities = ["Oslo", "São Paulo", '"Portland, OR"', "Nairobi", "Lyon", "Kraków", "Perth"];
const notes = ["", "gift wrap", '"leave at the door, please"', "", "call before delivery"];
const rowsPerChunk = 10_000;

function formatOrderLine(id: number): string {
  const hash = Math.imul(id, 2_654_435_761) >>> 0;
  const day = new Date(Date.UTC(2020, 0, 1 + (hash % 1_800))).toISOString().slice(0, 10);
  const amount = ((hash % 99_991) / 100).toFixed(2);
  const cells = [id, day, `Customer ${hash % 50_021}`, cities[hash % 7], 1 + (hash % 13), amount, notes[hash % 5]];
  return `${cells.join()}\n`;
}

function* generateChunks(rowCount: number): Generator<string> {
  yield "id,ordered_on,customer,city,quantity,amount,note\n";
  for (let start = 0; start < rowCount; start += rowsPerChunk) {
    yield Array.from({ length: Math.min(rowsPerChunk, rowCount - start) }, (_, index) =>
      formatOrderLine(start + index + 1),
    ).join("");
  }
}

/** Seven columns of integers, decimals, dates and text, with quoted commas, accents and blanks. */
export function prepareOrdersCsv(rowCount: number): Promise<string> {
  return ensureCachedPath(`orders-${rowCount}.csv`, (path) => writeFile(path, generateChunks(rowCount)));
}
