import type { JSONValue, StepStartUIPart, TextUIPart, ToolUIPart, UIMessage, UIMessageChunk } from "ai";
import type { ErrorBody } from "@/core/contract/errors";
import type { FlatQuery, FlatSearch } from "@/core/contract/flat-queries";
import type { Rows } from "@/core/contract/rows";
import type { ToolOutput } from "@/core/contract/tools";
import type { WriteEffect } from "@/core/contract/tools/writes";
import type { ColumnInfo } from "@/core/contract/value-format";
import type { Definition } from "@/core/semantic/definitions/definition";
import type { LoweredQuery } from "@/core/semantic/lower-query";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { ChartHint, ChartSpec } from "@/lib/results/chart/spec";

type AnswerStatus = "running" | "answered" | "declined" | "needs_approval" | "stopped" | "failed";

/** The synonym that can be saved if the user picks `choice` for an unknown word. */
export interface SynonymOffer {
  choice: string;
  definition: {
    type: "synonym";
    name: string;
    table?: string;
    column?: string;
    value?: string | number;
    metric?: string;
  };
}

export interface MessageMetadata {
  status?: AnswerStatus;
  /** Who answered: `builtin`, `google:ID` and so on, or `editor`, `builder` or `example` when no model did. */
  model?: string;
  error?: ErrorBody;
  /** Questions to click next. */
  choices?: string[];
  /** On a question: the query builder's query, which its text describes. */
  query?: SemanticQuery;
  /** Why the built-in planner declined. */
  declineCode?: string;
  /** What the built-in planner understood of a declined question, for the query builder. */
  partialQuery?: SemanticQuery;
  synonyms?: SynonymOffer[];
  /** Findings about the answer's text, such as a figure that is in no result. */
  notices?: string[];
  elapsedMs?: number;
  modelCalls?: number;
  inputTokens?: number;
  outputTokens?: number;
  /** The built-in planner's query plan, used for follow-up questions. */
  plan?: JSONValue;
  /** The user's chart overrides, by tool call id. */
  charts?: Record<string, ChartSpec>;
  /** Id of the verified example with this answer's question and SQL. Set only for the thread page. */
  exampleId?: number;
}

/** A tool's failure is an output, so that the model can repair it and the page can show its hint. */
type OutputOrError<Value> = Value | { error: ErrorBody };

/** The semantic query that a result came from, with its columns' units and the inferences that it depends on. */
export interface SemanticResult extends Pick<LoweredQuery, "columns" | "assumptions"> {
  query: SemanticQuery;
}

export interface SqlTemplate {
  sql: string;
  /** The text of each parameter's input, by name. */
  parameters: Record<string, string>;
}

export interface CheckedRows extends Rows {
  semantic?: SemanticResult;
  /** One for each column. */
  columnInfo?: ColumnInfo[];
  /** When the rows were read, in Unix milliseconds. */
  readAt?: number;
  /** The SQL as it was written in the editor, if it has named parameters. */
  template?: SqlTemplate;
  /** Warnings to display with the rows, such as a tie at the LIMIT boundary. */
  notices?: string[];
  /** The notice that reports a tie, if any. */
  tie?: string;
}

/** The state of a write statement. No data changes until a user approves it. */
export interface WriteRecord {
  state: "proposed" | "applying" | "applied" | "rejected" | "undone";
  effect: WriteEffect;
  /** Identifies the backup taken before an applied write. */
  undoId?: string;
}

/** A definition that a model proposes. It is saved only when a user confirms it. */
export interface DefinitionProposal {
  definition: Definition;
  /** The saved definition that it replaces. */
  previous?: Definition;
}

/** An analysis's results are stored after it, as `run_select` calls with titles. */
export interface AnalysisOutput {
  /** What was analyzed and what was not. */
  scope: string;
  /** A board that is saved only when a user confirms it. */
  board?: { title: string; tiles: { title: string; query: { semantic: SemanticQuery } | { sql: string } }[] };
}

type AnalysisCall = { input: { table?: string }; output: OutputOrError<AnalysisOutput> };

export type ChatTools = {
  get_overview: AnalysisCall;
  check_data: AnalysisCall;
  explain_change: AnalysisCall;
  propose_board: AnalysisCall;
  run_select: { input: { sql: string; title?: string } & ChartHint; output: OutputOrError<CheckedRows> };
  list_tables: { input: Record<string, never>; output: OutputOrError<ToolOutput<"list_tables">> };
  describe_table: { input: { table: string }; output: OutputOrError<ToolOutput<"describe_table">> };
  search: { input: FlatSearch; output: OutputOrError<ToolOutput<"search">> };
  /** Replaces run_select when the model is limited to structured queries. */
  context_query: { input: FlatQuery; output: OutputOrError<ToolOutput<"context_query">> };
  run_exec: { input: { sql: string }; output: OutputOrError<WriteRecord> };
  propose_definition: {
    input: { name: string; table?: string; formula?: string; column?: string; value?: string };
    output: OutputOrError<DefinitionProposal>;
  };
};

export type ToolPart = ToolUIPart<ChatTools>;

export interface TextPart extends TextUIPart {
  /** A language model's Markdown, rendered on the server. Asklite's own sentences quote cells, so they have none. */
  html?: string;
}

export interface ChatMessage extends UIMessage<MessageMetadata, never, ChatTools> {
  parts: (StepStartUIPart | TextPart | ToolPart)[];
}

/**
 * `data-html` changes the HTML of the part at `index`, by default the last: its first `keep` characters stay, and `add`
 * follows them.
 */
export type ChatChunk = UIMessageChunk<MessageMetadata, { html: { keep: number; add: string; index?: number } }>;

/** What `database` holds for a thread about every source. */
export const allSourcesId = "*";
