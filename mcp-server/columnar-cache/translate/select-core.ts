import {
  type Expression,
  type FromItem,
  listNodes,
  type OrderTerm,
  type Query,
  rejectQuery,
  type SelectCore,
  type SelectItem,
} from "../syntax/syntax-tree";
import { type ExpressionContext, translateExpression } from "./expression";
import { type BoundExpression, type BoundItem, bindExpression, type Source, type StoredTable } from "./scope";
import { isConstant } from "./sqlite-expression";
import { toCondition, toKey, toOperand, type Value } from "./value";

/** A translated query. `outputs` refer to the columns of `sql` by their bare names. */
export interface Relation {
  sql: string;
  columnNames: (string | undefined)[];
  outputs: Value[];
  isSingleRow: boolean;
}

export interface CoreContext extends ExpressionContext {
  resolveRelation(relation: string | Query): StoredTable | Relation;
  allocateAlias(): string;
}

/** A SELECT without its select list and its order, which the caller extends. */
export interface TranslatedCore {
  /** From FROM to HAVING. */
  clauses: string;
  sources: Source[];
  columnNames: Relation["columnNames"];
  values: Value[];
  groupKeys: Value[];
  /** The values of the `orderBy` terms. */
  sortKeys: Value[];
  isDistinct: boolean;
  hasWindow: boolean;
  isSingleRow: boolean;
}

export function translateCore(core: SelectCore, orderBy: OrderTerm[], context: CoreContext): TranslatedCore {
  const relations = core.from.map(({ relation }) => context.resolveRelation(relation));
  const sources = core.from.map((item, index) =>
    createSource(item, relations[index] as Relation, context.allocateAlias()),
  );
  const items = core.items.flatMap((item) => bindItem(item, sources));
  const bind = (expression: Expression): BoundExpression => bindExpression(expression, sources, items);
  const compileCondition = (expression: BoundExpression, conditionContext: ExpressionContext = context): string =>
    toCondition(translateExpression(expression, conditionContext));

  const from = sources.map((source, index) => {
    const [relation, { on, isLeftJoin }] = [relations[index] as StoredTable | Relation, core.from[index] as FromItem];
    const item = `${"sql" in relation ? `(${relation.sql})` : relation.cacheTable} AS ${source.alias}`;
    const conditions = on
      ? [bind(on)]
      : source.mergedNames.map((name) => bindUsing(name, sources.slice(0, index), source));
    const condition = conditions.map((expression) => compileCondition(expression)).join(" AND ") || "true";
    return index === 0 ? `FROM ${item}` : `${isLeftJoin ? "LEFT " : ""}JOIN ${item} ON ${condition}`;
  });

  const groupExpressions = core.groupBy.map((term) => findItemByPosition(term, items) ?? requireVariable(bind(term)));
  const translateKey = (expression: BoundExpression, keyContext: ExpressionContext = context): Value =>
    toKey(translateExpression(expression, keyContext));
  const rowKeysBySource = new Map(
    groupExpressions.flatMap((key) => findRowidSource(key).map((source) => [source, translateKey(key).sql] as const)),
  );
  // A rowid key determines its table's other columns, and hashing their text for each joined row is slow.
  const independentKeys = groupExpressions.filter(
    (key) => key.type !== "column" || findRowidSource(key).length > 0 || !rowKeysBySource.has(key.column.source),
  );
  const sortExpressions = orderBy.map(
    ({ expression }) =>
      findItemByPosition(expression, items) ?? findItemByAlias(expression, items) ?? requireVariable(bind(expression)),
  );
  const calls = [...items.map(({ expression }) => expression), ...sortExpressions]
    .flatMap(listNodes)
    .filter((node) => node.type === "aggregate");
  const isAggregate = groupExpressions.length > 0 || calls.some(({ window }) => !window);
  const grouping = { keys: new Set(independentKeys.map((key) => translateKey(key).sql)), rowKeysBySource };
  const outputContext = isAggregate ? { ...context, grouping } : context;
  const groupKeys = groupExpressions.map((key) =>
    translateKey(key, independentKeys.includes(key) ? context : outputContext),
  );
  const translateOutput = (expression: BoundExpression): Value =>
    toOperand(translateExpression(expression, outputContext));
  const clauses = [
    ...from,
    core.where && `WHERE ${compileCondition(bind(core.where))}`,
    // The empty grouping set keeps one row even if the translation has no aggregate left.
    isAggregate && `GROUP BY ${[...grouping.keys].join(", ") || "()"}`,
    core.having && `HAVING ${compileCondition(bind(core.having), outputContext)}`,
  ];
  return {
    clauses: clauses.filter(Boolean).join(" "),
    sources,
    columnNames: items.map(({ expression, alias }) => alias ?? getColumnName(expression)),
    values: items
      .map(({ expression }) => translateOutput(expression))
      .map((value) => (core.isDistinct ? toKey(value) : value)),
    groupKeys,
    sortKeys: sortExpressions.map(translateOutput),
    isDistinct: core.isDistinct,
    hasWindow: calls.some(({ window }) => window),
    isSingleRow:
      (isAggregate && groupKeys.length === 0) ||
      relations.every((relation) => "sql" in relation && relation.isSingleRow),
  };
}

