import { AskliteError, type ErrorBody, toErrorBody } from "@/core/contract/errors";
import type { WriteEffect } from "@/core/contract/tools/writes";
import type { Actor } from "@/lib/auth/actor";
import { authorize } from "@/lib/auth/authorize";
import { callTool } from "@/lib/mcp";
import type { ChatMessage, ToolPart, WriteRecord } from "@/lib/threads/chat-message";
import { getWriteRecord } from "@/lib/threads/message-parts";
import { getMessage, replaceMessage } from "@/lib/threads/messages";
import { getThread, type Thread } from "@/lib/threads/threads";

/** Identifies a stored write. Its SQL is always read from the stored message, never from the client. */
export interface WriteLocator {
  threadId: string;
  messageId: string;
  toolCallId: string;
}

/** The updated message, with `problem` set if the requested action was not performed. */
export interface WriteDecisionResult {
  message: ChatMessage;
  problem?: ErrorBody;
}

const alreadyDecidedError: ErrorBody = { code: "conflict", message: "This change had already been decided." };

/** Runs the write at most once, and only if its effect still equals `approvedEffect`. */
export async function approveWrite(
  actor: Actor,
  locator: WriteLocator,
  approvedEffect: WriteEffect,
): Promise<WriteDecisionResult> {
  const { message, write, sql, database } = findWrite(actor, locator);
  if (write.state !== "proposed") return { message, problem: alreadyDecidedError };
  // Stored before anything is awaited, so neither a second click nor a crash can run it twice.
  saveWrite(actor, locator, { ...write, state: "applying" });
  try {
    const { undo_id, ...effect } = await callTool(actor, "apply_write", { database, sql, approved: approvedEffect });
    return { message: saveWrite(actor, locator, { state: "applied", effect, undoId: undo_id }) };
  } catch (error) {
    const problem = toErrorBody(error);
    // The commit state is unknown, so the write is not proposed again.
    if (problem.code === "unavailable") return { message: findWrite(actor, locator).message, problem };
    const repeatedDryRun =
      problem.code === "conflict" ? callTool(actor, "dry_run_write", { database, sql }) : undefined;
    const effect = (await repeatedDryRun?.catch(() => undefined)) ?? write.effect;
    return { message: saveWrite(actor, locator, { state: "proposed", effect }), problem };
  }
}

export function rejectWrite(actor: Actor, locator: WriteLocator): WriteDecisionResult {
  const { message, write } = findWrite(actor, locator);
  if (write.state !== "proposed") return { message, problem: alreadyDecidedError };
  return { message: saveWrite(actor, locator, { ...write, state: "rejected" }) };
}

export async function undoWrite(actor: Actor, locator: WriteLocator): Promise<WriteDecisionResult> {
  const { message, write, database } = findWrite(actor, locator);
  if (!write.undoId) return { message, problem: { code: "conflict", message: "There is nothing to undo." } };
  await callTool(actor, "undo_write", { database, undo_id: write.undoId });
  return { message: saveWrite(actor, locator, { state: "undone", effect: write.effect }) };
}

/** True for as long as nothing else has changed the database. */
export async function canUndoWrite(actor: Actor, locator: WriteLocator): Promise<boolean> {
  const { write, database } = findWrite(actor, locator);
  const { undo_id } = await callTool(actor, "undoable_write", { database });
  return undo_id !== undefined && undo_id === write.undoId;
}

interface WriteContext {
  thread: Thread;
  message: ChatMessage;
  part: Extract<ToolPart, { type: "tool-run_exec" }>;
  write: WriteRecord;
  sql: string;
  database: string;
}

function findWrite(actor: Actor, { threadId, messageId, toolCallId }: WriteLocator): WriteContext {
  authorize(actor, "admin");
  const thread = getThread(actor, threadId);
  const message = getMessage(thread, messageId);
  const part = message.parts
    .filter((part) => part.type === "tool-run_exec")
    .find((part) => part.toolCallId === toolCallId);
  const write = part && getWriteRecord(part);
  // Use the key: the id may have been reassigned to another file.
  const database = thread.source?.key;
  if (!write || !part.input?.sql || !database) throw new AskliteError("not_found", "There is no such change.");
  return { thread, message, part, write, sql: part.input.sql, database };
}

function saveWrite(actor: Actor, locator: WriteLocator, write: WriteRecord): ChatMessage {
  const { thread, message, part } = findWrite(actor, locator);
  part.output = write;
  const hasPendingWrite = message.parts.some(
    (other) => other.type === "tool-run_exec" && getWriteRecord(other)?.state === "proposed",
  );
  message.metadata = { ...message.metadata, status: hasPendingWrite ? "needs_approval" : "answered" };
  replaceMessage(thread, message);
  return message;
}
