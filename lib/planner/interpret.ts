import { isDeepStrictEqual } from "node:util";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import { findNodes, listConjuncts, listFields } from "@/core/semantic/traverse-query";
import type { Note } from "@/lib/knowledge/records";
import { estimateRisk, extractFeatures, type Features } from "./confidence";
import { Decline, decline } from "./decline";
import { completeRequest } from "./grammar/complete";
import { amendRequest, isFollowUp, restrictToPrevious } from "./grammar/follow-up";
import { parseTerms } from "./grammar/parse";
import { getLookupText } from "./languages/detect-language";
import type { Language, PlannedRequest } from "./languages/language";
import type { Link, LinkContext, Token } from "./links/link";
import { findReadings, findUnknownTokens, pruneLinks, type Reading } from "./links/readings";
import { buildSemanticQuery } from "./plan/build-query";
import { planQuery } from "./plan/plan";
import { listNamedTables, listReferences, type QueryRequest } from "./request";
import { Catalog, type PlannerSchema } from "./schema/catalog";
import { checkUnits } from "./schema/convert-units";
import { isKind, type Term } from "./terms";

export interface QuestionContext {
  question: string;
  schema: PlannerSchema;
  language: Language;
  notes: Note[];
  today: string;
  previous?: QueryRequest;
}

export interface Interpretation extends PlannedRequest {
  query: SemanticQuery;
  features: Features;
  /** The estimated probability that the reading is wrong. */
  risk: number;
}

export interface FailedInterpretation {
  decline: Decline;
  catalog: Catalog;
  /** The question that the offsets of the tokens refer to. */
  question: string;
  tokens: Token[];
  unknownTokens: Token[];
  /** The meanings of the other tokens, if some are unknown. */
  links: Link[];
  /** The question again, once for each equally good reading. */
  rewordings: string[];
}

interface Attempt {
  links: Link[];
  cost: number;
  outcome: (PlannedRequest & { query: SemanticQuery }) | Decline;
}

/** Readings whose costs differ by less are equally good. */
const costMargin = 0.2;
/** A reading that costs this much more than the cheapest one is not tried. */
const maxExtraCost = 1.6;
/** The search for readings grows with the token count. */
const maxTokenCount = 60;

export function getCatalog({
  question,
  schema,
  notes,
  previous,
}: Omit<QuestionContext, "language" | "today">): Catalog {
  const previousTables = previous
    ? [...listNamedTables(previous), ...listReferences(previous).map(({ table }) => table)]
    : [];
  return Catalog.of(schema, notes, `${getLookupText(question)} ${previous?.subject ?? ""}`, previousTables);
}

/** Whether the question has a pronoun such as "those" with no noun or value before it. */
function refersToPrevious(links: Link[], { question, tokens, catalog }: LinkContext, { anaphor }: Language): boolean {
  const index = tokens.findIndex(({ start, quoted }) => !quoted && anaphor.test(question.slice(start)));
  const isAntecedent = (term: Term): boolean =>
    term.kind === "column" ? !catalog.isQuantity(term.ref) : isKind(term, "table", "test", "period", "text", "about");
  return index >= 0 && !links.some(({ from, terms }) => from <= index && terms.some(isAntecedent));
}

/** The question without the words of its units. Declines if a number's physical unit reached no condition of `request`. */
function removeConvertedUnits(links: Link[], { question, tokens }: LinkContext, request: QueryRequest): string {
  const conditions = [...request.filters, ...(request.shareFilters ?? [])].flat();
  let text = question;
  for (const {
    from,
    to,
    terms: [term],
  } of links.toReversed()) {
    const unit = term?.kind === "number" || term?.kind === "unit" ? term.measureUnit : undefined;
    if (!unit) continue;
    const isTested = conditions.some(({ conversion }) => conversion?.from.dimension === unit.dimension);
    if (term?.kind === "number" && unit.dimension !== "money" && !isTested) decline();
    text = text.slice(0, tokens[from]?.start) + text.slice(tokens[to - 1]?.end);
  }
  return text;
}

function attemptReading(
  { links, cost, tables }: Reading,
  linkContext: LinkContext,
  { language, previous }: QuestionContext,
): Attempt {
  const { catalog } = linkContext;
  try {
    const terms = links.flatMap((link) => link.terms);
    const draft = parseTerms(language.orderTerms?.(terms, catalog) ?? terms, catalog);
    const request =
      previous && isFollowUp(draft, previous, catalog)
        ? amendRequest(previous, draft, catalog)
        : completeRequest(
            refersToPrevious(links, linkContext, language) ? restrictToPrevious(draft, previous) : draft,
            catalog,
          );
    if (listReferences(request).some((ref) => ref.column && catalog.getColumn(ref).secret)) decline("secret_column");
    const plan = planQuery(request, catalog);
    checkUnits(removeConvertedUnits(links, linkContext, request), request, catalog);
    const outcome = { request, plan, catalog, query: buildSemanticQuery(plan, catalog) };
    if (isGroupedWithinPeriod(outcome.query)) decline("unsupported_analysis");
    return { links, cost: cost + draft.attachmentCost + plan.cost, outcome };
  } catch (error) {
    if (!(error instanceof Decline)) throw error;
    return { links, cost: cost + 0.3 + Math.max(0, tables.length - 1) * 1.3, outcome: error };
  }
}

