import type { Database, Statement } from "better-sqlite3";
import { isSecretValue } from "@/core/contract/secrets";
import { foldWords, questionWords } from "@/core/text/words";
import { maxValueChars, toValueIndexKey } from "./index-format";
import type { ValueIndexTable } from "./index-plan";
import type { TextValueRow } from "./read-text-values";

/** Bounds the file, whatever the size of the database. */
const maxValuesPerColumn = 3_000_000;
/** Bounds memory. The primary key drops any duplicate that the `seen` set misses. */
const maxSeenValues = 100_000;
const maxInnerKeys = 12;
/** An address, id or hash, whose parts mean nothing alone. */
const opaqueValue = /^[!-~]*[\d@][!-~]*$/;

function buildIndexKeys(value: string): string[] {
  const words = foldWords(value);
  if (words.length === 0) return [];
  const keys = [toValueIndexKey(words)];
  if (opaqueValue.test(value)) return keys;
  for (let start = 1; start < words.length && keys.length <= maxInnerKeys; start++) {
    const word = words[start] ?? "";
    if (!questionWords.has(word) && !/^\d+$/.test(word)) keys.push(toValueIndexKey(words.slice(start)));
  }
  return keys;
}

/** Adds tables to a value index, or replaces them, in one transaction. Closing the file before `commit` discards it. */
export class ValueIndexWriter {
  private readonly statements: Record<"addTable" | "addColumn" | "addEntry" | "countEntries", Statement>;

  /** `removedTables` must include every table that is added and is already in the index. */
  constructor(
    private readonly index: Database,
    removedTables: string[] = [],
  ) {
    // Appending and then sorting once is several times faster than inserting in random order.
    index.exec("BEGIN IMMEDIATE; CREATE TEMP TABLE unsorted(key, is_inner, column_id, value, row_id)");
    const names = "(SELECT value FROM json_each(?))";
    for (const sql of [
      `UPDATE statistics SET obsolete_entry_count =
        obsolete_entry_count + (SELECT total(entry_count) FROM tables WHERE name IN ${names})`,
      `DELETE FROM tables WHERE name IN ${names}`,
      `DELETE FROM columns WHERE table_name IN ${names}`,
    ]) {
      index.prepare(sql).run(JSON.stringify(removedTables));
    }
    this.statements = {
      addTable: index.prepare("INSERT INTO tables VALUES (?, ?, ?, 0, ?, ?)"),
      addColumn: index.prepare("INSERT INTO columns VALUES (NULL, ?, ?)"),
      addEntry: index.prepare("INSERT INTO unsorted VALUES (?, ?, ?, ?, ?)"),
      countEntries: index.prepare("UPDATE tables SET entry_count = entry_count + ? WHERE name = ?"),
    };
  }

  /** Returns the function that adds a batch of the table's rows. */
  addTable({ schema, version, columns }: ValueIndexTable, isComplete: boolean): (rows: TextValueRow[]) => void {
    const { addTable, addColumn, addEntry, countEntries } = this.statements;
    addTable.run(schema.name, version, Number(isComplete), JSON.stringify(schema.id), schema.rowId ?? null);
    const states = columns.map((name) => ({
      id: addColumn.run(schema.name, name).lastInsertRowid,
      seen: new Set<string>(),
      valueCount: 0,
    }));
    return (rows) => {
      let entryCount = 0;
      for (const [columnIndex, column] of states.entries()) {
        if (column.seen.size > maxSeenValues) column.seen.clear();
        if (column.valueCount > maxValuesPerColumn) continue;
        for (const row of rows) {
          const value = row[columnIndex];
          if (typeof value !== "string" || column.seen.has(value)) continue;
          column.seen.add(value);
          if (value.length > maxValueChars || isSecretValue(value)) continue;
          column.valueCount++;
          for (const [start, key] of buildIndexKeys(value).entries()) {
            entryCount += addEntry.run(key, Math.min(start, 1), column.id, value, row[columns.length] ?? null).changes;
          }
        }
      }
      countEntries.run(entryCount, schema.name);
    };
  }

  commit(): void {
    const isMostlyObsolete =
      "SELECT obsolete_entry_count >= (SELECT total(entry_count) / 2 FROM tables) FROM statistics";
    if (this.index.prepare(isMostlyObsolete).pluck().get()) {
      this.index.exec(`DELETE FROM entries WHERE column_id NOT IN (SELECT id FROM columns);
        UPDATE statistics SET obsolete_entry_count = 0`);
    }
    this.index.exec(
      "INSERT OR IGNORE INTO entries SELECT * FROM unsorted ORDER BY 1, 2, 3, 4; DROP TABLE unsorted; COMMIT",
    );
  }
}
