import type { DatabaseSchema, TableProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import { createInvalidValueError, createValidationError } from "@/core/contract/validation-errors";
import { createBaseModel } from "@/core/semantic/base-model";
import type { JoinGraph, JoinStep } from "@/core/semantic/join-graph";
import { getModelIndex } from "@/core/semantic/model-index";
import { FieldScope } from "./scope";

type RelationSchema = Pick<DatabaseSchema, "tables" | "joins">;

const graphs = new WeakMap<RelationSchema, JoinGraph>();

/** Each relation is one join away from `base` or from another relation. */
export function joinRelations(schema: RelationSchema, base: TableProfile, relations: string[]): FieldScope {
  const tables: [TableProfile, ...TableProfile[]] = [base];
  const steps: JoinStep[] = [];
  const pending = [...relations.entries()];
  while (pending.length > 0) {
    const graph = graphs.getOrInsertComputed(schema, () => getModelIndex(createBaseModel(schema)).graph);
    const candidates = tables
      .flatMap(({ name }) => graph.listSteps(name))
      .filter(({ to }) => !tables.some(({ name }) => name === to));
    // A table may be listed before the one that leads to it.
    const next = pending.findIndex(([, relation]) => candidates.some((step) => matchesRelation(step, relation)));
    const [[index, relation]] = pending.splice(Math.max(next, 0), 1) as [[number, string]];
    const step = selectStep(candidates, relation, `context_schema.relations[${index}]`);
    steps.push(step);
    tables.push(findByName(schema.tables, step.to) as TableProfile);
  }
  return new FieldScope(tables, steps);
}

/** The join's unambiguous name in a request: `airports(origin_id)`. */
function getStepName({ to, join }: JoinStep): string {
  return `${to}(${join.from.columns.join(", ")})`;
}

function matchesRelation(step: JoinStep, relation: string): boolean {
  return [step.to, getStepName(step)].some((name) => name.toLowerCase() === relation.toLowerCase());
}

function selectStep(candidates: JoinStep[], relation: string, fieldPath: string): JoinStep {
  const matchingSteps = candidates.filter((step) => matchesRelation(step, relation));
  const [step, ...alternatives] = matchingSteps.filter(({ from }) => from === matchingSteps[0]?.from);
  if (!step) {
    const reachable = [...new Set(candidates.map(({ to }) => to))];
    throw createInvalidValueError(fieldPath, relation, reachable, { what: "a table with a known key to the others" });
  }
  if (alternatives.length === 0) return step;
  const choices = [step, ...alternatives].map(getStepName).join(", ");
  throw createValidationError(fieldPath, `${relation} can be joined in several ways. Allowed: ${choices}`);
}
