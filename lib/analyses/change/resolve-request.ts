import { parseCondition, parseMetricFormula } from "@/core/semantic/formula/parse-formula";
import { createQueryError, getModelIndex } from "@/core/semantic/model-index";
import { listFields } from "@/core/semantic/traverse-query";
import { Decline } from "@/lib/planner/decline";
import { toMeasureReference } from "@/lib/planner/grammar/defaults";
import { getCatalog, type Interpretation, interpretQuestion } from "@/lib/planner/interpret";
import { english } from "@/lib/planner/languages/en/english";
import { expandTerms, findRestriction } from "@/lib/planner/languages/en/note-rules";
import { describeFilters } from "@/lib/planner/languages/en/reading";
import { chinese } from "@/lib/planner/languages/zh/chinese";
import { describeReading } from "@/lib/planner/languages/zh/reading";
import { labelModel } from "@/lib/planner/languages/zh/schema-words";
import { buildSemanticQuery } from "@/lib/planner/plan/build-query";
import { planQuery } from "@/lib/planner/plan/plan";
import { createEmptyRequest, isRows, type QueryRequest, type Reference } from "@/lib/planner/request";
import { Catalog } from "@/lib/planner/schema/catalog";
import { type Analysis, type AnalysisContext, createDeclinedAnalysis } from "../analysis";
import { createDimension } from "../dimensions";
import { createMeasure, listMeasures, loadSubject } from "../subject";
import { type ChangeRequest, explainChange } from "./explain-change";
import { changeMessages } from "./messages";
import type { ChangeQuestion } from "./parse-question";

type Reading = Omit<Interpretation, "features" | "risk">;

function interpretText(context: AnalysisContext, text: string): Reading | undefined {
  const { notes, today, locale } = context;
  const language = locale === "zh" ? chinese : english;
  const schema = { ...context.schema, model: language.labelModel?.(context.schema.model) ?? context.schema.model };
  const catalog = Catalog.of(schema, notes, text);
  const reading = interpretQuestion({ question: expandTerms(text, catalog), schema, language, notes, today });
  if (!("query" in reading) || findRestriction(text, catalog, reading.plan)) return undefined;
  const { plan, request } = reading;
  const isPlain =
    plan.measures.length <= 1 && plan.having.length === 0 && plan.limit === undefined && request.about === undefined;
  return isPlain && !(plan.share || plan.change || plan.running || plan.rollup || plan.firstEvent || plan.countsGroups)
    ? reading
    : undefined;
}

/** The measure and the conditions of the previous answer, without its periods and groups. */
function planPreviousMeasure(context: AnalysisContext, previous: QueryRequest): Reading | undefined {
  const catalog = getCatalog({
    ...context,
    schema: { ...context.schema, model: labelModel(context.schema.model) },
    question: "",
    previous,
  });
  try {
    const outputs = planQuery(previous, catalog).measures.slice(0, 1);
    const filters = previous.filters.filter((filter) =>
      filter.every(({ ref, test }) => test.type !== "period" && !ref.aggregate && !ref.part),
    );
    const request = { ...createEmptyRequest(), outputs, filters, via: previous.via };
    const plan = outputs.length > 0 ? planQuery(request, catalog) : undefined;
    return plan && { request, plan, catalog, query: buildSemanticQuery(plan, catalog) };
  } catch (error) {
    if (error instanceof Decline) return undefined;
    throw error;
  }
}

/** The aggregate that a bare noun represents: "orders" are counted, and a "rating" is averaged. */
function findMeasure({ plan, request, catalog }: Reading): Reference | undefined {
  const [output, otherOutput] = request.outputs;
  if (plan.measures[0] || otherOutput) return plan.measures[0];
  if (!output || isRows(output)) return catalog.getRowCount(output?.table ?? plan.root);
  return toMeasureReference(output, catalog);
}

/** Plans the measure, the filter and the grouping of a question. A question with no measure is about the `previous` answer's, or else the main one. */
export async function answerChangeQuestion(
  context: AnalysisContext,
  question: ChangeQuestion,
  previous?: QueryRequest,
): Promise<Analysis> {
  const { locale } = context;
  const { measureText } = question;
  const declined = createDeclinedAnalysis(changeMessages[locale].describeUnknownMeasure(measureText));
  const mainSubject = loadSubject(context);
  const mainMeasure = mainSubject && listMeasures(mainSubject, locale)[0];
  const continued = !measureText && previous ? planPreviousMeasure(context, previous) : undefined;
  if (!measureText && !continued)
    return mainMeasure ? explainChange(context, { ...question, subject: mainSubject, measure: mainMeasure }) : declined;

  const bare = continued ?? interpretText(context, measureText);
  const hasNoMeasure = !bare || (bare.plan.measures.length === 0 && bare.request.outputs.every(isRows));
  // "Sales" alone lists rows, and "the West" alone names no measure.
  const totals = hasNoMeasure
    ? [`total ${measureText}`, `${mainMeasure?.name} ${locale === "en" ? "for " : ""}${measureText}`]
    : [];
  const isFilterOnly = bare?.request.outputs.length === 0 && bare.request.subject === undefined;
  const reading =
    totals
      .slice(Number(isFilterOnly))
      .values()
      .map((text) => interpretText(context, text))
      .find(Boolean) ?? bare;
  const ref = reading && findMeasure(reading);
  const ownSubject = ref && loadSubject(context, ref.table);
  // Customers have no date of their own, so they are counted in the periods of their orders.
  const isDatedByMain = ref?.aggregate === "count" && !ownSubject?.time && mainSubject?.paths.has(ref.table);
  const subject = isDatedByMain ? mainSubject : ownSubject;
  if (!reading || !ref || !subject) return declined;

  const { request, plan, query, catalog } = reading;
  const hasFilter = query.filter !== undefined;
  const dimensions = plan.groupBy.map((group) => createDimension({ ...subject, catalog }, group, locale));
  return explainChange(context, {
    ...question,
    subject,
    measure: createMeasure(ref, catalog, locale),
    filter: query.filter,
    joins: query.joins,
    filterText: hasFilter
      ? locale === "zh"
        ? describeReading(reading)
        : describeFilters(request.filters, catalog, ref.table).replace(/^ ?where /, "")
      : undefined,
    dimensions: dimensions.length > 0 ? dimensions : undefined,
  });
}

/** Resolves a model's request, whose measure and filter are formulas of the semantic layer. */
export function resolveFormulas(
  context: AnalysisContext,
  input: { measure: string; table?: string; filter?: string },
): ChangeRequest {
  const { model } = context.schema;
  const index = getModelIndex(model);
  const expression = parseMetricFormula(input.measure, model, input);
  const tables = index.listMeasuredTables(expression).map((name) => index.findOwner(name) ?? name);
  const subject = loadSubject(context, index.findFinestEntity(tables) ?? input.table);
  if (!subject) throw createQueryError(`The measure ${input.measure} belongs to no readable table.`);
  const filter = input.filter ? parseCondition(input.filter, model, { table: subject.table.name }) : undefined;
  const isSecret = ({ entity, name }: { entity: string; name: string }): boolean =>
    context.schema.tables.some(
      (table) => table.name === entity && table.columns.some((column) => column.name === name && column.secret),
    );
  // The rows that a filter on a secret column selects would confirm a guess at its value.
  if (filter && listFields(filter).some(isSecret)) throw createQueryError("filter names a secret column.");
  return { subject, measure: { name: input.measure, expression }, filter, filterText: input.filter };
}
