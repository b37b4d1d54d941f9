import { setTimeout as sleep } from "node:timers/promises";
import type { Actor } from "@/lib/auth/actor";
import { reportError } from "@/lib/platform/log";
import { overviewQuestion, type SourceOption } from "@/lib/threads/source-option";

/**
 * Generates questions from the database's schema. Returns none if it is unreadable; asking a question reports that
 * error.
 */
export function getSuggestedQuestions(actor: Actor, { id, kind }: SourceOption): Promise<string[]> | undefined {
  if (kind !== "database") return undefined;
  return generateQuestions(actor, id).catch((error: unknown) => {
    reportError(error);
    return [];
  });
}

async function generateQuestions(actor: Actor, database: string): Promise<string[]> {
  // Loading the planner blocks the event loop, so the page's shell is sent first.
  await sleep(0);
  const { loadPlannerSchema } = await import("@/lib/planner/load-schema");
  const [schema, { suggestQuestions }] = await Promise.all([
    loadPlannerSchema(actor, database),
    import("@/lib/planner/suggest"),
  ]);
  return [overviewQuestion, ...suggestQuestions(schema)];
}
