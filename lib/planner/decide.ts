import { createToolCall, type PlannerAction, type PlannerReply } from "./action";
import { findChoices } from "./clarify";
import { maxEmptyResultRisk, maxRisk } from "./confidence";
import { Decline } from "./decline";
import type { PlannerInput } from "./exchange";
import { getCatalog, interpretQuestion, type QuestionContext } from "./interpret";
import { detectLanguage, languages } from "./languages/detect-language";
import { answerCommand } from "./languages/en/commands";
import { english } from "./languages/en/english";
import { expandTerms, findRestriction } from "./languages/en/note-rules";
import { createSearchAction, searchAllSources } from "./languages/en/search";
import { toQueryRequest } from "./plan/to-request";
import type { QueryRequest } from "./request";
import { answerSqlFollowUp } from "./sql-follow-up";
import { suggestFollowUps, suggestLocalQuestions, suggestQuestions } from "./suggest";

/** Chooses the action for a question. It is pure, and yields between plans so that a server can handle other requests. */
export function* decideInSteps(input: PlannerInput): Generator<void, PlannerAction> {
  const { notes, today, previousQuery } = input;
  if (!input.schema) return detectLanguage(input.question)?.answerCommand?.(input, () => []) ?? searchAllSources(input);
  const detectedLanguage = detectLanguage(input.question, getCatalog({ ...input, schema: input.schema }));
  const language = detectedLanguage ?? english;
  const schema = { ...input.schema, model: language.labelModel?.(input.schema.model) ?? input.schema.model };
  const listSuggestions = (): string[] => [
    ...input.examples.slice(0, 2).map((example) => example.question),
    ...(language.listStarterQuestions
      ? suggestLocalQuestions({ schema, language, notes, today }, getCatalog({ ...input, schema }))
      : suggestQuestions(schema).slice(0, 3)),
  ];
  const command = language.answerCommand?.(input, listSuggestions) ?? answerCommand(input, schema, listSuggestions);
  if (command) return command;

  const previousPlan = input.previousPlan as QueryRequest | undefined;
  const previousSql = previousPlan?.sql ?? input.previousSql;
  const sqlFollowUp =
    previousSql &&
    answerSqlFollowUp(previousSql, {
      question: input.question,
      schema,
      language,
      notes,
      today,
      previous: previousPlan,
    });
  if (sqlFollowUp) return sqlFollowUp;

  const previous = previousSql
    ? undefined
    : (previousPlan ?? (previousQuery && toQueryRequest(previousQuery, schema, today)));
  const catalog = getCatalog({ ...input, schema, previous });
  const isConfirmed = input.question.toLowerCase().startsWith(language.confirmationPrefix.toLowerCase());
  const question = expandTerms(input.question.slice(isConfirmed ? language.confirmationPrefix.length : 0), catalog);
  const context: QuestionContext = { question, schema, language, notes, today, previous };
  const reading = interpretQuestion(context);
  yield;
  const planned = "query" in reading ? reading : undefined;

  function createDeclineReply(decline: Decline, output: Omit<PlannerReply, "text"> = {}): PlannerReply {
    const hasChoices = Boolean(output.choices?.length);
    const text = language.describeDecline(decline, { catalog, hasChoices, planned });
    return { ...output, text, declineCode: decline.code, choices: hasChoices ? output.choices : listSuggestions() };
  }

  const restriction = findRestriction(input.question, catalog, planned?.plan);
  if (restriction) return createDeclineReply(new Decline("note_restriction", { names: [restriction.text] }));
  if ("decline" in reading) {
    const { tokens, unknownTokens } = reading;
    // One word, or words that are all unknown, may be something to search for.
    const isSearchable = tokens.length === 1 || unknownTokens.length === tokens.length;
    const searchChoices = isSearchable ? [`Search for “${input.question.trim()}”`] : [];
    if (!detectedLanguage)
      return createDeclineReply(
        new Decline("unsupported_language", { names: languages.map(({ name }) => name).sort() }),
        { choices: searchChoices },
      );
    const output = yield* findChoices(reading, context);
    return createDeclineReply(reading.decline, { ...output, choices: [...searchChoices, ...(output.choices ?? [])] });
  }
  const { request, query } = reading;
  const risk = isConfirmed ? 0 : reading.risk;
  const confirmation = { choices: [language.confirmationPrefix + input.question], partialQuery: query };
  if (risk > maxRisk) return createDeclineReply(new Decline("low_confidence"), confirmation);
  if (request.about !== undefined) {
    const search = createSearchAction(reading, input.question);
    return language.translateSearch?.(search) ?? search;
  }
  const toolCall = createToolCall("run_select", { sql: "", chart: request.chart }, (result) => {
    const isEmpty = result.rows.every((row) => result.rows.length === 1 && row.every((cell) => !cell));
    if (isEmpty && risk > maxEmptyResultRisk)
      return createDeclineReply(new Decline("empty_result", { names: result.notices }), confirmation);
    const text = language.describeAnswer(reading, result);
    return { text, plan: request, choices: isEmpty ? [] : suggestFollowUps(reading, context) };
  });
  return { ...toolCall, query };
}
