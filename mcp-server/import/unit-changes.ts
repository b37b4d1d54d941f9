import type { Database } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import type { ImportOptions } from "@/core/contract/import";
import { hasImportAnnotation, importAnnotations } from "@/core/contract/import-annotations";
import { describeUnitChange } from "@/core/contract/import-changes";
import type { UnitChange } from "@/core/contract/import-preview";
import { quoteIdentifier } from "@/core/sql/quote";
import { parseDdlAnnotations } from "../connectors/sqlite/ddl-annotations";
import { readTableSql } from "./annotate-table";
import { type ExistingTable, hasColumn } from "./existing-table";
import type { StagedTable } from "./merge-table";
import { buildCreateTableSql } from "./table-writer";

const fractionUnit = "fractions (0.15 for 15%)";
const currencyUnit = /\p{Sc}|^[A-Z]{3}$|^(?:kr|zł|Kč|Ft|Fr)\.?$/u;

/** Lists the columns whose unit in `staged` differs from that in `previous`, a table in `target` or one staged before. */
export function listUnitChanges(
  db: Database,
  staged: StagedTable,
  previous: ExistingTable,
  previousStaged?: StagedTable,
): UnitChange[] {
  const previousSql = previousStaged
    ? buildCreateTableSql("t", previousStaged.columns)
    : readTableSql(db, previous.name);
  const [previousComments, stagedComments] = [previousSql, buildCreateTableSql("t", staged.columns)].map(
    (sql) => parseDdlAnnotations(sql, "table").columns,
  );
  return staged.columns.flatMap(({ name: column, decimal }) => {
    if (!decimal || !hasColumn(previous, column)) return [];
    let before = parseUnit(previousComments?.get(column.toLowerCase())?.comment);
    let after = parseUnit(stagedComments?.get(column.toLowerCase())?.comment);
    if (before === "%" && !after && hasOnlyFractions(db, staged.stagedAs, column)) after = fractionUnit;
    if (after === "%" && !before && hasOnlyFractions(db, previous.qualifiedName, column)) before = fractionUnit;
    if (!before || !after || before === after) return [];
    const isRescaled = [before, after].every((unit) => unit === "%" || unit === fractionUnit);
    return { column, before, after, factor: isRescaled ? (before === "%" ? 100 : 0.01) : undefined };
  });
}

/** Prepares `staged` for appending despite `changes`. Throws unless `units` says how. */
export function resolveUnitChanges(
  db: Database,
  staged: StagedTable,
  changes: UnitChange[],
  units: ImportOptions["units"],
): void {
  const { report } = staged;
  if (changes.length > 0 && !units) {
    const message = `Appending ${report.file} to "${report.name}" would mix units. ${changes.map(describeUnitChange).join(" ")}`;
    throw new AskliteError("bad_file", message, "Import it as a new table, or choose how to treat the units.");
  }
  for (const change of changes) {
    const isConverted = units === "convert" && change.factor !== undefined;
    if (isConverted) {
      const column = quoteIdentifier(change.column);
      const sql = `UPDATE ${staged.stagedAs} SET ${column} = round(${column} * ?, 12) WHERE typeof(${column}) <> 'text'`;
      db.prepare(sql).run(change.factor);
    } else if (currencyUnit.test(change.after)) {
      staged.columns.find(({ name }) => name === change.column)?.annotations?.push(importAnnotations.severalCurrencies);
    }
    report.notes.push(`${describeUnitChange(change)} The file's values were ${isConverted ? "" : "not "}converted.`);
  }
}

function parseUnit(comment = ""): string | undefined {
  if (hasImportAnnotation(comment, "percentFraction")) return fractionUnit;
  // A comment that an append added precedes the original one, with no separator.
  const text = Object.values(importAnnotations).reduce<string>(
    (rest, annotation) => rest.replace(annotation, ";"),
    comment,
  );
  return /(?:^|;)\s*in (\S+?)\s*(?:;|$)/.exec(text)?.[1];
}

/** Whether the column's numbers all lie between -1 and 1, and one is not an integer. */
function hasOnlyFractions(db: Database, table: string, name: string): boolean {
  const column = quoteIdentifier(name);
  const sql = `SELECT max(abs(${column} * 1.0)) <= 1 AND max(${column} <> round(${column})) FROM ${table} WHERE typeof(${column}) <> 'text'`;
  return db.prepare(sql).pluck().get() === 1;
}
