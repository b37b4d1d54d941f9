import type { Database, Statement } from "better-sqlite3";
import { AskliteError } from "@/core/contract/errors";
import type { Limits } from "@/core/contract/limits";
import type { SqlToken } from "@/core/sql/sql-tokens";
import type { CompiledQuery } from "../connection";
import { createNotReadOnlyError, guardRead } from "./guard";
import { addNameHint } from "./name-hints";
import { bindParameters } from "./parameters";

export interface PreparedRead {
  /** Gives each row as an array, with integers as BigInts. */
  statement: Statement<unknown[], unknown[]>;
  /** Spread these into `iterate` or `all`. */
  bindings: unknown[];
  tokens: SqlToken[];
}

/** The only entry point for caller-supplied SQL on a read connection. */
export function prepareRead(database: Database, { sql, params }: CompiledQuery, limits: Limits): PreparedRead {
  const tokens = guardRead(sql, limits);
  const statement = prepareGuarded(database, sql, tokens);
  // The guard has already validated a PRAGMA by name; SQLite marks even a bare `journal_mode` as a write.
  const isReadOnly = statement.readonly || tokens[0]?.text.toUpperCase() === "PRAGMA";
  if (!isReadOnly || !statement.reader) throw createNotReadOnlyError("This is not a reading statement.");
  return { statement: statement.raw().safeIntegers(), bindings: bindParameters(tokens, params), tokens };
}

/** The part of the SQL that the tokens span. */
export function sliceSqlByTokens(sql: string, tokens: SqlToken[]): string {
  return sql.slice(tokens[0]?.start, tokens.at(-1)?.end);
}

/** Prepares what the guard has passed, and turns an unknown name into an error with a hint. */
export function prepareGuarded(database: Database, sql: string, tokens: SqlToken[]): PreparedRead["statement"] {
  try {
    return database.prepare(sliceSqlByTokens(sql, tokens));
  } catch (error) {
    if (error instanceof RangeError) throw new AskliteError("invalid_request", `${error.message}.`);
    throw addNameHint(error, database, tokens);
  }
}
