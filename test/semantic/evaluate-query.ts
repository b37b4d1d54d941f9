import type { AggregateExpression, Expression, Predicate, SemanticQuery } from "@/core/semantic/semantic-query";
import { combinePredicates, listConjuncts, listEntities, listFields } from "@/core/semantic/traverse-query";
import type { SqlValue } from "@/core/sql/select-query";
import type { Dataset, Row } from "./dataset";
import { aggregateValues, evaluateExpression, evaluatePredicate, type LeafReader } from "./evaluate-expression";
import { compareRows, evaluateStage, type Table } from "./evaluate-stages";

/** One row of each joined entity; null where a join found none. */
type JoinedRow = Record<string, Row | null>;

interface Link {
  from: string;
  to: string;
  isToMany: boolean;
  isMatch(from: Row, to: Row): boolean;
}

const links = [
  ["orders", "customer_id", "customers"],
  ["items", "order_id", "orders"],
  ["payments", "order_id", "orders"],
  ["items", "product_id", "products"],
  ["tags", "product_id", "products"],
  ["invoice_lines", "invoice_id", "invoices"],
].flatMap(([child = "", column = "", parent = ""]): Link[] => [
  { from: child, to: parent, isToMany: false, isMatch: (from, to) => from[column] === to.id },
  { from: parent, to: child, isToMany: true, isMatch: (from, to) => to[column] === from.id },
]);

/** The links form a forest, so there is at most one path. */
function findPath(from: string, to: string, previous?: string): Link[] | undefined {
  if (from === to) return [];
  for (const link of links.filter((candidate) => candidate.from === from && candidate.to !== previous)) {
    const rest = findPath(link.to, to, from);
    if (rest) return [link, ...rest];
  }
  return undefined;
}

const listLinks = (root: string, entities: string[]): Link[] => [
  ...new Set(entities.flatMap((entity) => findPath(root, entity) ?? [])),
];

const readField = (row: JoinedRow): LeafReader => {
  return (leaf) => (leaf.type === "field" ? (row[leaf.entity]?.[leaf.name] ?? null) : null);
};

/** Evaluates a query by nested loops. It shares no join or lowering code with the compiler. */
class NaiveEvaluator {
  constructor(
    private readonly dataset: Dataset,
    private readonly query: SemanticQuery,
  ) {}

  evaluateOutputs(): Table {
    const { entity, dimensions, measures, distinct } = this.query;
    const columns = [...dimensions, ...measures].map(({ name, expression }, index) => {
      return {
        name,
        isDimension: index < dimensions.length,
        bucket: expression.type === "timeBucket" ? expression.unit : undefined,
      };
    });
    const toRow = (values: SqlValue[]): Row =>
      Object.fromEntries(columns.map(({ name }, index) => [name, values[index] ?? null]));
    if (measures.length === 0) {
      const keys = this.listRows(entity as string, []).map((row) => this.getGroupKey(row));
      return { columns, rows: (distinct ? [...new Set(keys)] : keys).map((key) => toRow(JSON.parse(key))) };
    }
    const groupKeys = new Set(dimensions.length > 0 ? [] : ["[]"]);
    const groupsByAggregate = new Map<Expression, Map<string, JoinedRow[]>>();
    for (const leaf of this.listMeasureLeaves()) {
      const aggregate = this.toAggregate(leaf);
      const rows = this.listRows(this.getRoot(aggregate), this.listJoinedEntities(aggregate));
      const groups = Map.groupBy(rows, (row) => this.getGroupKey(row));
      for (const key of groups.keys()) groupKeys.add(key);
      groupsByAggregate.set(leaf, groups);
    }
    const rows = [...groupKeys].map((key) => {
      const readAggregate: LeafReader = (leaf) =>
        this.aggregateGroup(this.toAggregate(leaf), groupsByAggregate.get(leaf)?.get(key) ?? []);
      return toRow([
        ...JSON.parse(key),
        ...measures.map(({ expression }) => evaluateExpression(expression, readAggregate)),
      ]);
    });
    return { columns, rows };
  }

  private listMeasureLeaves(): Expression[] {
    return this.query.measures.flatMap(({ expression }) =>
      expression.type === "arithmetic" ? expression.args : expression,
    );
  }

  private toAggregate(leaf: Expression): AggregateExpression & { entity: string } {
    const metric = leaf.type === "metric" && this.dataset.model.metrics.find(({ name }) => name === leaf.name);
    const aggregate = (metric ? { ...metric.expression, filter: leaf.filter } : leaf) as AggregateExpression;
    return { ...aggregate, entity: aggregate.entity ?? (aggregate.args.flatMap(listEntities)[0] as string) };
  }

  private getRoot({ entity }: { entity: string }): string {
    return this.query.entity ?? (entity === "tags" ? "products" : entity);
  }

  /** The aggregates of one grain share their joins. */
  private listJoinedEntities({ entity }: { entity: string }): string[] {
    const siblings = this.listMeasureLeaves()
      .map((leaf) => this.toAggregate(leaf))
      .filter((other) => other.entity === entity);
    return [entity, ...siblings.flatMap(({ args }) => args.flatMap(listEntities))];
  }

  private getGroupKey(row: JoinedRow): string {
    return JSON.stringify(
      this.query.dimensions.map(({ expression }) => evaluateExpression(expression, readField(row))),
    );
  }

