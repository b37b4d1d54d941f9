import { stemWord } from "@/core/text/words";
import model from "./confidence-weights.json" with { type: "json" };
import { joinTokens, type LinkContext } from "./links/link";
import { type LinkedRequest, needsConfirmation } from "./needs-confirmation";
import { isBucketed, isSameColumn, listNamedTables, listReferences, listUnusedTables, type Reference } from "./request";
import type { Catalog } from "./schema/catalog";

/** Above this risk, the planner states its reading and runs nothing until the user confirms it. */
export const maxRisk = model.maxRisk;
/** Above this risk, an empty result is as likely a misreading as the answer. */
export const maxEmptyResultRisk = model.maxRisk * 0.6;

/** Signs that a reading is wrong. `npm run eval:fit` fits a weight to each. */
export type Features = Record<string, number>;

interface Evidence extends LinkedRequest {
  /** The reading's cost above that of the cheapest meanings of its words. */
  extraCost: number;
  /** How much less it costs than the next best reading. */
  lead: number;
}

const periodLinkCost = 0.7;
const shortTokenCount = 7;

type RawFeatures = Record<string, number | boolean | undefined>;

/** Whether a column holds "number of hosts", so that counting the hosts is only one reading. */
function hasStoredCount(counted: string, tables: string[], catalog: Catalog): boolean {
  const noun = stemWord(catalog.getTable(counted).words);
  const columns = tables
    .flatMap((table) => catalog.getTable(table).columns)
    .filter(({ ref }) => catalog.isQuantity(ref));
  return columns.some(({ words }) => stemWord(words.replace(/^number (of )?| count$/, "")) === noun);
}

function extractWordFeatures(
  { request, links, extraCost, lead, catalog }: Evidence,
  { tokens }: LinkContext,
): RawFeatures {
  const references = listReferences(request);
  const getMaxCost = (kind: string): number =>
    Math.min(
      1.5,
      Math.max(
        0,
        ...links
          .filter(
            ({ terms: [term] }) => term?.kind === kind && !("ref" in term && term.ref && catalog.isMoney(term.ref)),
          )
          .map(({ cost }) => cost),
      ),
    );
  const terms = links.flatMap((link) => link.terms);
  return {
    closeRival: Math.max(0, 1 - lead),
    // A year is cheapest as a plain number, so reading it as a period is no sign of error.
    extraCost: Math.min(
      2,
      Math.max(0, extraCost - periodLinkCost * terms.filter(({ kind }) => kind === "period").length),
    ),
    columnMatchCost: getMaxCost("column"),
    tableMatchCost: getMaxCost("table"),
    valueMatchCost: getMaxCost("test"),
    verbCount: terms.filter((term) => term.kind === "link" && term.role === "verb").length,
    linkWordCount: terms.filter((term) => term.kind === "link").length / 4,
    tokenCount: tokens.length / 15,
    lowercaseValue:
      !catalog.soleTable &&
      links.some(
        ({ from, terms: [term] }) =>
          term?.kind === "test" &&
          term.ref &&
          !tokens[from]?.proper &&
          !tokens[from]?.quoted &&
          tokens.some(({ text }) => /[A-Z]/.test(text)),
      ),
    repeatedTable:
      !catalog.soleTable &&
      links.some(
        ({ terms: [term], cost }, index) =>
          term?.kind === "table" &&
          cost > 0.3 &&
          links.some(
            (other, otherIndex) =>
              otherIndex !== index && other.terms[0]?.kind === "table" && other.terms[0].ref.table === term.ref.table,
          ),
      ),
    inexactLinkCount: catalog.soleTable
      ? 0
      : links.filter(({ cost, terms: [term] }) => cost > 0.5 && term?.kind !== "period").length,
    hasMultipleTables: !catalog.soleTable,
    secondQuestion: /\band,? (what|where|when|who|which|how)\b/.test(joinTokens(tokens)),
    unusedColumnCount: terms.filter(
      (term) =>
        term.kind === "column" &&
        !term.verb &&
        !references.some((ref) => isSameColumn(ref, term.ref) || ref.formula || ref.parameter),
    ).length,

    // Words that match only through a synonym or a part of a name.
    weakValueCount: links.filter(({ terms: [term], cost }) => term?.kind === "test" && cost > 0.75).length,
    weakColumnCount: links.filter(({ terms: [term], cost }) => term?.kind === "column" && cost > 0.85).length,
    weakTableCount: links.filter(({ terms: [term], cost }) => term?.kind === "table" && cost > 0.85).length,
  };
}

