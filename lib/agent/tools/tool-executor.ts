import { type Tool, type ToolSet, tool } from "ai";
import { AskliteError, type ErrorCode } from "@/core/contract/errors";
import type { Finding } from "@/core/contract/findings";
import type { TitledResult } from "@/lib/analyses/analysis";
import { reauthorizeActor } from "@/lib/auth/reauthorize";
import { reportError } from "@/lib/platform/log";
import type { ChatToolOutput } from "@/lib/threads/summarize-output";
import { type MaskedContent, maskForProvider } from "../mask";
import type { Turn } from "../turn";
import { analysisTools, proposeBoardTool } from "./analyses";
import type { ChatTool, ChatToolUpdate } from "./chat-tool";
import { offerChoicesTool } from "./choices";
import { contextQueryTool, describeTableTool, listTablesTool, searchTool } from "./lookups";
import { proposeDefinitionTool } from "./propose-definition";
import { runExecTool } from "./propose-write";
import { runSelectTool } from "./select";

/** Selects the tools available to a turn. */
export type AccessMode = "search" | "forms" | "sql" | "sql_and_writes";

const schemaTools = {
  list_tables: listTablesTool,
  describe_table: describeTableTool,
  propose_definition: proposeDefinitionTool,
  ...analysisTools,
};
const sqlTools = { run_select: runSelectTool, search: searchTool, ...schemaTools, propose_board: proposeBoardTool };

const toolsByAccessMode: Record<AccessMode, Record<string, ChatTool<unknown>>> = {
  search: { search: searchTool },
  forms: { context_query: contextQueryTool, search: searchTool, ...schemaTools },
  sql: sqlTools,
  sql_and_writes: { ...sqlTools, run_exec: runExecTool },
};

/** Errors after which the same call may be retried. */
const transientErrorCodes: ErrorCode[] = ["locked", "busy", "indexing", "unavailable"];

/** The tools of one turn. A failure is an output, so the model can repair it and the page can show its hint. */
export class ToolExecutor {
  readonly tools: ToolSet = {};
  /** The model repeated an identical call, which indicates a loop. */
  hasRepeated = false;
  /** A write awaits the user's approval, which ends the turn. */
  hasProposed = false;
  lastOutput?: ChatToolOutput;

  private readonly executedCalls = new Set<string>();
  private readonly updatesByOutput = new WeakMap<object, ChatToolUpdate>();
  private readonly maskedContents = new WeakMap<object, Promise<MaskedContent>>();

  constructor(
    private readonly turn: Turn,
    access: AccessMode,
    /** False for the planner, which reads `lastOutput` and no text. */
    private readonly isRemote: boolean,
  ) {
    for (const [name, definition] of Object.entries(toolsByAccessMode[access]))
      this.tools[name] = this.bindTool(name, definition);
    this.tools.offer_choices = offerChoicesTool;
  }

  private bindTool(name: string, definition: ChatTool<unknown>): Tool {
    return tool<unknown, ChatToolOutput, Record<string, unknown>>({
      description: definition.description,
      inputSchema: definition.input,
      execute: (input) => this.streamOutputs(JSON.stringify([name, input]), definition.run(input, this.turn)),
      toModelOutput: async ({ input, output }) => ({
        type: "text",
        value: this.isRemote ? (await this.maskOutput(name, input, output)).text : "",
      }),
    });
  }

  /** What the model is given of `output`. */
  maskOutput(toolName: string, input: unknown, output: ChatToolOutput): Promise<MaskedContent> {
    return this.maskedContents.getOrInsertComputed(output, () =>
      maskForProvider(this.turn, { ...this.updatesByOutput.get(output), toolName, input, output }),
    );
  }

  getResults(output: ChatToolOutput): TitledResult[] {
    return this.updatesByOutput.get(output)?.results ?? [];
  }

  getFindings(output: ChatToolOutput): Finding[] {
    return this.updatesByOutput.get(output)?.findings ?? [];
  }

  private async *streamOutputs(callKey: string, updates: AsyncIterable<ChatToolUpdate>): AsyncIterable<ChatToolOutput> {
    try {
      this.rejectDuplicateCall(callKey);
      await reauthorizeActor(this.turn.actor);
      for await (const update of updates) {
        const { output } = update;
        // Check authorization again, since the query may have run for a long time.
        await reauthorizeActor(this.turn.actor);
        this.updatesByOutput.set(output, update);
        this.hasProposed ||= "state" in output;
        this.lastOutput = output;
        yield output;
      }
    } catch (cause) {
      const error = reportError(cause);
      if (transientErrorCodes.includes(error.code)) this.executedCalls.delete(callKey);
      this.lastOutput = { error };
      yield this.lastOutput;
    }
  }

  private rejectDuplicateCall(callKey: string): void {
    if (this.executedCalls.has(callKey)) {
      this.hasRepeated = true;
      throw new AskliteError("conflict", "This repeats an earlier step, so it was not run again.");
    }
    this.executedCalls.add(callKey);
  }
}
