import Sqlite from "better-sqlite3";
import { LRUCache } from "lru-cache";

/** An index stems its words inside FTS5, several times faster than JavaScript would. */
export const fts5Tokenizer = `"porter ascii tokenchars '+#'"`;

const stems = new LRUCache<string, string>({ max: 20_000 });
let stemWithFts5: ((word: string) => string) | undefined;

/** Returns the index term for a folded `word`. Uses FTS5 itself, since another stemmer might disagree. */
export function stemSearchTerm(word: string): string {
  if (!/[a-z]$/.test(word)) return word;
  stemWithFts5 ??= openStemmer();
  const term = stems.get(word) ?? stemWithFts5(word);
  // Cloned, since a slice would keep the whole text that it came from in memory.
  if (!stems.has(word)) stems.set(structuredClone(word), term);
  return term;
}

function openStemmer(): (word: string) => string {
  const db = new Sqlite(":memory:").exec(`
    CREATE VIRTUAL TABLE words USING fts5(word, content = '', tokenize = ${fts5Tokenizer});
    CREATE VIRTUAL TABLE terms USING fts5vocab(words, row)`);
  const insert = db.prepare("INSERT INTO words (rowid, word) VALUES (1, ?)");
  const select = db.prepare<[], string>("SELECT term FROM terms").pluck();
  return (word) => {
    db.exec("BEGIN");
    try {
      insert.run(word);
      return select.get() ?? word;
    } finally {
      db.exec("ROLLBACK");
    }
  };
}
