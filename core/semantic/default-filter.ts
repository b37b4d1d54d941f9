import { isFlatStep, isStoredOnEveryRow } from "./flat-table";
import { formatFormula } from "./formula/format-formula";
import type { JoinStep } from "./join-graph";
import type { LoweringContext } from "./lowering-context";
import type { ModelIndex } from "./model-index";
import type { Predicate } from "./semantic-query";
import { combinePredicates, listFields, mapChildren, type QueryNode } from "./traverse-query";

/** The two entities of a flat table: its stored rows and their coarser grain. */
interface FlatEntities {
  rows: string;
  groups: string;
}

function findFlatEntities(index: ModelIndex, entity: string): FlatEntities | undefined {
  for (const { to } of index.graph.listSteps(entity)) {
    if (isFlatStep(index, { from: entity, to })) return { rows: entity, groups: to };
    if (isFlatStep(index, { from: to, to: entity })) return { rows: to, groups: entity };
  }
  return undefined;
}

function moveFields<Node extends QueryNode>(node: Node, entity: string): Node {
  return node.type === "field" ? { ...node, entity } : mapChildren(node, (child) => moveFields(child, entity));
}

function isGroupTest(index: ModelIndex, predicate: Predicate, { groups }: FlatEntities): boolean {
  const { fields } = index.getEntity(groups);
  return listFields(predicate).every(({ name }) => fields.some((field) => field.name === name));
}

/** A column that is filled once for each group is tested on the group, so that the test holds for all of its rows. */
function toRowTest(index: ModelIndex, predicate: Predicate, flat: FlatEntities): Predicate {
  if ("operands" in predicate) {
    return { ...predicate, operands: predicate.operands.map((item) => toRowTest(index, item, flat)) } as Predicate;
  }
  const groups = index.getEntity(flat.groups);
  const isRepeated = listFields(predicate).every(({ name }) => isStoredOnEveryRow(groups, name));
  if (isRepeated || !isGroupTest(index, predicate, flat)) return moveFields(predicate, flat.rows);
  const test = { type: "hasRelated", entity: flat.rows, related: flat.groups } as const;
  const filter = moveFields(predicate, flat.groups);
  // A row with no group key has a missing value too.
  if (filter.type !== "isMissing") return { ...test, filter };
  return { type: "not", operands: [{ ...test, filter: { type: "not", operands: [filter] } }] };
}

/** The condition on the rows of `entity`. A default filter on either entity of a flat table applies to both. */
export function resolveDefaultFilter(context: LoweringContext, entity: string): Predicate | undefined {
  const { index, query, testedFields } = context;
  if (query.ignoreDefaultFilters) return undefined;
  const flat = findFlatEntities(index, entity);
  const owners = flat ? [flat.rows, flat.groups] : [entity];
  const testedNames = testedFields.filter((field) => owners.includes(field.entity)).map(({ name }) => name);
  const predicate = combinePredicates(
    owners.map((owner) => {
      const filter = index.getEntity(owner).defaultFilter;
      if (!filter || listFields(filter.predicate).some(({ name }) => testedNames.includes(name))) return undefined;
      context.recordAssumption(filter.assumption, { entity: owner });
      return filter.predicate;
    }),
  );
  if (!predicate || !flat) return predicate;
  if (entity === flat.rows) return toRowTest(index, predicate, flat);
  if (isGroupTest(index, predicate, flat)) return moveFields(predicate, entity);
  // The subquery applies the default filter of the stored rows, so a group remains if one of its rows does.
  return { type: "hasRelated", entity, related: flat.rows };
}

/** A default filter does not apply through a to-one step, so this states which rows the result still includes. */
export function recordUnfilteredParents(context: LoweringContext, root: string, steps: JoinStep[]): void {
  const { index, query, testedFields } = context;
  if (query.ignoreDefaultFilters) return;
  const joined = [root, ...steps.map(({ to }) => to)];
  const unjoinedSteps = joined.flatMap((entity) =>
    index.graph.listSteps(entity).filter(({ to, isFromMany }) => isFromMany && !joined.includes(to)),
  );
  for (const step of [...steps, ...unjoinedSteps]) {
    const { from, to, isToMany } = step;
    const filter = index.getEntity(to).defaultFilter;
    if (!filter || isToMany || isFlatStep(index, step) || index.getEntity(from).source.type === "elements") continue;
    const names = listFields(filter.predicate).map(({ name }) => name);
    if (testedFields.some(({ entity, name }) => entity === to && names.includes(name))) continue;
    if (context.filteredSubjects?.includes(to)) continue;
    const message = filter.isSoftDelete
      ? `This includes ${from} that belong to deleted ${to}.`
      : `This includes the ${from} of all ${to}, not only of those where ${formatFormula(filter.predicate, to)}.`;
    context.recordAssumption({ message }, { entity: to });
  }
}
