import { AskliteError, isAskliteError } from "@/core/contract/errors";
import { lowerSemanticQuery } from "@/core/semantic/lower-query";
import type { UserCalendar } from "@/core/semantic/lowering-context";
import { getModelIndex } from "@/core/semantic/model-index";
import type { Field, SemanticModel } from "@/core/semantic/semantic-model";
import type { FieldReference, Predicate, SemanticQuery } from "@/core/semantic/semantic-query";
import { resolvePeriod } from "@/core/semantic/time-period";
import { combinePredicates, listEntities } from "@/core/semantic/traverse-query";
import { bindParameters, type ParameterValue, parseParameterValue } from "@/core/sql/bind-parameters";
import type { DialectName } from "@/core/sql/dialect";
import { isPeriodParameter } from "@/core/sql/find-parameters";
import { applyPeriod } from "./apply-period";
import { type BoardFilters, type DimensionFilter, listFilterLabels, setsParameter } from "./board-filters";
import { findFilterField, getQueryScope, listQueryNodes } from "./query-scope";

/** The effect of a board's filters on one tile. */
export interface FilterEffect {
  /** The labels of the filters that do not apply to it. */
  unreached: string[];
  notes?: string[];
  /** The column that the period applies to. */
  periodColumn?: string;
}

/** `filters` has no dimension without values. */
interface FilterContext extends UserCalendar {
  filters: BoardFilters;
  model: SemanticModel;
}

function toFieldValue({ valueType, encoding }: Field, text: string): ParameterValue {
  if (valueType === "boolean" && /^(?:true|false)$/.test(text)) return text === "true";
  const isText = valueType === "text" || (encoding?.type === "number" && !encoding.isNative && !encoding.ignoresText);
  return isText ? text : parseParameterValue(text);
}

function buildValueTest(reference: FieldReference, field: Field, { values }: DimensionFilter): Predicate {
  const storedValues = values.flatMap((text) => (text === null ? [] : toFieldValue(field, text)));
  // The values come from grouping by the field, except that a boolean is offered as true and false.
  const asGrouped = storedValues.every((value) => typeof value !== "boolean");
  const inList: Predicate = { type: "in", values: storedValues, args: [reference], asGrouped };
  if (!values.includes(null)) return inList;
  const isMissing: Predicate = { type: "isMissing", args: [reference] };
  return storedValues.length > 0 ? { type: "or", operands: [inList, isMissing] } : isMissing;
}

/** Adds the filters that reach `query`. Lowering turns a filter on the many side of a join into a subquery. */
export function filterSemanticQuery(
  original: SemanticQuery,
  { filters, model, ...calendar }: FilterContext,
): { query: SemanticQuery; effect: FilterEffect } {
  const index = getModelIndex(model);
  const scope = getQueryScope(index, original);
  const entities = [...scope.direct, ...scope.related];
  const unreached: BoardFilters = { dimensions: [], conditions: [] };
  const notes = new Set<string>();
  let query = original;

  /** Rejects a candidate that does not compile, such as one with two equally good join paths. */
  function acceptQuery(candidate: SemanticQuery): boolean {
    try {
      lowerSemanticQuery(model, candidate, calendar);
    } catch (error) {
      if (isAskliteError(error)) return false;
      throw error;
    }
    query = candidate;
    return true;
  }

  function acceptTest(test: Predicate): boolean {
    const tested = listEntities(test);
    const filter = combinePredicates([query.filter, test]);
    if (!tested.every((name) => entities.includes(name)) || !acceptQuery({ ...query, filter })) return false;
    for (const name of tested.filter((entity) => scope.related.includes(entity)))
      notes.add(`Covers the ${scope.grains.join(" and ")} with at least one matching row in ${name}.`);
    return true;
  }

  const { period } = filters;
  const applied = period && applyPeriod(query, { index, scope, period, today: calendar.today });
  if (!applied || !acceptQuery(applied.query)) unreached.period = period;
  else if (applied.note) notes.add(applied.note);
  for (const filter of filters.dimensions) {
    const field = findFilterField(index, entities, filter.key);
    if (!field || !acceptTest(buildValueTest(field, index.getField(field), filter))) unreached.dimensions.push(filter);
  }
  unreached.conditions = filters.conditions.filter((condition) => !acceptTest(condition));

  const hasSubquery = listQueryNodes(index, query).some((node) => "query" in node);
  if (hasSubquery && query !== original) notes.add("Its subquery reads all rows, whatever the filters.");
  const periodColumn = unreached.period ? undefined : applied?.field.name;
  return { query, effect: { unreached: listFilterLabels(unreached), notes: [...notes], periodColumn } };
}

/** The values as the filter's column stores them, or as they are written if no column has its name. */
function toParameterValues({ key, values }: DimensionFilter, name: string, model: SemanticModel): ParameterValue[] {
  const index = getModelIndex(model);
  const entities = model.entities.map((entity) => entity.name);
  const reference = findFilterField(index, entities, key);
  const field = reference && index.getField(reference);
  return values.flatMap((text) => {
    if (text === null)
      throw new AskliteError("invalid_request", `The parameter :${name} cannot select missing values.`);
    const value = field ? toFieldValue(field, text) : parseParameterValue(text);
    if (typeof value !== "boolean" || field?.encoding?.type !== "boolean") return value;
    return field.encoding[value ? "trueValues" : "falseValues"].filter((stored) => stored !== null);
  });
}

/** Sets the named parameters of `sql` from the filters. */
export function filterSql(
  sql: string,
  dialect: DialectName,
  { filters, model, today }: FilterContext,
): { sql: string; effect: FilterEffect } {
  const { from: start, until: end } = filters.period ? resolvePeriod(filters.period, today) : {};
  const usedNames = new Set<string>();
  const boundSql = bindParameters(sql, dialect, (name) => {
    usedNames.add(name);
    if (isPeriodParameter(name)) return [{ start, end }[name] ?? []].flat();
    const [filter, other] = filters.dimensions.filter(({ key }) => setsParameter(key, name));
    if (filter && other) {
      const message = `The parameter :${name} matches two filters, ${filter.key} and ${other.key}.`;
      throw new AskliteError("invalid_request", message, "Name it with its table, as in :table_column.");
    }
    return filter ? toParameterValues(filter, name, model) : [];
  });
  const [usesStart, usesEnd] = [usedNames.has("start"), usedNames.has("end")];
  const isUsed = ({ key }: DimensionFilter): boolean =>
    usedNames.values().some((name) => !isPeriodParameter(name) && setsParameter(key, name));
  const unreached = listFilterLabels({
    ...filters,
    period: usesStart || usesEnd ? undefined : filters.period,
    dimensions: filters.dimensions.filter((filter) => !isUsed(filter)),
  });
  const isPartial = filters.period !== undefined && usesStart !== usesEnd;
  const notes = isPartial ? [`Uses only the ${usesStart ? "start" : "end"} of the period.`] : [];
  return { sql: boundSql, effect: { unreached, notes } };
}
