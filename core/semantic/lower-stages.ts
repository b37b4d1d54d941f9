import { combineConditions, createCall, createColumn } from "../sql/expressions";
import type { OrderTerm, SelectQuery, SqlExpression } from "../sql/select-query";
import { decodeValue, toDisplayValue } from "./decode-value";
import { ExpressionLowerer, type NameResolver } from "./lower-expression";
import { describeAggregate } from "./lower-grain";
import { toRelationColumn } from "./lower-outputs";
import { lowerWindowStage, type StageInput } from "./lower-window-stage";
import type { LoweringContext, Relation, RelationColumn } from "./lowering-context";
import { createQueryError } from "./model-index";
import type { SortKey, Stage } from "./semantic-query";

type StageOf<Type extends Stage["type"]> = Extract<Stage, { type: Type }>;

const phases: Relation["phase"][] = ["rows", "groups", "windows", "page"];

/** Applies stages to a relation, in one SELECT where SQL's evaluation order allows it and in a CTE where not. */
export class StagePipeline implements StageInput {
  private readonly commonTables: NonNullable<SelectQuery["with"]> = [];
  /** The order of a CTE's rows is not kept, so the latest sort is repeated in each later SELECT. */
  private sortKeys: StageOf<"sort">["keys"] = [];
  private readonly resolver: NameResolver = { resolveOutput: (name) => this.getColumn(name) };
  private readonly lowerer: ExpressionLowerer;

  constructor(
    private readonly context: LoweringContext,
    public relation: Relation,
  ) {
    this.lowerer = new ExpressionLowerer(context, this.resolver);
  }

  apply(stage: Stage): void {
    switch (stage.type) {
      case "filter": {
        this.requirePhase("groups");
        const { clauses, phase } = this.relation;
        const clause = phase === "groups" ? "having" : "where";
        clauses[clause] = combineConditions("and", [clauses[clause], this.lowerer.lowerPredicate(stage.predicate)]);
        break;
      }
      case "derive":
        if (this.relation.clauses.distinct) this.startSelect();
        this.relation.columns.push(toRelationColumn(stage, this.lowerer.lowerValue(stage.expression), false));
        break;
      case "aggregate":
        this.aggregate(stage);
        break;
      case "sort":
        this.requirePhase("windows");
        this.sortKeys = stage.keys;
        break;
      case "limit":
        this.requirePhase("windows");
        Object.assign(this.relation.clauses, { limit: stage.count, offset: stage.offset });
        this.relation.phase = "page";
        break;
      default: {
        this.requirePhase(stage.type === "share" ? "groups" : "rows");
        if (this.relation.clauses.distinct) this.startSelect();
        const hidden = stage.type === "rank" && stage.hidden;
        // Lowering may start a new SELECT, which replaces `this.relation`.
        const value = lowerWindowStage(this, stage);
        this.relation.columns.push({ ...value, name: stage.name, hidden, isDimension: false });
        this.relation.phase = "windows";
      }
    }
  }

  finish(): { query: SelectQuery; columns: RelationColumn[] } {
    // SELECT DISTINCT compares the hidden columns too, and can sort only by what it selects.
    const { clauses, columns: allColumns } = this.relation;
    const sortsDecoded =
      this.sortKeys === "random" || this.sortKeys.some(({ name }) => this.getColumn(name).storedAs?.encoding);
    if (clauses.distinct && (sortsDecoded || allColumns.some(({ hidden }) => hidden))) {
      const { limit, offset } = clauses;
      this.relation = { ...this.relation, clauses: { ...clauses, limit: undefined, offset: undefined }, phase: "rows" };
      this.startSelect();
      Object.assign(this.relation.clauses, { limit, offset });
    }
    const columns = this.relation.columns.filter(({ hidden }) => !hidden);
    return { query: { with: this.commonTables, ...this.buildSelect(columns, true) }, columns };
  }

  getColumn(name: string): RelationColumn {
    const column = this.relation.columns.find((candidate) => candidate.name === name);
    if (!column) throw createQueryError(`The result has no column named ${name}.`);
    return column;
  }

  readColumn(name: string): SqlExpression {
    return decodeValue(this.getColumn(name), this.context.timeZone);
  }

  toOrderTerm({ name, descending }: SortKey): OrderTerm {
    const { notNull, storedAs } = this.getColumn(name);
    return { expression: this.readColumn(name), descending, nulls: notNull && !storedAs?.encoding ? "none" : "last" };
  }

  private buildSelect(columns: RelationColumn[], isSorted: boolean): SelectQuery {
    const keys = isSorted ? this.sortKeys : [];
    const orderBy: OrderTerm[] =
      keys === "random"
        ? [{ expression: createCall("random", []), nulls: "none" }]
        : keys.map((key) => this.toOrderTerm(key));
    return {
      ...this.relation.clauses,
      select: columns.map(({ sql, name }) => ({ expression: sql, alias: name })),
      orderBy,
    };
  }

  private requirePhase(latest: Relation["phase"]): void {
    if (phases.indexOf(this.relation.phase) > phases.indexOf(latest)) this.startSelect();
  }

  /** Turns the relation so far into a CTE, and continues with a SELECT from it. */
  startSelect(): void {
    const { columns, phase } = this.relation;
    let name = `step_${this.commonTables.length + 1}`;
    while (this.context.index.hasEntity(name)) name += "_";
    this.commonTables.push({ name, query: this.buildSelect(columns, phase === "page") });
    this.relation = {
      clauses: { from: { type: "table", table: { name } } },
      columns: columns.map((column) => ({ ...column, sql: createColumn(column.name) })),
      phase: "rows",
    };
  }

  private aggregate({ dimensions, measures }: StageOf<"aggregate">): void {
    if (this.relation.phase !== "rows" || this.relation.clauses.distinct) this.startSelect();
    const { timeZone } = this.context;
    const measureLowerer = new ExpressionLowerer(this.context, {
      resolveAggregate: ({ name, args, filter }) => {
        if (name === "closing") throw createQueryError("A closing value cannot be computed in a stage.");
        const values = args.map((argument) => this.lowerer.lowerValue(argument));
        const condition = filter && this.lowerer.lowerPredicate(filter);
        const sqlArgs = values.map((value) => decodeValue(value, timeZone));
        return {
          ...describeAggregate(name, values[0]),
          sql: { type: "aggregate", name, args: sqlArgs, filter: condition },
        };
      },
    });
    const keys = dimensions.map((output) =>
      toRelationColumn(output, toDisplayValue(this.lowerer.lowerValue(output.expression), timeZone), true),
    );
    const values = measures.map((output) =>
      toRelationColumn(output, measureLowerer.lowerValue(output.expression), false),
    );
    this.relation = {
      clauses: { ...this.relation.clauses, groupBy: keys.map(({ sql }) => sql) },
      columns: [...keys, ...values],
      phase: "groups",
    };
    this.sortKeys = [];
  }
}
