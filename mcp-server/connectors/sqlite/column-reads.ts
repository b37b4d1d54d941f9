import type { Database } from "better-sqlite3";
import type { ColumnReference } from "@/core/contract/lineage";
import { prepareCached } from "./statement-cache";
import { listColumnNames, type TableEntry } from "./tables";

interface Instruction {
  opcode: string;
  p1: number;
  p2: number;
  p3: number;
  p4: string | null;
}

/** The b-tree of a table or an index. */
interface Btree {
  table: string;
  columns: string[];
  /** For each field of a record, the columns that it can hold. */
  fields: string[][];
  /** The INTEGER PRIMARY KEY column, if there is one. */
  rowid: string[];
}

const openOpcodes = /^(?:OpenRead|OpenWrite|ReopenIdx)$/;
const rowidOpcodes = /^(?:Rowid|IdxRowid|SeekRowid)$/;
/** These compare the first P4 fields of an index or, with no P4, the rowid. */
const keyOpcodes = /^(?:(?:Seek|Idx)[GL][ET]|Found|NotFound)$/;

/** The stored columns that a statement's bytecode reads. A write, and a virtual table, read every column. */
export function findColumnReads(
  database: Database,
  sql: string,
  bindings: unknown[],
  virtualTables: TableEntry[],
): ColumnReference[] {
  const program = database.prepare<unknown[], Instruction>(`EXPLAIN ${sql}`).all(...bindings);
  const isWrite = program.some(({ opcode, p2 }) => opcode === "Transaction" && p2 !== 0);
  const reads = virtualTables.flatMap(({ name }) => toReferences(name, listColumnNames(database, name)));
  const byCursor = Map.groupBy(program, ({ p1 }) => p1);
  for (const { opcode, p1: cursor, p2: rootPage, p3: schemaIndex } of program) {
    const btree = openOpcodes.test(opcode) && schemaIndex === 0 ? describeBtree(database, rootPage) : undefined;
    if (!btree) continue;
    const columns = isWrite ? btree.columns : (byCursor.get(cursor) ?? []).flatMap((step) => listColumns(step, btree));
    reads.push(...toReferences(btree.table, columns));
  }
  return reads;
}

function toReferences(table: string, columns: string[]): ColumnReference[] {
  return [...new Set(columns)].map((column) => ({ table, column }));
}

function listColumns({ opcode, p2, p4 }: Instruction, { columns, fields, rowid }: Btree): string[] {
  if (opcode === "Column") return fields[p2] ?? columns;
  if (keyOpcodes.test(opcode)) return Number(p4) ? fields.slice(0, Number(p4)).flat() : rowid;
  return rowidOpcodes.test(opcode) ? rowid : [];
}

/** Undefined for `sqlite_schema`, which holds no user data. */
function describeBtree(database: Database, rootPage: number): Btree | undefined {
  const entry = prepareCached<{ name: string; table: string }>(
    database,
    `SELECT name, tbl_name AS "table" FROM main.sqlite_schema WHERE rootpage = ? AND rootpage > 0`,
  ).get(rootPage);
  if (!entry) return undefined;
  const declared = prepareCached<{ name: string; type: string; pk: number; hidden: number }>(
    database,
    "SELECT name, type, pk, hidden FROM pragma_table_xinfo(?, 'main')",
  ).all(entry.table);
  // Has rows for an index and for a WITHOUT ROWID table.
  const indexed = prepareCached<{ cid: number; name: string | null }>(
    database,
    "SELECT cid, name FROM pragma_index_xinfo(?, 'main') ORDER BY seqno",
  ).all(entry.name);

  const columns = declared.map(({ name }) => name);
  const keys = declared.filter(({ pk }) => pk > 0);
  const rowid = keys.length === 1 ? keys.filter(({ type }) => /^integer$/i.test(type)).map(({ name }) => name) : [];
  // `cid` is -1 for the rowid and -2 for an expression. `hidden` is 2 for a generated column that is not stored.
  const fields =
    indexed.length > 0
      ? indexed.map(({ cid, name }) => (name === null ? (cid === -1 ? rowid : columns) : [name]))
      : declared.filter(({ hidden }) => hidden !== 2).map(({ name }) => [name]);
  return { table: entry.table, columns, fields, rowid };
}