function extractQueryFeatures({ request, plan, links, catalog }: Evidence): RawFeatures {
  const { root, measures, groupBy, select, order, limit } = plan;
  const related = plan.related.filter(({ selectsDocuments }) => !selectsDocuments);
  const { outputs, filters } = request;
  const steps = [...plan.joins, ...related.flatMap((test) => test.steps)].filter(({ to }) => to !== root);
  const linkedTables = links
    .flatMap(({ terms }) => terms)
    .flatMap((term) => (term.kind === "table" ? term.ref.table : []));
  const isRootNamed = [...listNamedTables(request), ...linkedTables].includes(root) || catalog.soleTable !== undefined;
  const isColumn = (ref: Reference): boolean => ref.column !== undefined && !ref.aggregate && !isBucketed(ref);
  const isCategory = (ref: Reference): boolean => isColumn(ref) && catalog.getColumn(ref).repeats;
  const conditions = filters.flat();
  const isList = measures.length === 0;
  return {
    joinCount: plan.joins.length,
    longJoinPath: steps.length > 2,
    outputOutsideSubject:
      request.subject !== undefined &&
      outputs.some((ref) => isColumn(ref)) &&
      !outputs.some(({ table }) => table === request.subject),
    repeatedOutput: isList && !plan.distinct && !limit && select.length === 1 && select.every(isCategory),
    groupsByCode:
      limit === undefined &&
      groupBy.some(({ table, column }) => !column && catalog.getTable(table).key[0]?.kind === "text") &&
      !outputs.some(isColumn),

    parallelJoins: catalog
      .listJoins(root)
      .some((join, _, all) =>
        all.some((other) => other !== join && other.from.table === join.from.table && other.to.table === join.to.table),
      ),
    subqueryJoinCount: steps.length - plan.joins.length,
    toManyJoin: plan.repeats,
    inferredJoin: steps.some(({ join }) => join.inferred),
    roleJoin: request.via.length,
    unusedTableCount: listUnusedTables(request).length,
    unnamedRoot: !isRootNamed && !outputs.concat(measures).some((ref) => catalog.isQuantity(ref)),
    sharedParent: steps.some(
      (step) => step.isToMany && steps.some(({ to, isToMany }) => to === step.from && !isToMany),
    ),
    listOfRelatedRows: steps.length > 0 && related.some(({ negated }) => !negated) && outputs.every(isColumn),
    countOfRelatedRows: !isList && related.some(({ negated }) => !negated),
    negatedRelation: related.some(({ negated }) => negated),
    repeatedValues: isList && !plan.distinct && !limit && select.every(isCategory),
    impliedDistinct: plan.distinct && !request.distinct,
    foreignKeyOutput: outputs.some((ref) => ref.column && catalog.getColumn(ref).join),
    wholeRowOutput:
      isList && outputs.some((ref) => ref.column === undefined) && !request.everything && !catalog.soleTable,
    outputIsFiltered: conditions.some(
      ({ ref, test }) => test.type === "is" && outputs.some((output) => isSameColumn(output, ref)),
    ),
    disjunction: filters.some((filter) => filter.length > 1),
    negation: conditions.some(({ negated }) => negated),
    textMatch: conditions.some(({ test }) => "text" in test),
    impliedColumn: listReferences(request).some((ref) => ref.guessed) && !catalog.soleTable,
    groupCount: catalog.soleTable ? 0 : groupBy.length,
    groupByUniqueColumn:
      plan.having.length === 0 && groupBy.some((ref) => ref.table === root && isColumn(ref) && !isCategory(ref)),
    distinctCountInGroups:
      !catalog.soleTable && groupBy.length > 0 && measures.some((ref) => ref.aggregate === "count" && ref.column),
    storedCount:
      !catalog.soleTable &&
      measures.some((ref) => !ref.column && hasStoredCount(ref.table, listNamedTables(request), catalog)),
    severalGrains: new Set(measures.map(({ table }) => table)).size > 1,
    topGroups: limit !== undefined && order?.ref.aggregate !== undefined,
    topRows: limit !== undefined && isList,
    sortsAllRows: limit === undefined && request.order !== undefined,
    groupsByLabel:
      !catalog.soleTable &&
      limit === undefined &&
      groupBy.some((ref) => ref.column === undefined) &&
      !outputs.some(isColumn),
    numbersAsText: listReferences(request).some((ref) => ref.column && catalog.getColumn(ref).numericText),
  };
}

/** Each feature has a copy that is scaled by the length of the question, since long questions are misread more often. */
export function extractFeatures(evidence: Evidence, context: LinkContext): Features {
  const signs = Object.entries({ ...extractWordFeatures(evidence, context), ...extractQueryFeatures(evidence) });
  const lengthFactor = Math.min(1, Math.max(0, (context.tokens.length - shortTokenCount) / 3));
  return Object.fromEntries([
    ...signs.flatMap(([name, value = 0]) => [
      [name, Number(value)],
      [`${name}IfLong`, Number(value) * lengthFactor],
    ]),
    ["needsConfirmation", Number(needsConfirmation(evidence, context))],
  ]);
}

/** The probability that a reading is wrong, by logistic regression. */
export function estimateRisk(
  features: Features,
  { bias, weights }: { bias: number; weights: Features } = model,
): number {
  if (features.needsConfirmation) return 1;
  const score = Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * (features[name] ?? 0), bias);
  return 1 / (1 + Math.exp(-score));
}
