import Database from "better-sqlite3";
import { ensureCachedPath } from "../harness/cache";

const syllables = "ka lo mi ren sa tor vel an bri do el fi gun ha is jo ku len mar nu os pe ri sten ul va wen".split(
  " ",
);
export const peopleCount = 2_000_000;

function generateWord(number: number, length: number): string {
  const digits = number.toString(syllables.length).padStart(length, "0").slice(-length);
  const word = [...digits].map((digit) => syllables[Number.parseInt(digit, syllables.length)]).join("");
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** Nearly every row has a distinct name, which is the worst case for value lookup. */
export function generatePersonRow(id: number): { name: string; city: string } {
  return {
    name: `${generateWord((id * 7_919) % 701, 2)} ${generateWord((id * 104_729) % 500_009, 4)}`,
    city: `${generateWord((id * 31) % 4_999, 3)}by`,
  };
}

export function preparePeopleDatabase(): Promise<string> {
  return ensureCachedPath("people.sqlite", (path) => {
    const database = new Database(path);
    database.exec(`
      PRAGMA journal_mode = OFF;
      CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT, city TEXT, plan TEXT, spent REAL);
      BEGIN`);
    const insert = database.prepare("INSERT INTO people VALUES (?, ?, ?, ?, ?)");
    for (let id = 1; id <= peopleCount; id++) {
      const { name, city } = generatePersonRow(id);
      insert.run(id, name, city, id % 7 === 0 ? "premium" : "free", (id % 9_973) / 10);
    }
    database.exec("COMMIT").close();
  });
}
