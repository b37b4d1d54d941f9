import type { Finding } from "@/core/contract/findings";
import { getTableId, type TableProfile } from "@/core/contract/schema";
import type { Entity } from "@/core/semantic/semantic-model";
import { splitCommas, splitTopLevel } from "@/core/sql/parentheses";
import { getKeyword, type SqlToken } from "@/core/sql/sql-tokens";
import { stemIdentifier } from "@/core/text/words";
import { loadSemanticModel } from "../catalog/semantic/source-model";
import type { CheckContext } from "./check-context";
import { hasRepeatedRows } from "./repeated-rows";
import { listRowOrigins, passesRowsThrough, type RowOrigin } from "./row-identity";
import type { Select } from "./statement/parse-statement";
import { resolveTerm } from "./statement/select-parts";
import { type FunctionCall, findCalls, formatExpression, joinTokens } from "./statement/tokens";

interface Aggregate extends FunctionCall {
  select: Select;
  /** The stems of its result column's alias. */
  aliasStems: string[];
  /** The part of the argument that is aggregated. Empty for `count(*)`. */
  value: SqlToken[];
}

const rowStems = stemIdentifier("row line item record entry position product");
const countStems = stemIdentifier("count cnt number num n of total");
const getTable = ({ path }: RowOrigin): TableProfile | undefined => path.at(-1)?.table;

/** Reports a SUM, AVG or COUNT that reads a row, or a value of a coarser grain such as an order's, several times. */
export async function* checkMultipliedRows(context: CheckContext): AsyncGenerator<Finding> {
  // The statement's filters do not apply to a probe of a view's own aggregates.
  const aggregates = (context.traits.isRemote ? context.selects : context.statement.selects).flatMap(findAggregates);
  if (aggregates.length === 0) return;
  const { model } = await loadSemanticModel(context.call.services, context.catalog);
  const grains = model.entities.filter(({ source }) => source.type === "grouped");
  for (const aggregate of aggregates) {
    const finding =
      (await checkJoin(context, aggregate)) ??
      (await checkGrain(context, aggregate, grains)) ??
      (await checkParentCount(context, aggregate));
    if (finding) yield finding;
  }
}

function findAggregates(select: Select): Aggregate[] {
  const { SELECT = [], HAVING = [], ORDER = [] } = select.clauses;
  const calls = [SELECT, HAVING, ORDER].flatMap((tokens) => findCalls(tokens, /^(?:SUM|TOTAL|AVG|COUNT)$/));
  return calls.flatMap((call) => {
    const isRowCount = call.name === "COUNT" && /^[*1]?$/.test(joinTokens(call.argument));
    const value = isRowCount ? [] : getAggregatedValue(call.argument);
    if (call.isWindow || getKeyword(call.argument[0]) === "DISTINCT" || !value) return [];
    const column = select.columns.find(({ expression }) => expression.includes(call.tokens[0] as SqlToken));
    const aliasStems = stemIdentifier(column?.alias ?? "");
    // Each addend of `sum(price + shipping)` has its own grain.
    const hasAddends = /^(?:SUM|TOTAL)$/.test(call.name) && value.length === call.argument.length;
    const addends = hasAddends ? splitTopLevel(value, ({ text }) => text === "+") : [value];
    return addends
      .filter((addend) => isRowCount || addend.length > 0)
      .map((addend) => ({ ...call, select, value: addend, aliasStems }));
  });
}

/** Drops the conditions of a CASE. Undefined for a sum of conditions, which counts joined rows on purpose. */
function getAggregatedValue(argument: SqlToken[]): SqlToken[] | undefined {
  let isInCondition = false;
  const value = argument.filter((token) => {
    const word = getKeyword(token);
    if (word === "CASE" || word === "WHEN" || word === "THEN") isInCondition = word !== "THEN";
    return !isInCondition;
  });
  return value.some(({ text }) => /^(?:[<>=!]+|IS|IN|I?LIKE|BETWEEN|I?IF|SELECT)$/i.test(text)) ? undefined : value;
}

/** Every source whose rows reach the SELECT's FROM clause. */
function listAllOrigins(select: Select): RowOrigin[] {
  return select.sources.flatMap((source) => {
    const inner = passesRowsThrough(source.select) ? listAllOrigins(source.select) : [];
    return inner.length > 0 ? inner.map(({ path }) => ({ path: [source, ...path] })) : [{ path: [source] }];
  });
}

async function checkJoin(context: CheckContext, aggregate: Aggregate): Promise<Finding | undefined> {
  const { name, select, value, aliasStems } = aggregate;
  const allOrigins = listAllOrigins(select);
  if (allOrigins.length < 2) return undefined;
  const isRepeated = (origins: RowOrigin[], minDistinctRows: number): Promise<boolean> =>
    hasRepeatedRows(context, { select, origins, minDistinctRows });
  // If a group has one distinct row, AVG is unaffected and COUNT intentionally counts its matches.
  const minDistinctRows = name === "AVG" || name === "COUNT" ? 2 : 1;
  if (value.length > 0) {
    const origins = listRowOrigins(value, select);
    const isMultiplied = origins.length > 0 && (await isRepeated(origins, minDistinctRows));
    return isMultiplied ? createJoinFinding(aggregate, origins[0]) : undefined;
  }

  // `count(*) AS order_count` is meant to count the rows of `orders`.
  const listTableStems = (origin: RowOrigin): string[] => stemIdentifier(getTable(origin)?.name ?? "");
  const [named, otherNamed] = allOrigins.filter((origin) => {
    const stems = listTableStems(origin);
    return stems.length > 0 && stems.every((stem) => aliasStems.includes(stem));
  });
  if (
    named &&
    !otherNamed &&
    aliasStems.every((stem) => !rowStems.includes(stem) || listTableStems(named).includes(stem))
  ) {
    return (await isRepeated([named], minDistinctRows)) ? createJoinFinding(aggregate, named) : undefined;
  }
  // Otherwise it is correct if at least one table's rows are not repeated. Two one-to-many joins repeat all of them.
  if (allOrigins.length < 3) return undefined;
  for (const origin of allOrigins) if (!(await isRepeated([origin], 1))) return undefined;
  return createJoinFinding(aggregate);
}

