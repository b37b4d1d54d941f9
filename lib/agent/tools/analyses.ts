import { z } from "zod";
import { AskliteError } from "@/core/contract/errors";
import { requireEntity } from "@/core/semantic/formula/resolve-names";
import type { Analysis, AnalysisContext } from "@/lib/analyses/analysis";
import { explainChange } from "@/lib/analyses/change/explain-change";
import { resolveFormulas } from "@/lib/analyses/change/resolve-request";
import { checkData } from "@/lib/analyses/check/check-data";
import { createOverview } from "@/lib/analyses/overview/overview";
import { runTasks } from "@/lib/analyses/run-queries";
import { joinSentences } from "@/lib/analyses/wording";
import type { Note } from "@/lib/knowledge/records";
import { detectLanguage } from "@/lib/planner/languages/detect-language";
import { chinese } from "@/lib/planner/languages/zh/chinese";
import { loadPlannerSchema } from "@/lib/planner/load-schema";
import { runCheckedSelect } from "@/lib/sources/checked-select";
import type { AnalysisOutput } from "@/lib/threads/chat-message";
import { getCalendar } from "../current-date";
import type { Turn } from "../turn";
import { type ChatTool, type ChatToolUpdate, toInputSchema } from "./chat-tool";

const maxProposedTiles = 12;

export async function loadAnalysisContext(turn: Turn, notes: Note[] = []): Promise<AnalysisContext> {
  const { actor, source, question, signal } = turn;
  if (source?.kind !== "database") throw new AskliteError("database_required", "An analysis runs on one database.");
  const schema = await loadPlannerSchema(actor, source.id, question, signal);
  const locale = detectLanguage(question) === chinese ? "zh" : "en";
  return { actor, source, schema, notes, locale, ...getCalendar(turn.timeZone), signal };
}

export function toAnalysisOutput({ scope, boardTitle, results }: Analysis): AnalysisOutput {
  const tiles = results.map(({ input: { title, sql }, output: { semantic } }) => ({
    title,
    query: semantic ? { semantic: semantic.query } : { sql },
  }));
  return { scope: joinSentences(scope), board: boardTitle ? { title: boardTitle, tiles } : undefined };
}

function createAnalysisTool<Input>(
  description: string,
  inputSchema: z.ZodType<Input> & { strict(): z.ZodType<NoInfer<Input>> },
  analyze: (context: AnalysisContext, input: Input) => Promise<Analysis>,
): ChatTool<Input> {
  return {
    description,
    // If an invented filter were ignored, the model would report the unfiltered figures as filtered.
    input: toInputSchema(inputSchema, inputSchema.strict()),
    async *run(input, turn): AsyncIterable<ChatToolUpdate> {
      const analysis = await analyze(await loadAnalysisContext(turn), input);
      const output = toAnalysisOutput(analysis);
      const boardNote = output.board ? "The person can save these results as a board with one click." : "";
      const titles = analysis.results.map(({ input: { title } }) => `Shown: ${title}`);
      const text = [...analysis.findings, ...titles, output.scope, boardNote].filter(Boolean).join("\n");
      yield { output, text, results: analysis.results };
    },
  };
}

const tableSchema = z.object({ table: z.string().optional() });

function resolveTableName({ schema }: AnalysisContext, table: string | undefined): string | undefined {
  return table ? requireEntity(schema.model, table).name : undefined;
}

export const analysisTools = {
  get_overview: createAnalysisTool(
    "Only when asked for an overview: show the main metrics, trends and breakdowns.",
    tableSchema,
    (context, { table }) => createOverview(context, resolveTableName(context, table)),
  ),
  check_data: createAnalysisTool(
    "Check data quality: duplicates, missing values, spellings, outliers, dates, orphaned keys.",
    tableSchema,
    (context, { table }) => checkData(context, resolveTableName(context, table)),
  ),
  explain_change: createAnalysisTool(
    "For why a measure rose or fell: split its change by each dimension.",
    tableSchema.extend({
      measure: z.string().describe("A metric's name, or such as sum(amount)."),
      period: z.string().optional().describe("2025-03, 2025-Q1, 2025, or March for the latest one."),
      baseline: z.string().optional().describe("By default, the period before."),
      filter: z.string().optional().describe("Such as region = 'West'."),
    }),
    (context, input) =>
      explainChange(context, { ...resolveFormulas(context, input), period: input.period, baseline: input.baseline }),
  ),
};

export const proposeBoardTool = createAnalysisTool(
  "Propose a dashboard of these queries, which the person can save.",
  z.object({ title: z.string(), tiles: z.array(z.object({ title: z.string(), sql: z.string() })) }),
  async (context, { title, tiles }) => {
    if (tiles.length === 0 || tiles.length > maxProposedTiles)
      throw new AskliteError(
        "invalid_request",
        `tiles has ${tiles.length} entries; the limit is 1 to ${maxProposedTiles}.`,
      );
    const titles = [title, ...tiles.map((tile) => tile.title)];
    if (titles.some((text) => !text.trim() || text.length > 200))
      throw new AskliteError("invalid_request", "Each title must have 1 to 200 characters.");
    const { values, failures } = await runTasks(context, tiles, async (input) => ({
      input,
      output: await runCheckedSelect(context, input.sql),
    }));
    // A query's error can quote a secret value, and only `run_select` masks it.
    const [failure] = failures;
    if (failure)
      throw new AskliteError(
        "invalid_request",
        `The query of “${failure.item.title}” failed.`,
        "Repair it with run_select.",
      );
    return { findings: ["Every query ran, and its result is shown."], scope: [], results: values, boardTitle: title };
  },
);
