import { createToolCall, type PlannerAction } from "../../action";
import type { PlannerInput } from "../../exchange";
import type { PlannerSchema } from "../../schema/catalog";
import { lexicon } from "./lexicon";
import { searchAllSources } from "./search";
import { describePlainResult } from "./sentence";
import { createStructureCall } from "./structure";
import { tokenize } from "./tokens";

const writeRequest =
  /^\s*((please|can you|could you|i want to|i need to)\s+)*(delete|remove|drop|insert|add(?! up)|update|change(?! in| from| of| over| by)|set|rename|create(?!d| date)|alter|truncate|erase|edit|modify|replace)\b/i;
const quotedSearch = /^\s*search for ["“].+["”][\s.?]*$/i;
const greeting = /^\s*(hi|hello|hey|help|thanks|thank you|what can (you do|i ask))[\s.!?]*$/i;

/** `question` without filler words, so that "Show me the sales" finds an example for "List sales". */
function normalizeQuestion(question: string): string {
  const isFiller = (word: string): boolean | undefined =>
    lexicon.get(word)?.every((terms) => terms.every(({ kind }) => kind === "ask" || kind === "copula"));
  return tokenize(question)
    .flatMap((token) => (!token.quoted && isFiller(token.folded) ? [] : token.folded))
    .join(" ");
}

/** Handles what needs no planning: a search, a verified example, a greeting, the schema, or a request to write. */
export function answerCommand(
  input: PlannerInput,
  schema: PlannerSchema,
  listSuggestions: () => string[],
): PlannerAction | undefined {
  const { question } = input;
  if (quotedSearch.test(question)) return searchAllSources(input);
  const example = input.examples.find((each) => normalizeQuestion(each.question) === normalizeQuestion(question));
  if (example) {
    const source = `I ran the query marked as correct for “${example.question}”.`;
    return createToolCall("run_select", { sql: example.sql }, (result) => ({
      text: `${describePlainResult(result)}\n\n${source}`,
    }));
  }
  if (greeting.test(question)) {
    const text = "I answer questions that list, count, rank or sum up this data. Try one of these.";
    return { declineCode: "greeting", text, choices: listSuggestions() };
  }
  if (!writeRequest.test(question)) return createStructureCall(question, schema, listSuggestions);
  if (input.isReadOnlySource) {
    return { declineCode: "write_request", text: "I only read data, and this source is read-only." };
  }
  const advice = input.allowWrites
    ? "Write the statement in the SQL editor, which asks before it changes anything."
    : "To change a database, start Asklite with --allow-writes and use the SQL editor.";
  return { declineCode: "write_request", text: `I only read data. ${advice}` };
}