async function checkGrain(context: CheckContext, aggregate: Aggregate, grains: Entity[]): Promise<Finding | undefined> {
  const { name, select, value, aliasStems } = aggregate;
  const origins = value.length > 0 ? listRowOrigins(value, select) : listAllOrigins(select);
  for (const origin of origins) {
    const table = getTable(origin);
    const grain = table && grains.find((entity) => isGrainOf(entity, table));
    if (!table || !grain) continue;
    const columns = [...grain.key, ...grain.fields.map((field) => field.column ?? field.name)];
    const isOfGrain = (other: RowOrigin): boolean =>
      getTable(other) === table && columns.includes(other.stored?.column.name ?? "");
    if (value.length > 0 && !origins.every(isOfGrain)) continue;
    // A count of rows is meant if its alias says so, or if the groups are single keys or values of the finer grain.
    const groupOrigins = splitCommas(select.clauses.GROUP).flatMap((term) =>
      listRowOrigins(resolveTerm(term, select), select),
    );
    const isFinerGroup = groupOrigins.some((other) => getTable(other) === table && !isOfGrain(other));
    const namesGrain = stemIdentifier(grain.label ?? grain.name).some((stem) => aliasStems.includes(stem));
    const namesRows = aliasStems.some((stem) => rowStems.includes(stem));
    const isKeyGroup = groupOrigins.some(
      (other) => isOfGrain(other) && grain.key.includes(other.stored?.column.name ?? ""),
    );
    if (name === "COUNT" && (namesRows || isKeyGroup || (isFinerGroup && !namesGrain))) continue;

    const isRepeated = await hasRepeatedRows(context, {
      select,
      origins: [{ ...origin, key: grain.key }],
      value: value.length > 0 ? joinTokens(aggregate.argument) : undefined,
      minDistinctRows: name === "AVG" ? 2 : 1,
    });
    if (isRepeated) return createGrainFinding(context, aggregate, table, grain);
  }
  return undefined;
}

/** Reports `count(*) AS orders FROM order_items`: a count that is named for the table that its rows refer to. */
async function checkParentCount(context: CheckContext, aggregate: Aggregate): Promise<Finding | undefined> {
  const { name, select, aliasStems } = aggregate;
  const [origin, otherOrigin] = listAllOrigins(select);
  const table = origin && getTable(origin);
  if (name !== "COUNT" || !table || otherOrigin) return undefined;
  const subject = aliasStems.filter((stem) => !countStems.includes(stem)).join();
  const join = context.catalog.joins.find(
    ({ from, to }) =>
      from.table === table.name && to.table !== table.name && stemIdentifier(to.table).join() === subject,
  );
  if (!join) return undefined;
  const key = join.from.columns;
  if (!(await hasRepeatedRows(context, { select, origins: [{ ...origin, key }], minDistinctRows: 2 })))
    return undefined;
  return createGrainFinding(context, aggregate, table, { name: join.to.table, key });
}

function isGrainOf({ source }: Entity, table: TableProfile): boolean {
  const { schema, name } = getTableId(table);
  return source.type === "grouped" && source.table.name === name && source.table.schema === schema;
}

function formatCall({ name, argument, select }: Aggregate): string {
  return `${name}(${formatExpression(argument)})${select.view ? ` in the view ${select.view}` : ""}`;
}

function createJoinFinding(aggregate: Aggregate, repeated?: RowOrigin): Finding {
  const source = repeated?.path.at(-1);
  const name = source ? (source.table?.name ?? source.alias?.text ?? "a subquery") : "every table";
  const container = repeated && repeated.path.length > 1 ? repeated.path[0]?.relation : undefined;
  const location = container?.length === 1 ? ` in ${joinTokens(container)}` : "";
  return {
    kind: "multiplied_rows",
    message: `The join${location} repeats rows of ${name}, so ${formatCall(aggregate)} counts each of them once for every match.`,
    advice: "Unless that is meant, aggregate before joining, or use EXISTS or COUNT(DISTINCT …), and query again.",
  };
}

function createGrainFinding(
  { catalog }: CheckContext,
  aggregate: Aggregate,
  table: TableProfile,
  grain: Pick<Entity, "name" | "label" | "key">,
): Finding {
  const key = grain.key.map(catalog.dialect.quoteIdentifier).join(", ");
  const premise = `${table.name} has several rows for one ${key}`;
  if (aggregate.name === "COUNT") {
    return {
      kind: "grain",
      message: `${premise}, so ${formatCall(aggregate)} counts line items and not ${grain.label ?? grain.name}.`,
      advice: `Unless line items are meant, use COUNT(DISTINCT ${key}), and query again.`,
    };
  }
  return {
    kind: "grain",
    message: `${premise} and repeats the same value in each, so ${formatCall(aggregate)} includes it once for every line item.`,
    advice: `Take one value for each ${key} first, with MAX and GROUP BY in a subquery, aggregate those, and query again.`,
  };
}
