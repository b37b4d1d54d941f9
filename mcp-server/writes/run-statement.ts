import type { Database } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import type { Limits } from "@/core/contract/limits";
import { findName } from "@/core/contract/similar-names";
import type { ToolOutput } from "@/core/contract/tools";
import type { WriteEffect } from "@/core/contract/tools/writes";
import { getKeyword, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import type { CompiledQuery } from "../connectors/connection";
import { countRows } from "../connectors/sqlite/count-rows";
import { guardWrite } from "../connectors/sqlite/guard";
import { bindParameters } from "../connectors/sqlite/parameters";
import { prepareGuarded } from "../connectors/sqlite/prepare";
import { listTables } from "../connectors/sqlite/tables";
import { encodeCell } from "../query/cells";
import type { JobContext } from "../runner-pool/job";
import { createReplacedRowCounter } from "./replaced-rows";
import { commitWithRetry, withWriteLock } from "./transaction";

type Drop = WriteEffect["drops"][number];
type ExecuteResult = ToolOutput<"run_exec">;

/** The job behind `run_exec`. */
export function executeWrite(query: CompiledQuery & { path: string }, job: JobContext): Promise<ExecuteResult> {
  const tokens = guardWrite(query.sql, job.limits);
  return withWriteLock(query.path, job, async (database) => {
    const result = runStatement(database, query, tokens);
    await commitWithRetry(database, job);
    return result;
  });
}

function runStatement(database: Database, { sql, params }: CompiledQuery, tokens: SqlToken[]): ExecuteResult {
  const statement = prepareGuarded(database, sql, tokens).safeIntegers();
  const bindings = bindParameters(tokens, params);
  const { changes, lastInsertRowid } = statement.run(...bindings);
  if (database.prepare("SELECT 1 FROM temp.sqlite_schema").get()) {
    throw new AskliteError(
      "invalid_request",
      "A TEMP object is dropped when this call ends.",
      "Use WITH, or a permanent table.",
    );
  }
  return { rows_affected: changes, last_row_id: encodeCell(lastInsertRowid) as number | string };
}

/** Runs a write inside the open transaction of a fresh connection, and returns its effect. */
export function measureWrite(database: Database, sql: string, limits: Limits): WriteEffect {
  const tokens = guardWrite(sql, limits);
  const isDrop = getKeyword(tokens[0]) === "DROP";
  const previousObjects = isDrop ? listDroppableObjects(database, tokens) : [];
  const countReplaced = createReplacedRowCounter(database, tokens);
  const { rows_affected } = runStatement(database, { sql }, tokens);
  const total = database.prepare<[], number>("SELECT total_changes()").pluck().get() ?? 0;
  const rows_replaced = countReplaced(rows_affected) || undefined;
  if (!isDrop) return { rows_affected, rows_changed: total, rows_replaced, drops: parseDroppedColumn(tokens) };

  const remainingObjects = new Set(listDroppableObjects(database, []).map(({ type, name }) => `${type} ${name}`));
  const drops = previousObjects.filter(({ type, name }) => !remainingObjects.has(`${type} ${name}`));
  const droppedRows = drops.find(({ type }) => type === "table")?.rows ?? 0;
  // SQLite counts a dropped table's own rows only when other tables refer to it.
  return { rows_affected: 0, rows_changed: total - rows_affected + droppedRows, drops };
}

/** Lists all schema objects, with the row count of the table that the statement's last token names, if any. */
function listDroppableObjects(database: Database, tokens: SqlToken[]): Drop[] {
  const tables = listTables(database).flatMap(({ name, kind }) => (kind === "view" ? [] : [name]));
  const last = tokens.at(-1);
  const target = last && findName(unquoteToken(last), tables);
  const others = database.prepare<[], Drop>(
    "SELECT type, name FROM sqlite_schema WHERE type <> 'table' AND sql NOT NULL",
  );
  return [
    ...tables.map(
      (name): Drop => ({ type: "table", name, rows: name === target ? countRows(database, name) : undefined }),
    ),
    ...others.all(),
  ];
}

/** From `ALTER TABLE table DROP [COLUMN] column`. */
function parseDroppedColumn(tokens: SqlToken[]): Drop[] {
  const drop = tokens.findIndex((token) => getKeyword(token) === "DROP");
  const [table, column] = [tokens[drop - 1], tokens.at(-1)];
  const dropsColumn = tokens.length === drop + 2 || getKeyword(tokens[drop + 1]) === "COLUMN";
  if (getKeyword(tokens[0]) !== "ALTER" || !table || !column || !dropsColumn) return [];
  return [{ type: "column", name: `${unquoteToken(table)}.${unquoteToken(column)}` }];
}
