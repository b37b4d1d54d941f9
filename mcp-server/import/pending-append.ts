import type { Database } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import type { ImportOptions } from "@/core/contract/import";
import type { TableChanges } from "@/core/contract/import-preview";
import { formatCount } from "@/core/text/format-text";
import { RowComparer } from "./compare-rows";
import {
  describeColumnChanges,
  type ExistingTable,
  getStagedSchema,
  hasColumn,
  listMissingColumns,
} from "./existing-table";
import type { StagedTable } from "./merge-table";
import { listUnitChanges, resolveUnitChanges } from "./unit-changes";

export const childTableProblem = "A table with child tables or further tables on its sheet cannot be updated by key.";

/** A staged table to append, with the table in the target and the staged tables that precede it there. */
export class PendingAppend {
  private readonly incoming: ExistingTable;
  private readonly previousTables: ExistingTable[];
  private readonly comparer: RowComparer;

  constructor(
    private readonly db: Database,
    private readonly staged: StagedTable,
    private readonly existing: ExistingTable | undefined,
    private readonly previousStaged: StagedTable[],
  ) {
    this.incoming = getStagedSchema(db, staged.stagedAs);
    this.previousTables = [
      ...(existing ? [existing] : []),
      ...previousStaged.map(({ stagedAs }) => getStagedSchema(db, stagedAs)),
    ];
    this.comparer = new RowComparer(db, this.incoming, this.previousTables);
  }

  /** Compares the rows, then deletes the repeated ones, so that a later file is compared with the right total. */
  previewChanges(appendError?: AskliteError, units?: ImportOptions["units"]): TableChanges | undefined {
    const [table] = this.previousTables;
    if (!table) return undefined;
    // The key for child tables is added to the staged table only after this comparison.
    const isFileColumn = ({ name }: { name: string }): boolean =>
      name !== `${table.name}_key` || hasColumn(this.incoming, name);
    const previous = { ...table, columns: table.columns.filter(isFileColumn) };
    const unitChanges = this.listUnitChanges();
    if (units)
      resolveUnitChanges(this.db, { ...this.staged, report: structuredClone(this.staged.report) }, unitChanges, units);
    const hasSharedColumn = this.incoming.columns.some(({ name }) => hasColumn(previous, name));
    const rows = this.comparer.compareRows();
    const changes = {
      rows,
      columnChanges: describeColumnChanges(
        previous,
        this.incoming,
        (oldType, newType) => newType === "TEXT" && /INT|REAL/.test(oldType),
      ),
      isWider:
        listMissingColumns(previous, this.incoming).length === 0 &&
        this.incoming.columns.length > previous.columns.length,
      unitChanges,
      appendProblem: hasSharedColumn ? appendError?.message : "The file has none of the table's columns.",
      upsertProblem: this.findUpsertProblem(rows.key !== undefined),
    };
    this.comparer.deleteRepeatedRows();
    return changes;
  }

  /** Checks the units, then deletes or reports the repeated rows. A child table's rows repeat only with their parent's. */
  prepareRows(units: ImportOptions["units"], isChildTable: boolean): void {
    if (this.previousTables.length === 0) return;
    const { report, mode } = this.staged;
    resolveUnitChanges(this.db, this.staged, this.listUnitChanges(), units);
    if (mode === "upsert") {
      const key = this.comparer.findKey();
      const problem = isChildTable ? childTableProblem : this.findUpsertProblem(key !== undefined);
      if (problem) throw new AskliteError("bad_file", problem, "Replace it or append to it.");
      this.staged.upsertKey = key?.columns;
    }
    if (isChildTable || mode === "upsert") return;
    const isSkipped = mode === "append-new";
    const repeatedRowCount = isSkipped ? this.comparer.deleteRepeatedRows() : this.comparer.countRepeatedRows();
    if (repeatedRowCount === 0) return;
    if (isSkipped) report.rows -= repeatedRowCount;
    report.notes.push(
      `${isSkipped ? "Skipped" : "Appended"} ${formatCount(repeatedRowCount, "row")} that the table had already.`,
    );
  }

  private findUpsertProblem(hasKey: boolean): string | undefined {
    const [missingName] = this.previousTables.flatMap((table) => listMissingColumns(table, this.incoming));
    if (missingName) return `The file has no column ${missingName}, so updated rows would lose their values in it.`;
    return hasKey ? undefined : "No column identifies a row, so changed rows cannot be told from new ones.";
  }

  private listUnitChanges(): TableChanges["unitChanges"] {
    const [previous] = this.previousTables;
    return previous
      ? listUnitChanges(this.db, this.staged, previous, this.existing ? undefined : this.previousStaged[0])
      : [];
  }
}
