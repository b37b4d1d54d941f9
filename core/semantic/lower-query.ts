import type { TimeUnit } from "../sql/functions";
import type { SelectQuery } from "../sql/select-query";
import { expandQuery } from "./expand-query";
import { lowerOutputs } from "./lower-outputs";
import { StagePipeline } from "./lower-stages";
import type {
  AppliedAssumption,
  LoweringContext,
  ModelElementName,
  RowRestriction,
  UserCalendar,
} from "./lowering-context";
import { createQueryError, getModelIndex } from "./model-index";
import type { SemanticModel, Unit } from "./semantic-model";
import type { SemanticQuery } from "./semantic-query";
import { applySubjectFilters } from "./subject-filter";
import { recordNonAdditiveSums } from "./sum-warnings";
import { listTestedFields } from "./traverse-query";

export interface LoweredQuery {
  query: SelectQuery;
  /** One for each column of the result. */
  columns: {
    name: string;
    isDimension: boolean;
    unit?: Unit;
    bucket?: TimeUnit;
    isAdditive?: boolean;
    /** The index of the column that gives the currency of this one. */
    codeColumn?: number;
  }[];
  assumptions: AppliedAssumption[];
  /** The entities, fields and metrics that the query reads, with or without an assumption. */
  usedElements: ModelElementName[];
}

/** Throws an `AskliteError` if the query does not fit the model. */
export function lowerSemanticQuery(
  model: SemanticModel,
  query: SemanticQuery,
  calendar: UserCalendar,
  rootRestriction?: RowRestriction,
): LoweredQuery {
  const assumptions = new Map<string, AppliedAssumption>();
  const usedElements = new Map<string, ModelElementName>();
  const index = getModelIndex(model);

  function lowerQuery(query: SemanticQuery, restriction?: RowRestriction): Pick<LoweredQuery, "query" | "columns"> {
    const context: LoweringContext = {
      ...calendar,
      index,
      query,
      restriction,
      isRootAliased: restriction !== undefined,
      testedFields: [],
      recordAssumption: (assumption, element) => {
        usedElements.set(JSON.stringify(element), element);
        if (assumption) assumptions.set(assumption.message, { ...assumption, ...element });
      },
      lowerSubquery: (subquery) => lowerQuery(subquery).query,
    };
    const expanded = expandQuery(context, query);
    // A currency dimension that expansion appended is not the user's, so it skips no default filter.
    const dimensions = expanded.dimensions.slice(0, query.dimensions.length);
    context.testedFields = [...listTestedFields({ ...expanded, dimensions }), ...(restriction?.testedFields ?? [])];
    const { query: filtered, filteredSubjects } = applySubjectFilters(context, expanded);
    const relation = lowerOutputs({ ...context, filteredSubjects }, filtered);
    recordNonAdditiveSums(context, expanded);
    for (const { name, expression } of query.measures) {
      const column = relation.columns.find((candidate) => candidate.name === name);
      if (column && expression.type === "metric") column.unit = index.getMetric(expression.name).unit ?? column.unit;
    }
    const pipeline = new StagePipeline(context, relation);
    for (const stage of expanded.stages) pipeline.apply(stage);
    const result = pipeline.finish();
    const duplicate = result.columns.find(
      ({ name }, index) => result.columns.findIndex((other) => other.name === name) < index,
    );
    if (duplicate) throw createQueryError(`The result has two columns named ${duplicate.name}.`);
    const columns = result.columns.map(({ name, isDimension, unit, bucket, isAdditive }) => {
      const codeColumn = findCodeColumn(expanded, result.columns, unit);
      return { name, isDimension, unit, bucket, isAdditive: isAdditive || undefined, codeColumn };
    });
    return { query: result.query, columns };
  }

  return {
    ...lowerQuery(query, rootRestriction),
    assumptions: [...assumptions.values()],
    usedElements: [...usedElements.values()],
  };
}

function findCodeColumn({ dimensions }: SemanticQuery, columns: { name: string }[], unit?: Unit): number | undefined {
  if (unit?.type !== "currency") return undefined;
  const candidates = dimensions.filter(({ expression }) => {
    return (
      expression.type === "field" && (unit.codesBySymbol ? expression.readsCurrency : expression.name === unit.field)
    );
  });
  const index = candidates.length === 1 ? columns.findIndex(({ name }) => name === candidates[0]?.name) : -1;
  return index < 0 ? undefined : index;
}
