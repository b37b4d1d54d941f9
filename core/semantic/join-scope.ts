import { combineConditions, createBinary, createCall, createColumn, createLiteral } from "../sql/expressions";
import type { JoinClause, QuerySource, SelectItem, SelectQuery, SqlExpression, TableId } from "../sql/select-query";
import { decodeCurrency, decodeValue } from "./decode-value";
import { resolveDefaultFilter } from "./default-filter";
import { buildGroupedSelect, isFlatStep, isStoredOnEveryRow } from "./flat-table";
import { getPathTo, getStepColumns, type JoinStep } from "./join-graph";
import { ExpressionLowerer, type NameResolver } from "./lower-expression";
import type { LoweredValue, LoweringContext } from "./lowering-context";
import { createQueryError, getModelIndex } from "./model-index";
import type { Entity, SemanticModel } from "./semantic-model";
import type { FieldReference, Predicate } from "./semantic-query";
import { combinePredicates, listConjuncts, listEntities } from "./traverse-query";
import { getFieldTraits } from "./value-traits";

type RelatedTest = Extract<Predicate, { type: "hasRelated" }>;

/** Identifies the rows of a table that has no key, within one query. */
const rowNumberColumn = "asklite_row_number";

/** A list's field is missing where the list has no element. */
function matchesEmptyList(predicate: Predicate): boolean {
  if (predicate.type === "or") return predicate.operands.some(matchesEmptyList);
  return predicate.type === "and" ? predicate.operands.every(matchesEmptyList) : predicate.type === "isMissing";
}

function buildNumberedSelect(table: TableId, columns: string[]): SelectQuery {
  const window = { partitionBy: [], orderBy: [] };
  const select = columns.map(
    (name): SelectItem =>
      name === rowNumberColumn
        ? { expression: { type: "window", name: "row_number", args: [], window }, alias: name }
        : { expression: createColumn(name) },
  );
  return { select, from: { type: "table", table } };
}

/** The FROM clause of one SELECT: a root entity, the entities joined to it, and the SQL for their fields. */
export class JoinScope implements NameResolver {
  readonly lowerer: ExpressionLowerer;
  private readonly aliases = new Map<string, string>();
  /** The columns read of each entity. A grouped entity selects only these. */
  private readonly usedColumns = new Map<string, Set<string>>();

  /** The steps from a flat table to its coarser grain. Each is joined only if a column needs it. */
  private readonly flatSteps: JoinStep[];

  /** `requiredSteps` drop the rows that have no partner. */
  constructor(
    private readonly context: LoweringContext,
    readonly root: string,
    readonly steps: JoinStep[],
    private readonly requiredSteps: JoinStep[] = context.query.dropUnmatched ? steps : [],
  ) {
    this.lowerer = new ExpressionLowerer(context, this);
    this.flatSteps = steps.filter((step) => isFlatStep(context.index, step) && !requiredSteps.includes(step));
    // The subquery over a list refers to the outer row, which therefore needs an alias.
    const hasList = context.index.graph.listSteps(root).some(({ to }) => this.getEntity(to).source.type === "elements");
    if (steps.length === 0 && !hasList && !context.isRootAliased) return;
    for (const name of [root, ...steps.map(({ to }) => to)]) {
      const initials =
        name
          .match(/(?<![A-Za-z])[A-Za-z]|(?<=[a-z])[A-Z]/g)
          ?.join("")
          .toLowerCase()
          .slice(0, 3) ?? "t";
      const isTaken = [...this.aliases.values()].includes(initials);
      this.aliases.set(name, isTaken ? `${initials}${this.aliases.size + 1}` : initials);
    }
  }

  getColumn(entity: string, name: string): SqlExpression {
    const flatStep = this.flatSteps.find(({ to }) => to === entity);
    if (flatStep && isStoredOnEveryRow(this.getEntity(entity), name)) return this.getColumn(flatStep.from, name);
    return this.getOwnColumn(entity, name);
  }

  private getOwnColumn(entity: string, name: string): SqlExpression {
    this.usedColumns.set(entity, (this.usedColumns.get(entity) ?? new Set<string>()).add(name));
    return createColumn(name, this.aliases.get(entity));
  }

