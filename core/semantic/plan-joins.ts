import type { SqlExpression } from "../sql/select-query";
import { recordUnfilteredParents } from "./default-filter";
import { getPathTo, type JoinStep } from "./join-graph";
import { JoinScope } from "./join-scope";
import type { LoweringContext } from "./lowering-context";
import type { Predicate } from "./semantic-query";
import { combinePredicates, listConjuncts, listEntities } from "./traverse-query";

export interface JoinPlan {
  scope: JoinScope;
  /** The condition of the context's restriction, if it has one. */
  conditions: SqlExpression[];
  /** Rewrites one of the planned predicates, so that a condition on the many side of a join becomes a subquery. */
  toSemiJoins(predicate: Predicate | undefined): Predicate | undefined;
}

/** Joins `readEntities` to `root`, and those entities of `predicates` that cannot repeat a row. */
export function planJoins(
  context: LoweringContext,
  root: string,
  readEntities: string[],
  predicates: (Predicate | undefined)[],
): JoinPlan {
  const { restriction } = context;
  const outputEntities = [...(restriction?.entities ?? []), ...readEntities];
  const testedEntities = predicates.flatMap((predicate) => (predicate ? listEntities(predicate) : []));
  const tree = context.index.findJoinTree(root, [...outputEntities, ...testedEntities], context.query.joins);
  const outputSteps = new Set(outputEntities.flatMap((entity) => getPathTo(entity, tree)));
  /** The step at which the path to `entity` leaves the FROM clause for a subquery. */
  const findBranch = (entity: string): JoinStep | undefined =>
    getPathTo(entity, tree).find((step) => step.isToMany && !outputSteps.has(step));
  const findSharedBranch = (predicate: Predicate): JoinStep | undefined => {
    const [first, ...rest] = listEntities(predicate).map(findBranch);
    return rest.every((branch) => branch === first) ? first : undefined;
  };
  const isBranchHead = (step: JoinStep): boolean => findBranch(step.to) === step;
  const toRelatedTest = ({ from, to }: JoinStep, filter: Predicate | undefined): Predicate => {
    return { type: "hasRelated", entity: from, related: to, filter };
  };

  // "Not X" on the many side means that no related row is X, so a negation stays outside its subquery.
  function toSemiJoins(predicate: Predicate | undefined): Predicate | undefined {
    const groups = Map.groupBy(listConjuncts(predicate), (conjunct) =>
      conjunct.type === "not" ? undefined : findSharedBranch(conjunct),
    );
    const conjuncts = [...groups].flatMap(([branch, members]) => {
      if (branch) return toRelatedTest(branch, combinePredicates(members));
      return members.map((member) => {
        return "operands" in member ? ({ ...member, operands: member.operands.map(toSemiJoins) } as Predicate) : member;
      });
    });
    return combinePredicates(conjuncts) ?? predicate;
  }

  // A comparison between the two sides of a branch needs both in one row, so that branch is joined after all.
  const listLeaves = (predicate: Predicate): Predicate[] =>
    "operands" in predicate ? predicate.operands.flatMap(listLeaves) : [predicate];
  for (const leaf of predicates.flatMap(listConjuncts).flatMap(listLeaves)) {
    if (findSharedBranch(leaf)) continue;
    for (const step of listEntities(leaf).flatMap((entity) => getPathTo(entity, tree))) outputSteps.add(step);
  }
  const steps = tree.filter((step) => !getPathTo(step.to, tree).some(isBranchHead));
  recordUnfilteredParents(context, root, steps);
  const joins = [...(context.query.joins ?? []), ...tree.map(({ join }) => join)];
  const scope = new JoinScope({ ...context, query: { ...context.query, joins } }, root, steps);
  const condition = restriction?.buildCondition({
    getColumn: (entity, name) => scope.getColumn(entity, name),
    lowerPredicate: (predicate) => scope.lowerer.lowerPredicate(predicate),
  });
  return { scope, conditions: condition ? [condition] : [], toSemiJoins };
}
