import type { Source } from "@/core/contract/sources";
import type { Actor } from "@/lib/auth/actor";
import type { Note } from "@/lib/knowledge/records";
import type { PlannerSchema } from "@/lib/planner/schema/catalog";
import type { ChartHint } from "@/lib/results/chart/spec";
import type { CheckedRows } from "@/lib/threads/chat-message";

export type Locale = "en" | "zh";

export interface AnalysisContext {
  actor: Actor;
  source: Source;
  schema: PlannerSchema;
  notes: Note[];
  locale: Locale;
  /** The user's date, as YYYY-MM-DD. */
  today: string;
  timeZone: string;
  signal: AbortSignal;
}

/** Stored in the answer as a `run_select` call. */
export interface TitledResult {
  input: { sql: string; title: string } & ChartHint;
  output: CheckedRows;
}

export interface Analysis {
  /** Paragraphs of plain text. */
  findings: string[];
  /** Sentences that state what was analyzed, what was not, and which inferences the figures depend on. */
  scope: string[];
  results: TitledResult[];
  /** Set if `results` can be saved as a board. */
  boardTitle?: string;
  /** Questions to ask next. */
  choices?: string[];
  isDeclined?: boolean;
}

export function createDeclinedAnalysis(reason: string, choices?: string[]): Analysis {
  return { findings: [reason], scope: [], results: [], choices, isDeclined: true };
}
