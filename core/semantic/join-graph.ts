import type { Join } from "../contract/schema";

/** A join, traversed from the entity `from` to the entity `to`. */
export interface JoinStep {
  join: Join;
  from: string;
  to: string;
  /** One row of `from` can match several rows of `to`. */
  isToMany: boolean;
  /** One row of `to` can match several rows of `from`. */
  isFromMany: boolean;
  /** An inferred reference to its key. It was confirmed to match one row, even where no constraint guarantees that. */
  isLookup?: boolean;
}

/** The cost of a step after `previous`. Infinity forbids it. */
export type StepCost = (step: JoinStep, previous: JoinStep | undefined) => number;

export type JoinSearchResult =
  | { steps: JoinStep[] }
  | { failure: "unreachable"; target: string }
  | { failure: "ambiguous"; target: string; paths: [JoinStep[], JoinStep[]] };

interface Path {
  end: string;
  steps: JoinStep[];
  cost: number;
}

const maxPathLength = 6;
const maxFrontierSize = 500;

export class JoinGraph {
  private readonly stepsByEntity = new Map<string, JoinStep[]>();

  /** `isUnique` tells whether one side's columns identify a row of its entity. */
  constructor(joins: Join[], isUnique: (side: Join["from"], other: Join["from"]) => boolean) {
    for (const join of joins) {
      const [from, to] = [join.from.table, join.to.table];
      const [isFromMany, isToMany] = [!isUnique(join.from, join.to), !isUnique(join.to, join.from)];
      for (const step of [
        { join, from, to, isToMany, isFromMany, isLookup: join.inferred },
        { join, from: to, to: from, isToMany: isFromMany, isFromMany: isToMany },
      ]) {
        this.stepsByEntity.set(step.from, [...this.listSteps(step.from), step]);
      }
    }
  }

  listSteps(entity: string): JoinStep[] {
    return this.stepsByEntity.get(entity) ?? [];
  }

  /** Connects `root` to `targets`, nearest target first. Each step comes after the step that it continues. */
  findTree(root: string, targets: string[], getCost: StepCost): JoinSearchResult {
    const tree: JoinStep[] = [];
    const reached = new Set([root]);
    for (;;) {
      const pending = targets.filter((target) => !reached.has(target));
      if (pending[0] === undefined) return { steps: tree };
      const [best, ...others] = this.findPaths(tree, reached, pending, getCost);
      if (!best) return { failure: "unreachable", target: pending[0] };
      const rival = others.find(({ end, cost }) => end === best.end && cost < best.cost + 0.01);
      if (rival) return { failure: "ambiguous", target: best.end, paths: [best.steps, rival.steps] };
      for (const step of best.steps) reached.add(step.to);
      tree.push(...best.steps);
    }
  }

  /** The paths from the tree to any of `targets`, cheapest first. */
  private findPaths(tree: JoinStep[], reached: Set<string>, targets: string[], getCost: StepCost): Path[] {
    const found: Path[] = [];
    let frontier: Path[] = [...reached].map((end) => ({ end, steps: [], cost: 0 }));
    for (let length = 0; length < maxPathLength && frontier.length > 0; length++) {
      const extended = frontier.flatMap(({ end, steps, cost }) => {
        const previous = steps.at(-1) ?? tree.find(({ to }) => to === end);
        return this.listSteps(end)
          .filter((step) => !reached.has(step.to) && !steps.some(({ to }) => to === step.to))
          .map((step) => ({ end: step.to, steps: [...steps, step], cost: cost + getCost(step, previous) }))
          .filter((path) => Number.isFinite(path.cost));
      });
      found.push(...extended.filter(({ end }) => targets.includes(end)));
      const lowestCost = Math.min(...found.map(({ cost }) => cost));
      frontier = extended
        .filter(({ end, cost }) => !targets.includes(end) && cost < lowestCost)
        .sort((first, second) => first.cost - second.cost)
        .slice(0, maxFrontierSize);
    }
    return found.sort((first, second) => first.cost - second.cost);
  }
}

/** The steps from the root of `tree` to `entity`. */
export function getPathTo(entity: string, tree: JoinStep[]): JoinStep[] {
  const last = tree.find(({ to }) => to === entity);
  return last ? [...getPathTo(last.from, tree), last] : [];
}

/** Whether joining all of `tree` can give one row of `entity` more than once. */
export function canRepeatRows(entity: string, tree: JoinStep[]): boolean {
  const path = getPathTo(entity, tree);
  return tree.some((step) => (path.includes(step) ? step.isFromMany : step.isToMany));
}

/** The key columns at each end of a step. */
export function getStepColumns({ join, from }: JoinStep): { fromColumns: string[]; toColumns: string[] } {
  const [near, far] = join.from.table === from ? [join.from, join.to] : [join.to, join.from];
  return { fromColumns: near.columns, toColumns: far.columns };
}

export function describePath(steps: JoinStep[]): string {
  return steps.map(({ join: { from } }) => `${from.table}.${from.columns.join("+")}`).join(", ");
}
