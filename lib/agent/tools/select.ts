import { z } from "zod";
import { chartHintSchema } from "@/lib/results/chart/spec";
import {
  attachColumnInfo,
  attachNotices,
  checkRows,
  selectRows,
  selectSemanticRows,
} from "@/lib/sources/checked-select";
import type { ChatTools } from "@/lib/threads/chat-message";
import { type ChatTool, type ChatToolUpdate, toInputSchema } from "./chat-tool";

export const runSelectTool: ChatTool<ChatTools["run_select"]["input"]> = {
  description: "Run one reading SQL statement. The person sees the SQL, every row and a chart.",
  input: toInputSchema(
    z.object({
      sql: z.string(),
      title: z.string().optional().describe("Only for one of several queries: what it shows, in a few words."),
      ...chartHintSchema.shape,
    }),
  ),
  async *run({ sql }, turn): AsyncIterable<ChatToolUpdate> {
    const rows = await (turn.compiledQuery?.sql === sql
      ? selectSemanticRows(turn, turn.compiledQuery)
      : attachColumnInfo(turn, sql, await selectRows(turn, sql)));
    yield { output: rows };
    const findings = await checkRows(turn, sql, rows);
    if (findings.length === 0) return;
    yield { output: attachNotices(rows, findings), findings };
  },
};
