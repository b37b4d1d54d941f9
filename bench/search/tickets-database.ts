import { rmSync } from "node:fs";
import Database from "better-sqlite3";
import { buildTickets } from "@/data/tickets";
import { ensureCachedPath } from "../harness/cache";

export const lastDay = "2026-06-30";

/**
 * Resamples the sample tickets' titles and descriptions over two years. The vocabulary of a few hundred words is a
 * worst case: each term occurs in tens of thousands of rows.
 */
export function prepareTicketsDatabase(rowCount: number): Promise<string> {
  return ensureCachedPath(`tickets-${rowCount}.sqlite`, (path) => {
    const samplePath = `${path}.sample`;
    rmSync(samplePath, { force: true });
    buildTickets(samplePath, lastDay);
    const db = new Database(path);
    db.prepare("ATTACH ? AS sample").run(samplePath);
    db.exec(`
      CREATE TABLE tickets (id INTEGER PRIMARY KEY, title TEXT, description TEXT, severity TEXT, created_at TEXT);
      WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT ${rowCount})
      INSERT INTO main.tickets
      SELECT n, title, description, severity, datetime('${lastDay}', (730.0 * n / ${rowCount} - 729) || ' days')
      FROM numbers JOIN sample.tickets ON id = 1 + n * 2654435761 % 4294967291 % (SELECT max(id) FROM sample.tickets);
      CREATE INDEX main.tickets_by_creation ON tickets (created_at)`);
    db.close();
    rmSync(samplePath);
  });
}
