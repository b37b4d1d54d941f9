import { createContext } from "react";
import type { RunSql } from "@/components/result/sql-editor";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { Conversation } from "./conversation";

export interface LiveThread {
  conversation: Conversation;
  /** The id of the thread's source. Absent if the source was removed. */
  sourceId?: string;
  /** The id of the database that SQL runs on. Absent for documents, all sources, or a removed database. */
  database?: string;
  /** False while an answer is running. */
  canAsk: boolean;
  /** If `replacedId` is the id of a previous question, replaces that question. A `query` runs with no model. */
  ask: (text: string, replacedId?: string, query?: SemanticQuery) => void;
  runSql: RunSql;
}

/** The thread actions available to messages. Without a provider, messages are read-only, as on a share page. */
export const ThreadContext = createContext<LiveThread | undefined>(undefined);
