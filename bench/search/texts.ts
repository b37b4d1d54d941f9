import Database from "better-sqlite3";
import { bisectLeft, cumsum, range } from "d3-array";
import { createSeededRandom, type SeededRandom } from "@/data/seeded-random";
import { ensureCachedPath } from "../harness/cache";

const syllables = [..."bdfgkmnprtvz"].flatMap((consonant) => [..."aiou"].map((vowel) => consonant + vowel));

/** Made-up words, so that none is a stop word: Asklite must score even the most common. */
function generateWordForRank(rank: number): string {
  const rest = Math.floor(rank / syllables.length);
  return `${syllables[rank % syllables.length]}${rest > 0 ? generateWordForRank(rest - 1) : "k"}`;
}

const words = range(100_000).map(generateWordForRank);
/** Zipf's law: the word of rank n comes up 1/n as often as the first. */
const cumulativeWeights = cumsum(words, (_, rank) => 1 / (rank + 1));

/** Texts and queries use the same distribution, so common words are equally frequent in both. */
export function sampleZipfWords(count: number, random: SeededRandom): string {
  const total = cumulativeWeights.at(-1) ?? 0;
  return range(count)
    .map(() => words[bisectLeft(cumulativeWeights, random.fraction() * total)])
    .join(" ");
}

/** A table `texts(id, body)` of 10 to 40 words a row. */
export function prepareTextsDatabase(rowCount: number): Promise<string> {
  return ensureCachedPath(`texts-${rowCount}.sqlite`, (path) => {
    const db = new Database(path).exec("CREATE TABLE texts (id INTEGER PRIMARY KEY, body TEXT NOT NULL); BEGIN");
    const insert = db.prepare("INSERT INTO texts (body) VALUES (?)");
    const random = createSeededRandom(19_770_525);
    for (let row = 0; row < rowCount; row++) insert.run(sampleZipfWords(random.between(10, 40), random));
    db.exec("COMMIT").close();
  });
}

/** The baseline: an FTS5 table filled by one statement. */
export function buildBaselineIndex(path: string, textsPath: string): Database.Database {
  const db = new Database(path);
  db.prepare("ATTACH ? AS source").run(textsPath);
  db.exec(`
    CREATE VIRTUAL TABLE plain USING fts5(body, content = '', tokenize = 'porter unicode61');
    INSERT INTO plain (rowid, body) SELECT id, body FROM source.texts;
    DETACH source`);
  return db;
}

export function searchBaselineIndex(db: Database.Database, terms: string[]): number[] {
  const match = terms.map((term) => `"${term}"`).join(" OR ");
  return db.prepare<[string], number>("SELECT rowid FROM plain(?) ORDER BY rank LIMIT 10").pluck().all(match);
}
