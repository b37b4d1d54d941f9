import { basename } from "node:path";
import Database from "better-sqlite3";
import { quoteIdentifier } from "@/core/sql/quote";
import { listTables } from "@/mcp-server/connectors/sqlite/tables";

/** For each database, its tables' names in lower case and their names once merged. */
export type MergedNames = Map<string, Map<string, string>>;

/** Duplicate table names get a numeric suffix, never the database's name, which would leak the answer. */
export function assignMergedNames(paths: string[]): MergedNames {
  const usedNames = new Set<string>();
  function reserveUniqueName(name: string): string {
    let candidate = name;
    for (let number = 2; usedNames.has(candidate.toLowerCase()); number++) candidate = `${name}_${number}`;
    usedNames.add(candidate.toLowerCase());
    return candidate;
  }

  return new Map(
    paths.map((path) => {
      const database = new Database(path, { readonly: true });
      const names = listTables(database).map(({ name }) => [name.toLowerCase(), reserveUniqueName(name)] as const);
      database.close();
      return [basename(path, ".sqlite"), new Map(names)];
    }),
  );
}

/** Copies every table, with its rows and its foreign keys, into one new database. */
export function mergeDatabases(paths: string[], target: string): void {
  const allNames = assignMergedNames(paths);
  const merged = new Database(target);
  merged.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF");
  for (const path of paths) {
    const names = allNames.get(basename(path, ".sqlite"));
    const source = new Database(path, { readonly: true });
    const tables = listTables(source).filter(({ kind }) => kind === "table");
    source.close();

    const getMergedName = (name: string): string =>
      quoteIdentifier(names?.get(name.toLowerCase()) ?? `missing ${name}`);
    merged.prepare("ATTACH ? AS part").run(path);
    for (const { name, sql } of tables) {
      const body = sql
        .slice(sql.indexOf("("))
        .replace(/\breferences\s+["'`[]?(\w+)["'`\]]?/gi, (_, parent: string) => `REFERENCES ${getMergedName(parent)}`);
      merged.exec(`CREATE TABLE main.${getMergedName(name)} ${body}`);
      merged.exec(`INSERT OR IGNORE INTO main.${getMergedName(name)} SELECT * FROM part.${quoteIdentifier(name)}`);
    }
    merged.exec("DETACH part");
  }
  merged.close();
}