function createSource(item: FromItem, relation: StoredTable | Relation, alias: string): Source {
  const name = item.alias ?? (typeof item.relation === "string" ? item.relation : undefined);
  const source = { name, alias, mergedNames: item.using ?? [], isNullable: item.isLeftJoin };
  if (!("sql" in relation))
    return { ...source, table: relation, columnNames: relation.columns.map((column) => column.name) };
  const outputs = relation.outputs.map((value) =>
    value.type === "null"
      ? value
      : { ...value, sql: `${alias}.${value.sql}`, isReal: value.isReal && `${alias}.${value.isReal}` },
  );
  return { ...source, outputs, columnNames: relation.columnNames };
}

function bindItem(item: SelectItem, sources: Source[]): BoundItem[] {
  if ("expression" in item) return [{ expression: bindExpression(item.expression, sources), alias: item.alias }];
  const { table } = item.wildcard;
  return sources.flatMap((source) =>
    source.columnNames.flatMap((name, index): BoundItem[] => {
      const isIncluded = table === undefined ? !source.mergedNames.includes(name ?? "") : source.name === table;
      return isIncluded ? [{ expression: { type: "column", column: { source, index } }, alias: name }] : [];
    }),
  );
}

function bindUsing(name: string, previousSources: Source[], source: Source): BoundExpression {
  const args = [previousSources, [source]].map((sources) =>
    bindExpression({ type: "column", column: { name } }, sources),
  );
  return { type: "operator", name: "=", args };
}

function getColumnName(expression: BoundExpression): string | undefined {
  return expression.type === "column" ? expression.column.source.columnNames[expression.column.index] : undefined;
}

/** The index in the select list that a GROUP BY or ORDER BY term gives as a number. */
export function parsePosition(term: Expression): number | undefined {
  return term.type === "literal" && term.value === undefined && /^\d+$/.test(term.sql)
    ? Number(term.sql) - 1
    : undefined;
}

function findItemByPosition(term: Expression, items: BoundItem[]): BoundExpression | undefined {
  return items[parsePosition(term) ?? -1]?.expression;
}

/** In ORDER BY, an alias comes before a column of the same name. */
function findItemByAlias(term: Expression, items: BoundItem[]): BoundExpression | undefined {
  if (term.type !== "column" || term.column.table !== undefined) return undefined;
  return items.find(({ alias }) => alias === term.column.name)?.expression;
}

/** SQLite reads some constant expressions as positions. */
function requireVariable(term: BoundExpression): BoundExpression {
  return isConstant(term) ? rejectQuery("A constant in GROUP BY or ORDER BY") : term;
}

function findRowidSource(key: BoundExpression): Source[] {
  if (key.type !== "column") return [];
  const { source, index } = key.column;
  return source.table && (index < 0 || source.columnNames[index] === source.table.rowidAlias) ? [source] : [];
}
