import type { ModelMessage } from "ai";
import { isSearchHit, tabulateResults } from "@/core/contract/hits";
import type { ToolPart } from "@/lib/threads/chat-message";
import { getAnalysisOutput, getSql, getToolError } from "@/lib/threads/message-parts";
import type { MaskedContent } from "./mask";
import type { Turn } from "./turn";
import type { Evidence } from "./verify/evidence";
import { listUntracedFigures } from "./verify/notices";

export interface MaskedCall {
  call: ToolPart;
  masked?: MaskedContent;
}

export interface PromptContent {
  /** The earlier turns, then the question. */
  messages: ModelMessage[];
  /** The system prompt without its instructions. */
  contextText: string;
}

/** `SELECT 98765 AS revenue` reads and calculates nothing, so it is no evidence for its own figure. */
const constantSelectPattern = /^\s*select\s(?![\s\S]*(?:\bfrom\b|[*/+(]|\d\s*-))/i;
const tableDefinitionPattern = /^CREATE (?:VIRTUAL )?(?:TABLE|VIEW) ["`]?(.+?)["`]? ?\([\s\S]*?\);$/gm;

export function collectEvidence(turn: Turn, prompt: PromptContent, calls: MaskedCall[], answer: string): Evidence {
  const tables: Evidence["tables"] = [];
  const texts: Evidence["texts"] = [{ origin: "question", text: turn.question }];
  for (const [step, { call, masked }] of calls.entries()) {
    if (!masked || getToolError(call) || constantSelectPattern.test(getSql(call) ?? "")) continue;
    const { output, text } = masked;
    texts.push({ origin: "sql", text: getSql(call) ?? JSON.stringify(call.input) });
    if (output && "rows" in output) {
      tables.push({ step, columns: output.columns, rows: output.rows });
      texts.push({ origin: "result", text: output.notices?.join("\n") ?? "" });
    } else if (output && "results" in output) {
      // A hit's score says nothing about the data, although a model may report it as a rate.
      const scores = output.results.filter(isSearchHit).map(({ score }) => String(score));
      const results = output.results.map((result) => (isSearchHit(result) ? { ...result, score: null } : result));
      tables.push({ step, ...tabulateResults({ ...output, results }) });
      texts.push({ origin: "result", text: scores.reduce((rest, score) => rest.replace(score, " "), text) });
    } else {
      texts.push({ origin: getAnalysisOutput(call) ? "result" : "schema", text });
    }
  }
  const previousTexts = listPreviousTexts(turn, prompt.messages.slice(0, -1));
  const usedText = [...texts.map(({ text }) => text), answer].join("\n").toLowerCase();
  // A whole schema holds most small numbers, so only the tables that the turn names count.
  const schemaText = prompt.contextText.replace(tableDefinitionPattern, (definition, name: string) =>
    tables.length === 0 || usedText.includes(name.split(/["`.]/).at(-1)?.toLowerCase() ?? "") ? definition : "",
  );
  return { tables, texts: [...texts, ...previousTexts, { origin: "schema", text: schemaText }] };
}

/** Results come first, latest first. A figure that was untraced in an earlier answer is no evidence for this one. */
function listPreviousTexts({ previousMessages }: Turn, messages: ModelMessage[]): Evidence["texts"] {
  const untracedFigures = previousMessages.flatMap(({ metadata }) => listUntracedFigures(metadata?.notices));
  const results: string[] = [];
  const others: string[] = [];
  for (const { role, content } of messages.toReversed()) {
    for (const part of typeof content === "string" ? [{ type: "text" as const, text: content }] : content) {
      if (part.type === "tool-result" && part.output.type === "text") results.push(part.output.value);
      if (part.type === "tool-call") others.push(JSON.stringify(part.input));
      if (part.type !== "text") continue;
      const removedFigures = role === "assistant" ? untracedFigures : [];
      others.push(removedFigures.reduce((text, figure) => text.replaceAll(figure, " "), part.text));
    }
  }
  return [...results, ...others].map((text) => ({ origin: "earlier", text }));
}
