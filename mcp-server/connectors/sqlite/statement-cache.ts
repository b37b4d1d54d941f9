import type { Database, Statement } from "better-sqlite3";
import { LRUCache } from "lru-cache";

const statements = new WeakMap<Database, LRUCache<string, Statement>>();

/** Prepares internal SQL, cached per connection. Caller-supplied SQL must use `prepareRead`. */
export function prepareCached<Row = unknown>(database: Database, sql: string): Statement<unknown[], Row> {
  let cache = statements.get(database);
  if (!cache) {
    cache = new LRUCache<string, Statement>({ max: 64, memoMethod: (text) => database.prepare(text) });
    statements.set(database, cache);
  }
  const statement = cache.memo(sql);
  return statement as Statement<unknown[], Row>;
}
