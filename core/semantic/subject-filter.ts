import { resolveDefaultFilter } from "./default-filter";
import { isSameTable } from "./flat-table";
import type { LoweringContext } from "./lowering-context";
import type { ModelIndex } from "./model-index";
import type { Expression, FieldReference, Predicate, SemanticQuery } from "./semantic-query";
import { combinePredicates, listAggregates, listEntities } from "./traverse-query";

/** An entity that a query gives figures for: it groups by the entity's rows, or counts them. */
interface Subject {
  entity: string;
  /** Set if the query names the entity only by a foreign key, which refers to the field `keyName`. */
  reference?: { field: FieldReference; keyName: string };
}

/** The entity whose rows `expression` identifies, as their key or as a foreign key. */
function findIdentifiedEntity(index: ModelIndex, expression: Expression | undefined): Subject | undefined {
  if (expression?.type !== "field") return undefined;
  const { entity, name } = expression;
  const isOnlyColumn = (columns: string[]): boolean => columns.length === 1 && columns[0] === name;
  const steps = index.graph.listSteps(entity);
  const { key, uniqueKeys = [] } = index.getEntity(entity);
  if ([key, ...uniqueKeys].some(isOnlyColumn)) return { entity };
  const joins = steps.map(({ join }) => join);
  if (joins.some(({ to }) => to.table === entity && isOnlyColumn(to.columns))) return { entity };
  const parent = joins.find(({ from }) => from.table === entity && isOnlyColumn(from.columns))?.to;
  return parent && { entity: parent.table, reference: { field: expression, keyName: parent.columns[0] as string } };
}

function listCountedEntities(index: ModelIndex, measure: Expression): Subject[] {
  return listAggregates(measure).flatMap(({ name, args, entity }): Subject[] => {
    if (name === "count" && args.length === 0 && entity !== undefined) return [{ entity }];
    const counted = name === "count" || name === "countDistinct" ? findIdentifiedEntity(index, args[0]) : undefined;
    return counted && (name === "countDistinct" || !counted.reference) ? [counted] : [];
  });
}

/** An entity that only some measures count is no subject: revenue stays the same beside a number of customers. */
function listSubjects(index: ModelIndex, { entity: root, dimensions, measures }: SemanticQuery): Subject[] {
  // A condition on a counted entity would drop rows of `root`, all of which the query keeps.
  const [counted = [], ...others] =
    root === undefined ? measures.map(({ expression }) => listCountedEntities(index, expression)) : [];
  const subjects = [
    ...dimensions.flatMap(({ expression }) => findIdentifiedEntity(index, expression) ?? []),
    ...counted.filter(({ entity }) => others.every((list) => list.some((other) => other.entity === entity))),
  ];
  return [...new Map(subjects.map((subject) => [JSON.stringify(subject), subject])).values()];
}

/** Whether the joins reach `entity` as the parent of aggregated rows, which is where its default filter is skipped. */
function isJoinedAsParent(index: ModelIndex, query: SemanticQuery, entity: string): boolean {
  const roots = query.measures
    .flatMap(({ expression }) => listAggregates(expression))
    .map((item) => query.entity ?? item.entity ?? index.findFinestEntity(item.args.flatMap(listEntities), query.joins));
  const paths = roots
    .filter((root) => root !== undefined)
    .filter((root) => !isSameTable(index.getEntity(root), index.getEntity(entity)))
    .map((root) => index.findPath(root, entity, query.joins));
  if (query.dimensions.some(({ expression }) => listEntities(expression).includes(entity)))
    return paths.some((path) => path?.at(-1)?.isToMany === false);
  // Without a join, a condition on `entity` would drop a row that has one excluded row among several.
  return paths.length > 0 && paths.every((path) => path?.every(({ isToMany }) => !isToMany));
}

/** A subquery needs no join, which would be ambiguous if the table had a second foreign key to `entity`. */
function buildReferenceTest(
  entity: string,
  { field, keyName }: Required<Subject>["reference"],
  filter: Predicate,
): Predicate {
  const excludedKeys: SemanticQuery = {
    dimensions: [{ name: keyName, expression: { type: "field", entity, name: keyName } }],
    measures: [],
    filter: { type: "not", operands: [filter] },
    stages: [],
    ignoreDefaultFilters: true,
  };
  return { type: "not", operands: [{ type: "inQuery", query: excludedKeys, args: [field] }] };
}

/**
 * Extends the default filter of each subject of a summary to the rows that refer to it, so that "tasks per user" covers
 * the users that "how many users" counts. Returns the query, and the names of those subjects.
 */
export function applySubjectFilters(
  context: LoweringContext,
  query: SemanticQuery,
): { query: SemanticQuery; filteredSubjects: string[] } {
  const { index } = context;
  const filteredSubjects: string[] = [];
  const subjects = query.measures.length > 0 ? listSubjects(index, query) : [];
  const tests = subjects.map(({ entity, reference }) => {
    const { defaultFilter, fields } = index.getEntity(entity);
    if (!defaultFilter) return undefined;
    const isApplicable = reference
      ? fields.some(({ name }) => name === reference.keyName) &&
        (entity === reference.field.entity ||
          !isSameTable(index.getEntity(entity), index.getEntity(reference.field.entity)))
      : isJoinedAsParent(index, query, entity);
    const filter = isApplicable ? resolveDefaultFilter(context, entity) : undefined;
    if (!filter) return undefined;
    filteredSubjects.push(entity);
    return reference ? buildReferenceTest(entity, reference, filter) : filter;
  });
  if (filteredSubjects.length === 0) return { query, filteredSubjects };
  return { query: { ...query, filter: combinePredicates([query.filter, ...tests]) }, filteredSubjects };
}