  /** If every measure counts customers, the rows of a deleted customer are left out of its other aggregate too. */
  private getSubjectFilter(): Predicate | undefined {
    const { entity, measures, dimensions } = this.query;
    const countsCustomers = (leaf: Expression): boolean =>
      leaf.type === "aggregate" && leaf.name === "count" && leaf.entity === "customers";
    const isSubject = measures.every(({ expression }) =>
      (expression.type === "arithmetic" ? expression.args : [expression]).some(countsCustomers),
    );
    if (entity !== undefined || !isSubject || !this.isFilteredByDefault("customers")) return undefined;
    const isJoined = dimensions.some(({ expression }) => listEntities(expression).includes("customers"));
    const isLookup = this.listMeasureLeaves().every((leaf) =>
      findPath(this.toAggregate(leaf).entity, "customers")?.every(({ isToMany }) => !isToMany),
    );
    const customers = this.dataset.model.entities.find(({ name }) => name === "customers");
    return isJoined || isLookup ? customers?.defaultFilter?.predicate : undefined;
  }

  private isFilteredByDefault(entity: string): boolean {
    const { filter, ignoreDefaultFilters } = this.query;
    const filters = [filter, ...this.listMeasureLeaves().map((leaf) => this.toAggregate(leaf).filter)];
    const isTested = filters
      .flatMap((predicate) => (predicate ? listFields(predicate) : []))
      .some((field) => field.entity === entity && field.name === "is_deleted");
    return !ignoreDefaultFilters && !isTested;
  }

  private listLiveRows(entity: string): Row[] {
    const isFiltered = this.isFilteredByDefault(entity);
    return (this.dataset.entityRows[entity] ?? []).filter((row) => !isFiltered || row.is_deleted !== 1);
  }

  private listMatches(row: JoinedRow, link: Link): Row[] {
    const from = row[link.from];
    const candidates = link.isToMany ? this.listLiveRows(link.to) : (this.dataset.entityRows[link.to] ?? []);
    return from ? candidates.filter((candidate) => link.isMatch(from, candidate)) : [];
  }

  private joinRows(rows: JoinedRow[], path: Link[], dropUnmatched = false): JoinedRow[] {
    return path.reduce((joined, link) => {
      return joined.flatMap((row) => {
        if (link.to in row) return row;
        const matches = this.listMatches(row, link);
        return (matches.length > 0 || dropUnmatched ? matches : [null]).map((match) => ({ ...row, [link.to]: match }));
      });
    }, rows);
  }

  private listRows(root: string, entities: string[]): JoinedRow[] {
    const { dimensions, dropUnmatched } = this.query;
    const filter = combinePredicates([this.query.filter, this.getSubjectFilter()]);
    const path = listLinks(root, [...entities, ...dimensions.flatMap(({ expression }) => listEntities(expression))]);
    const rows = this.joinRows(
      this.listLiveRows(root).map((row) => ({ [root]: row })),
      path,
      dropUnmatched,
    );
    return rows.filter((row) => this.isMatch(root, row, filter));
  }

  /** Conjuncts on one unjoined many side must hold for one related row together; a negation means that none does. */
  private isMatch(root: string, row: JoinedRow, filter: Predicate | undefined): boolean {
    const findBranch = (predicate: Predicate): Link | undefined => {
      const branches = listEntities(predicate).map((entity) =>
        findPath(root, entity)?.find((link) => link.isToMany && !(link.to in row)),
      );
      return predicate.type !== "not" && new Set(branches).size === 1 ? branches[0] : undefined;
    };
    const testRows = (rows: JoinedRow[], predicate: Predicate): boolean =>
      this.joinRows(rows, listLinks(root, listEntities(predicate))).some((joined) =>
        evaluatePredicate(predicate, readField(joined), this.dataset.calendar.today),
      );
    return [...Map.groupBy(listConjuncts(filter), findBranch)].every(([branch, members]) => {
      if (branch)
        return testRows(
          this.joinRows([row], listLinks(root, [branch.to]), true),
          combinePredicates(members) as Predicate,
        );
      return members.every((member) => {
        if (member.type === "not") return !this.isMatch(root, row, member.operands[0]);
        return member.type === "or"
          ? member.operands.some((operand) => this.isMatch(root, row, operand))
          : testRows([row], member);
      });
    });
  }

  private aggregateGroup(aggregate: AggregateExpression & { entity: string }, group: JoinedRow[]): SqlValue {
    const { name, entity, filter, args } = aggregate;
    const matches = group.filter((row) => row[entity] && this.isMatch(this.getRoot(aggregate), row, filter));
    let rows = [...new Map(matches.map((row) => [row[entity], row])).values()];
    const evaluate = (row: JoinedRow): SqlValue => (args[0] ? evaluateExpression(args[0], readField(row)) : 1);
    if (name === "closing") {
      const keys = ["booked_on", "id"].map((column) => ({ name: column, descending: true }));
      const oldestFirst = rows
        .filter((row) => evaluate(row) !== null)
        .sort((first, second) => compareRows(second[entity] as Row, first[entity] as Row, keys));
      rows = [...new Map(oldestFirst.map((row) => [row[entity]?.account, row])).values()];
    }
    return aggregateValues(name, rows.map(evaluate));
  }
}

export function evaluateQuery(dataset: Dataset, query: SemanticQuery): Table {
  const outputs = new NaiveEvaluator(dataset, query).evaluateOutputs();
  return query.stages.reduce((table, stage) => evaluateStage(table, stage, dataset.calendar.today), outputs);
}
