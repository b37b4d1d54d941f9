import { z } from "zod";
import { type ErrorCode, isAskliteError } from "@/core/contract/errors";
import { createLimitError } from "@/core/contract/limits";
import type { Actor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";
import { prepareStatement, runInTransaction } from "@/lib/platform/history/database";
import { getSettings } from "@/lib/platform/settings";
import { parseExampleSql } from "@/lib/threads/example-queries";
import { canEditRecord, deleteRecord, requireEditableRecord, requireSourceAccess, type SourceIdentity } from "./access";
import type { CheckedExample, SavedExample } from "./records";
import { dependsOnPreviousQuestion, isRepeatable, toQuestionKey } from "./repeatable";

export const exampleSchema = z.object({
  /** Absent for a new example. */
  id: z.int().optional(),
  question: z.string().trim().min(1, "Write the question."),
  sql: z.string().trim().min(1, "Write the SQL."),
  /** The question before it in its thread. */
  follows: z.string().optional(),
});

interface ExampleRow {
  id: number;
  owner: string;
  question: string;
  follows: string;
  sql: string;
  saved_on: string;
}

const compileErrors: ErrorCode[] = ["sql_error", "unknown_table", "unknown_column", "not_read_only", "invalid_request"];

export function listExamples(actor: Actor, source: SourceIdentity): SavedExample[] {
  requireSourceAccess(actor, source);
  const query = prepareStatement<ExampleRow>("SELECT * FROM examples WHERE source_key = ? ORDER BY id DESC");
  return query.all(source.key).map((row) => ({
    id: row.id,
    question: row.question,
    sql: row.sql,
    follows: row.follows || undefined,
    savedOn: row.saved_on,
    editable: canEditRecord(actor, row),
  }));
}

async function compileExampleSql(actor: Actor, source: SourceIdentity, script: string): Promise<void> {
  for (const { sql } of parseExampleSql(script)) await callTool(actor, "explain", { database: source.id, sql });
}

/** Compiles the example against the database as it is now, without running it. */
export async function checkExample(
  actor: Actor,
  source: SourceIdentity,
  example: SavedExample,
): Promise<CheckedExample> {
  try {
    await compileExampleSql(actor, source, example.sql);
    return { ...example, repeatable: isRepeatable(example) };
  } catch (error) {
    if (!isAskliteError(error) || !compileErrors.includes(error.code)) throw error;
    return { ...example, repeatable: false, problem: error.message };
  }
}

/** Saves SQL that compiles and only reads. A question has one example: a new one replaces the actor's last. */
export async function saveExample(
  actor: Actor,
  source: SourceIdentity,
  { id, question, sql, follows = "" }: z.infer<typeof exampleSchema>,
): Promise<number> {
  requireSourceAccess(actor, source);
  const { limits } = getSettings();
  const length = Math.max(question.length, follows.length);
  if (length > limits.questionChars) {
    throw createLimitError("The question", length, "questionChars", limits);
  }
  await compileExampleSql(actor, source, sql);

  const key = toQuestionKey(question);
  const contextQuestion = dependsOnPreviousQuestion({ question, sql }) ? follows : "";
  return runInTransaction(() => {
    if (id !== undefined) requireEditableRecord(actor, source, "examples", id);
    const selectDuplicateSql = "SELECT id FROM examples WHERE source_key = ? AND question_key = ? AND follows = ?";
    const duplicate = prepareStatement<{ id: number }>(selectDuplicateSql).get(source.key, key, contextQuestion);
    if (duplicate && duplicate.id !== id) deleteRecord(actor, source, "examples", duplicate.id);
    const saved = prepareStatement(`
      INSERT INTO examples VALUES (?, ?, ?, ?, ?, ?, ?, date('now'))
      ON CONFLICT (id) DO UPDATE SET question = excluded.question, question_key = excluded.question_key,
        follows = excluded.follows, sql = excluded.sql`).run(
      id ?? null,
      source.key,
      actor.id,
      question,
      key,
      contextQuestion,
      sql,
    );
    return id ?? Number(saved.lastInsertRowid);
  });
}
