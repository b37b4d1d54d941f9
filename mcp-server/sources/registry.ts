import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import type { Source } from "@/core/contract/sources";
import { readFormatVersion } from "@/core/contract/stored-format";

export interface SourceRecord extends Pick<Source, "key" | "id" | "name" | "kind" | "origin"> {
  /** The original name, from which ids are derived. */
  stem: string;
  owner: string | null;
  /** The path that was named on the command line, or a sample's id. Null for an upload. */
  location: string | null;
  /** Tells a database opened in place from a later file at the same path. */
  identity: string | null;
}

/** Increment when this table or the source directory layout changes, so that older versions refuse to open it. */
const formatVersion = 0;

const columns = "key, id, stem, name, kind, origin, owner, location, identity";

/** Every source registered in this data directory, shared by all processes that use it. */
export class SourceRegistry {
  private readonly database: Database.Database;
  private readonly dataVersion: Database.Statement;

  constructor(dataDir: string) {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    this.database = new Database(join(dataDir, "sources.sqlite"));
    readFormatVersion(this.database, formatVersion);
    this.database.exec(`
      CREATE TABLE IF NOT EXISTS sources (
        position INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        id TEXT NOT NULL,
        stem TEXT NOT NULL,
        name TEXT NOT NULL,
        kind TEXT NOT NULL,
        origin TEXT NOT NULL,
        owner TEXT,
        location TEXT,
        identity TEXT
      );
      CREATE TABLE IF NOT EXISTS account_ids (
        account TEXT NOT NULL,
        key TEXT NOT NULL REFERENCES sources (key) ON DELETE CASCADE,
        own_id TEXT NOT NULL,
        PRIMARY KEY (account, key)
      )`);
    this.dataVersion = this.database.prepare("PRAGMA data_version").pluck();
  }

  /** Changes when another process writes. */
  getDataVersion(): unknown {
    return this.dataVersion.get();
  }

  /** Oldest first. */
  listAll(): SourceRecord[] {
    return this.database.prepare<[], SourceRecord>(`SELECT ${columns} FROM sources ORDER BY position`).all();
  }

  /** The sources that an account has seen, each under the id that it has for that account. Oldest first. */
  listForAccount(account: string): SourceRecord[] {
    const sql = `
      SELECT ${columns.replace("id,", "own_id AS id,")} FROM sources JOIN account_ids USING (key)
      WHERE account = ? ORDER BY position`;
    return this.database.prepare<[string], SourceRecord>(sql).all(account);
  }

  setAccountSourceId(account: string, key: string, id: string): void {
    this.database.prepare("INSERT OR IGNORE INTO account_ids VALUES (?, ?, ?)").run(account, key, id);
  }

  insert(record: SourceRecord): void {
    const values = columns.replace(/\w+/g, ":$&");
    this.database.prepare(`INSERT INTO sources (${columns}) VALUES (${values})`).run(record);
  }

  update(key: string, column: "name" | "identity", value: string): void {
    this.database.prepare(`UPDATE sources SET ${column} = ? WHERE key = ?`).run(value, key);
  }

  delete(key: string): void {
    this.database.prepare("DELETE FROM sources WHERE key = ?").run(key);
  }

  close(): void {
    this.database.close();
  }

  /** Runs `callback` in an immediate transaction. */
  runInTransaction<Result>(callback: () => Result): Result {
    return this.database.transaction(callback).immediate();
  }
}
