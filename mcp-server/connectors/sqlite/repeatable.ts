import type { Database } from "better-sqlite3";
import type { Limits } from "@/core/contract/limits";
import { getStatementVerb } from "@/core/sql/sql-tokens";
import type { CompiledQuery } from "../connection";
import { prepareRead, sliceSqlByTokens } from "./prepare";

/** SQLite calls these deterministic, yet they read the clock when given no value or 'now', which a cell may hold. */
const clockFunctions = ["date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"];
const deterministicFlag = 0x800;

/**
 * Whether a statement is sure to give the same rows until the database changes. This reads the compiled program,
 * so it sees through views. Virtual tables can report on anything, so they never count.
 */
export function isRepeatable(database: Database, query: CompiledQuery, limits: Limits): boolean {
  const { tokens, bindings } = prepareRead(database, query, limits);
  if (!["SELECT", "VALUES"].includes(getStatementVerb(tokens))) return false;

  const selectNondeterministic = database.prepare<[], string>(
    `SELECT name FROM pragma_function_list WHERE NOT flags & ${deterministicFlag}`,
  );
  const volatileFunctions = new Set([...clockFunctions, ...selectNondeterministic.pluck().all()]);
  const program = database.prepare<unknown[], { opcode: string; p4: string }>(
    `EXPLAIN ${sliceSqlByTokens(query.sql, tokens)}`,
  );
  return program.all(...bindings).every(({ opcode, p4 }) => {
    const callsFunction = opcode === "Function" || opcode === "PureFunc";
    return opcode !== "VOpen" && !(callsFunction && volatileFunctions.has(p4.replace(/\(.*/, "")));
  });
}
