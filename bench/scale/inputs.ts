import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { createSeededRandom, type SeededRandom } from "@/data/seeded-random";
import { ensureCachedPath } from "../harness/cache";

/**
 * One dimension along which an input scales. Every database has a `parcels` table, so the same operations run on all.
 */
export interface ScaleDimension {
  unit: string;
  sizes: number[];
  layout(size: number): Layout;
}

interface Layout {
  rows: number;
  moreColumns?: number;
  moreTables?: number;
  noteBytes?: number;
}

export const scaleDimensions: ScaleDimension[] = [
  { unit: "columns", sizes: [15, 150, 1_500], layout: (size) => ({ rows: 1_000, moreColumns: size - 5 }) },
  { unit: "tables", sizes: [5, 50, 500], layout: (size) => ({ rows: 300, moreColumns: 10, moreTables: size - 1 }) },
  { unit: "KB cells", sizes: [1, 10, 100], layout: (size) => ({ rows: 300, noteBytes: size * 1_000 }) },
  { unit: "rows", sizes: [5_000, 50_000, 500_000], layout: (size) => ({ rows: size }) },
];

export const formatLargestSize = ({ sizes, unit }: ScaleDimension): string =>
  `${sizes.at(-1)?.toLocaleString("en")} ${unit}`;

const ports = ["Bergen", "Cadiz", "Durban", "Genoa", "Kobe", "Leith", "Malmo", "Quebec"];
const syllables = ["ba", "do", "fi", "gu", "ka", "lo", "mi", "nu", "pa", "ro", "ti", "vu", "za", "the", "sho", "bri"];

/** Deterministic: equal values of `number` yield equal words. */
export const generateSyntheticWord = (number: number): string =>
  [...(number + 256).toString(16)].map((digit) => syllables[Number.parseInt(digit, 16)]).join("");

/** Some words are common and most are rare, as in prose. */
export function generateProse(random: SeededRandom, bytes: number): string {
  return Array.from({ length: Math.ceil(bytes / 8) }, () =>
    generateSyntheticWord(Math.floor(20_000 ** random.fraction())),
  ).join(" ");
}

function fillTable(db: Database.Database, name: string, layout: Layout, random: SeededRandom): void {
  const { rows, moreColumns = 0, noteBytes = 50 } = layout;
  const extraColumns = Array.from(
    { length: moreColumns },
    (_, index) => `${generateSyntheticWord(index)} ${index % 3 ? "REAL" : "TEXT"}`,
  );
  const columns = ["id INTEGER PRIMARY KEY", "name TEXT", "port TEXT", "weight INTEGER", "note TEXT", ...extraColumns];
  db.exec(`CREATE TABLE ${name} (${columns.join(", ")})`);
  const insert = db.prepare(`INSERT INTO ${name} VALUES (${columns.map(() => "?").join(", ")})`);
  for (let id = 1; id <= rows; id += 1) {
    const cells = extraColumns.map((_, index) =>
      index % 3 ? random.between(0, 9_999) / 10 : generateSyntheticWord(random.between(0, 40)),
    );
    insert.run(
      id,
      generateSyntheticWord(id),
      random.pick(ports),
      random.between(1, 1e6),
      generateProse(random, noteBytes),
      cells,
    );
  }
}

export function prepareParcelsDatabase({ unit, layout }: ScaleDimension, size: number): Promise<string> {
  return ensureCachedPath(`parcels_${size}_${unit.replace(" ", "_")}.db`, (path) => {
    const db = new Database(path);
    const random = createSeededRandom(size);
    const extraTables = Array.from(
      { length: layout(size).moreTables ?? 0 },
      (_, index) => `${generateSyntheticWord(1_000 + index)}s`,
    );
    db.transaction(() => {
      for (const name of ["parcels", ...extraTables]) fillTable(db, name, layout(size), random);
    })();
    db.close();
  });
}

export function prepareDocumentsDirectory(fileCount: number): Promise<string> {
  return ensureCachedPath(`manuals_${fileCount}`, (path) => {
    const random = createSeededRandom(fileCount);
    for (let file = 0; file < fileCount; file += 1) {
      const directory = join(path, generateSyntheticWord(Math.floor(file / 50)));
      mkdirSync(directory, { recursive: true });
      const sections = [1, 2, 3].map(() => `## ${generateProse(random, 20)}\n\n${generateProse(random, 600)}\n`);
      writeFileSync(join(directory, `${generateSyntheticWord(file)}.md`), sections.join("\n"));
    }
  });
}