/** Whether a date is a dimension beside periods of that date. The question then names it only to choose the column. */
function isGroupedWithinPeriod({ dimensions, measures }: SemanticQuery): boolean {
  const periodFields = [...dimensions, ...measures]
    .flatMap(({ expression }) => findNodes(expression, ["timeBucket", "inPeriod"]))
    .flatMap(listFields);
  return (
    measures.length > 0 &&
    dimensions.some(({ expression }) => periodFields.some((field) => isDeepStrictEqual(field, expression)))
  );
}

/** Equal for two queries that differ only in the order of their columns, conditions or joins. */
export function getQueryKey({
  entity,
  dimensions,
  measures,
  filter,
  stages,
  joins = [],
  distinct,
}: SemanticQuery): string {
  const outputs = [...dimensions, ...measures].map(({ expression }) => expression);
  const parts = [outputs, listConjuncts(filter), stages, joins];
  return JSON.stringify([
    distinct,
    measures.length > 0 && entity,
    parts.map((items) => [...new Set(items.map((item) => JSON.stringify(item)))].sort()),
  ]);
}

/** The question with each link that `rivals` do not share replaced by its unambiguous spelling. */
function rewordQuestion({ question, tokens }: LinkContext, links: Link[], rivals: Attempt[]): string {
  let reworded = question;
  for (const link of links.toReversed()) {
    if (!link.isCorrection && rivals.every((rival) => rival.links.includes(link))) continue;
    const [start, end] = [tokens[link.from]?.start, tokens[link.to - 1]?.end];
    if (link.spelling) reworded = reworded.slice(0, start) + link.spelling + reworded.slice(end);
  }
  return reworded;
}

/** Tries the likely readings of a question, and returns one only if it is clearly the best. */
export function interpretQuestion(
  context: QuestionContext,
  correctedQuestion?: string,
): Interpretation | FailedInterpretation {
  const { schema, language, today } = context;
  const question = correctedQuestion ?? language.inlineDefinition?.(context.question) ?? context.question;
  const catalog = getCatalog({ ...context, question });
  const tokens = language.tokenize(question, catalog, schema.matches);
  const failure = { catalog, question, tokens, unknownTokens: [], links: [], rewordings: [] };
  if (tokens.length > maxTokenCount)
    return { ...failure, decline: new Decline("too_long", { names: [tokens.length, maxTokenCount].map(String) }) };

  const linkContext = { question, tokens, catalog, matches: schema.matches, today };
  const links = pruneLinks(language.linkTokens(linkContext), linkContext);
  const unknownTokens = findUnknownTokens(tokens, links);
  if (unknownTokens.length > 0) {
    const corrected = correctedQuestion ?? language.correctSpelling?.(linkContext, unknownTokens) ?? question;
    const retried = corrected === question ? undefined : interpretQuestion(context, corrected);
    if (retried && !("decline" in retried && retried.unknownTokens.length >= unknownTokens.length)) return retried;
    return {
      ...failure,
      unknownTokens,
      links,
      decline: new Decline("unknown_word", { names: unknownTokens.map(({ text }) => text) }),
    };
  }
  const readings = findReadings(tokens.length, links);
  const lowestCost = Math.min(...readings.map((reading) => reading.cost));
  const attempts = readings
    .filter((reading) => reading.cost <= lowestCost + maxExtraCost)
    .map((reading) => attemptReading(reading, linkContext, context))
    .filter(({ outcome }) => !(outcome instanceof Decline) || outcome.code !== "unparsed")
    .sort((a, b) => a.cost - b.cost);
  const [cheapest] = attempts;
  if (!cheapest) return { ...failure, decline: new Decline("unparsed") };

  const attemptsByQuery = new Map<string, Attempt>();
  for (const attempt of attempts) {
    if ("query" in attempt.outcome) attemptsByQuery.getOrInsert(getQueryKey(attempt.outcome.query), attempt);
  }
  const planned = [...attemptsByQuery.values()];
  const rivals = planned.filter(({ cost }) => cost < cheapest.cost + costMargin);
  const { outcome, links: chosenLinks, cost } = rivals[0] ?? cheapest;
  if (outcome instanceof Decline) {
    return { ...failure, decline: outcome, rewordings: language.listRewordings?.(question, outcome, catalog) ?? [] };
  }
  const isCorrection = rivals.some((rival) => rival.links.some((link) => link.isCorrection));
  if (rivals.length > 1 || isCorrection) {
    const rewordings = rivals.map((rival) => rewordQuestion(linkContext, rival.links, rivals));
    return { ...failure, rewordings, decline: new Decline(isCorrection ? "near_value" : "ambiguous") };
  }
  const [extraCost, lead] = [
    cost - outcome.plan.cost - lowestCost,
    (planned[1]?.cost ?? Number.POSITIVE_INFINITY) - cost,
  ];
  const features = extractFeatures({ ...outcome, links: chosenLinks, extraCost, lead }, linkContext);
  return { ...outcome, features, risk: estimateRisk(features) };
}