  /** The columns that tell the rows of an entity apart. */
  getRowIdentity(name: string): SqlExpression[] {
    const { key, source } = this.getEntity(name);
    if (source.type === "elements") {
      const owner = this.context.index.findOwner(name) as string;
      return [...this.getRowIdentity(owner), this.getColumn(name, "value")];
    }
    return (key.length > 0 ? key : [rowNumberColumn]).map((column) => this.getColumn(name, column));
  }

  /** Whether the joins can give NULLs in place of a row of `entity`. */
  isOptional(entity: string): boolean {
    return getPathTo(entity, this.steps).some((step) => !this.requiredSteps.includes(step));
  }

  resolveField(reference: FieldReference): LoweredValue {
    const { entity } = reference;
    const field = this.context.index.getField(reference);
    this.context.recordAssumption(field.assumption, { entity, field: field.name });
    const column = this.getColumn(entity, field.column ?? field.name);
    const sql = field.jsonPath ? createCall("extractJson", [column], field.jsonPath) : column;
    if (reference.readsCurrency) return { sql: decodeCurrency(sql, field.unit) };
    if (field.divisor) {
      const stored = decodeValue({ sql, storedAs: field }, this.context.timeZone);
      return { sql: createCall("divideSafely", [stored, field.divisor]), ...getFieldTraits(field) };
    }
    return {
      sql,
      storedAs: field,
      bucket: field.encoding?.type === "time" && field.encoding.formats[0] === "year" ? "year" : undefined,
      ...getFieldTraits(field),
      notNull: field.notNull && !this.isOptional(entity),
    };
  }

  /** An uncorrelated IN where there is a key: without an index, SQLite scans the table for each row of an EXISTS. */
  resolveRelated({ entity, related, filter }: RelatedTest, negated: boolean): SqlExpression {
    const { index, query } = this.context;
    const tree = index.findJoinTree(entity, [related, ...(filter ? listEntities(filter) : [])], query.joins);
    const [first, ...path] = getPathTo(related, tree);
    const steps = tree.filter((step) => step !== first);
    if (
      !first ||
      steps.some(({ from, to }) => from === entity || to === entity) ||
      (filter && listEntities(filter).includes(entity))
    ) {
      throw createQueryError(
        `A condition on the ${related} of ${entity} can refer only to ${related} and tables joined to it.`,
      );
    }
    // The default filter of a stored row already covers its group, and applying the group's again would not terminate.
    const isOwnGroup = isFlatStep(index, first) && steps.length === 0;
    const context = isOwnGroup ? { ...this.context, query: { ...query, ignoreDefaultFilters: true } } : this.context;
    const inner = new JoinScope(context, first.to, steps, path);
    const { fromColumns, toColumns } = getStepColumns(first);
    const outerKeys = fromColumns.map((column) => this.getColumn(entity, column));
    if (this.getEntity(first.to).source.type === "elements") {
      inner.aliases.set(first.to, "element");
      const where = filter && inner.lowerer.lowerPredicate(filter);
      const from = inner.getSource(first.to, outerKeys[0]);
      const query: SelectQuery = { select: [{ expression: createLiteral(1) }], from };
      const hasMatch: SqlExpression = { type: "exists", negated, query: { ...query, where } };
      if (!filter || !matchesEmptyList(filter)) return hasMatch;
      return combineConditions(negated ? "and" : "or", [hasMatch, { type: "exists", negated: !negated, query }]);
    }
    const innerKeys = toColumns.map((column) => inner.getColumn(first.to, column));
    const testNulls = (keys: SqlExpression[], isNegated: boolean): SqlExpression[] =>
      negated ? keys.map((operand) => ({ type: "isNull", operand, negated: isNegated })) : [];
    // One NULL on either side makes NOT IN unknown.
    const clauses = inner.buildClauses(filter, testNulls(innerKeys, true));
    const values: SelectQuery = { select: innerKeys.map((expression) => ({ expression })), ...clauses };
    const isKey =
      !this.isOptional(entity) && fromColumns.every((column) => this.getEntity(entity).key.includes(column));
    return combineConditions("or", [
      { type: "in", operands: outerKeys, values, negated },
      ...testNulls(isKey ? [] : outerKeys, false),
    ]);
  }

