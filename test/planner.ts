import { parse } from "node:path";
import { getLookupText } from "@/lib/planner/languages/detect-language";
import { decideWithoutBlocking } from "@/lib/planner/model";
import { startTestServer } from "./mcp-server";
import { makeDatabase } from "./temp-files";

/** An answer's rows on one line, or its text if it has none. */
export const formatRows = ({ rows, text }) => rows?.join("; ") ?? text;

/** Serves one SQLite database for each script in `fixtures`, and asks the planner through the real tools. */
export async function startPlanner(fixtures: Record<string, string>, today = "2025-03-31") {
  const files = Object.entries(fixtures).map(([name, sql]) => makeDatabase(sql, `${name}.db`));
  const server = await startTestServer({ files, forApp: true });

  async function loadSchema(database = parse(files[0]).name, question?: string) {
    const schema = await server.call("full_schema", { database, question: question && getLookupText(question) });
    return { ...schema, model: (await server.call("semantic_model", { database })).model };
  }

  async function askQuestion(database: string, question: string, overrides = {}) {
    const schema = await loadSchema(database, question);
    const move = await decideWithoutBlocking({
      question,
      schema,
      notes: [],
      examples: [],
      today,
      allowWrites: false,
      ...overrides,
    });
    if (!("tool" in move)) return { ...move, declined: move.declineCode !== undefined };
    if (move.tool === "search") return move.input;
    const { query } = move;
    const compiled = query && (await server.call("compile_query", { database, query, today, timeZone: "UTC" }));
    const input = { ...move.input, sql: compiled ? (move.embedSql?.(compiled.sql) ?? compiled.sql) : move.input.sql };
    const output = await server.call(move.tool, { database, sql: input.sql, table: input.table });
    return {
      ...input,
      ...move.reply({ ...output, semantic: query && { ...compiled, query } }),
      query,
      rows: output.rows,
    };
  }

  return { askQuestion, loadSchema, server };
}
