import type { Source } from "@/core/contract/sources";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { Actor } from "@/lib/auth/actor";
import type { CompiledSemanticQuery } from "@/lib/sources/checked-select";
import type { ChatMessage } from "@/lib/threads/chat-message";
import type { Thread } from "@/lib/threads/threads";

/** One question, with everything that answering it depends on. */
export interface Turn {
  /** Restricted to the thread's source, so that no tool call can access another. */
  actor: Actor;
  /** Absent for a thread about all sources. */
  source?: Source;
  thread: Thread;
  question: string;
  /** From the query builder: it runs in place of a model. */
  query?: SemanticQuery;
  timeZone?: string;
  /** The thread's latest messages before this question, with result rows replaced by summaries. */
  previousMessages: ChatMessage[];
  signal: AbortSignal;
  /** The statement that the planner compiled. `run_select` attaches `semantic` to its rows. */
  compiledQuery?: CompiledSemanticQuery;
}