  /** Call it after every other expression is lowered, since it depends on which columns were read. */
  buildClauses(
    filter: Predicate | undefined,
    conditions: SqlExpression[] = [],
  ): Pick<SelectQuery, "from" | "joins" | "where"> {
    const lower = (predicate: Predicate | undefined): SqlExpression | undefined =>
      predicate && this.lowerer.lowerPredicate(predicate);
    const where = combineConditions("and", [
      lower(combinePredicates([filter, resolveDefaultFilter(this.context, this.root)])),
      ...conditions,
    ]);
    // Last step first, since a step reads the key columns of the entity before it.
    const links = this.steps.toReversed().flatMap((step) => {
      if (this.flatSteps.includes(step) && !this.usedColumns.has(step.to)) {
        this.context.recordAssumption(this.getEntity(step.to).assumption, { entity: step.to });
        return [];
      }
      const { fromColumns, toColumns } = getStepColumns(step);
      const keys = fromColumns.map((column) => this.getColumn(step.from, column));
      const isList = this.getEntity(step.to).source.type === "elements";
      const equalities = isList
        ? []
        : keys.map((key, index) => createBinary(this.getOwnColumn(step.to, toColumns[index] ?? ""), "=", key));
      // A live row keeps its soft-deleted parent, but not its soft-deleted children.
      const defaultFilter = step.isToMany ? resolveDefaultFilter(this.context, step.to) : undefined;
      return { step, list: keys[0], on: combineConditions("and", [...equalities, lower(defaultFilter)]) };
    });
    const joins = links.toReversed().map(({ step, list, on }): JoinClause => {
      const isInner =
        this.requiredSteps.includes(step) || (!this.flatSteps.includes(step) && this.rejectsNulls(filter, step));
      return { kind: isInner ? "inner" : "left", source: this.getSource(step.to, list), on };
    });
    return { from: this.getSource(this.root), joins, where };
  }

  private getEntity(name: string): Entity {
    return this.context.index.getEntity(name);
  }

  /** Whether `filter` drops every row that has no partner through `step`, so that a plain JOIN says the same. */
  private rejectsNulls(filter: Predicate | undefined, step: JoinStep): boolean {
    return listConjuncts(filter).some((predicate) => {
      const matchesNull =
        predicate.type === "isMissing" || (predicate.type === "in" && predicate.values.includes(null));
      const operand = "args" in predicate && !matchesNull ? predicate.args[0] : undefined;
      return operand?.type === "field" && getPathTo(operand.entity, this.steps).includes(step);
    });
  }

  private getSource(entity: string, list?: SqlExpression): QuerySource {
    const { source, assumption } = this.getEntity(entity);
    const alias = this.aliases.get(entity);
    this.context.recordAssumption(assumption, { entity });
    const columns = [...(this.usedColumns.get(entity) ?? [])];
    if (source.type === "table") {
      if (!columns.includes(rowNumberColumn)) return { type: "table", table: source.table, alias };
      return { type: "query", alias: alias ?? "numbered_rows", query: buildNumberedSelect(source.table, columns) };
    }
    if (source.type === "elements") {
      if (!list || !alias) throw createQueryError(`${entity} is a list, and is read through the table that holds it.`);
      // With no key to tell the owner's rows apart, a repeated element has to be dropped before the join.
      const owner = this.context.index.findOwner(entity) as string;
      const distinct = this.getEntity(owner).key.length === 0;
      return { type: "elements", list, separator: source.separator, alias, distinct };
    }
    const query = buildGroupedSelect(this.getEntity(entity), source.table, columns);
    return { type: "query", alias: alias ?? entity, query };
  }
}

/** Left-joins `steps` to `root` with no default filter, for a caller that builds its own select list and conditions. */
export function createPlainJoinScope(model: SemanticModel, root: string, steps: JoinStep[]): JoinScope {
  const context: LoweringContext = {
    today: "",
    timeZone: "UTC",
    index: getModelIndex(model),
    query: { ignoreDefaultFilters: true },
    testedFields: [],
    isRootAliased: true,
    recordAssumption: () => {},
    lowerSubquery: () => {
      throw new Error("A plain join scope cannot lower a subquery.");
    },
  };
  return new JoinScope(context, root, steps);
}
