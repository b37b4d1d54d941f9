import type { JSONValue } from "ai";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { Example, Note } from "@/lib/knowledge/records";
import type { MessageMetadata } from "@/lib/threads/chat-message";
import type { PlannerSchema } from "./schema/catalog";

/** What the agent passes to the planner, so that it never parses a prompt. */
export interface PlannerInput {
  question: string;
  /** Absent when the thread is about documents or all sources, where only search applies. */
  schema?: PlannerSchema;
  notes: Note[];
  examples: Example[];
  /** The plan of the last answered question, as the planner returned it. */
  previousPlan?: JSONValue;
  /** The query of the last answer, if it has no plan because it came from the query builder. */
  previousQuery?: SemanticQuery;
  /** The SQL of the last answer, if it has neither a plan nor a query. */
  previousSql?: string;
  /** The asker's date, as YYYY-MM-DD. */
  today: string;
  allowWrites: boolean;
  /** The source is of a kind that `--allow-writes` does not make writable. */
  isReadOnlySource?: boolean;
}

/** What the planner returns in `providerMetadata.builtin` when it finishes. `declineCode` is set if it declines. */
export type PlannerOutput = Pick<MessageMetadata, "plan" | "choices" | "declineCode" | "partialQuery" | "synonyms">;
