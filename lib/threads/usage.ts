import type { Actor } from "@/lib/auth/actor";
import { prepareStatement } from "../platform/history/database";
import type { MessageMetadata } from "./chat-message";

export interface AccountUsage {
  owner: string;
  questions: number;
  inputTokens: number;
  outputTokens: number;
}

/** Stored separately from threads, so that deleting a thread does not delete its token usage. */
export function recordUsage(actor: Actor, { model = "", inputTokens = 0, outputTokens = 0 }: MessageMetadata): void {
  prepareStatement(`
    INSERT INTO token_usage VALUES (?, date('now'), ?, 1, ?, ?)
    ON CONFLICT DO UPDATE SET questions = questions + 1,
      input_tokens = input_tokens + excluded.input_tokens,
      output_tokens = output_tokens + excluded.output_tokens`).run(actor.id, model, inputTokens, outputTokens);
}

/** Totals for the last `days`: every account's for an administrator, and otherwise the actor's own. */
export function listUsage(actor: Actor, days = 30): AccountUsage[] {
  return prepareStatement<AccountUsage>(`
    SELECT owner, sum(questions) AS questions, sum(input_tokens) AS inputTokens, sum(output_tokens) AS outputTokens
    FROM token_usage WHERE day > date('now', ?) AND (? OR owner = ?)
    GROUP BY owner`).all(`-${days} days`, Number(actor.role === "admin"), actor.id);
}
