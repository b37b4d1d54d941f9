import { type Expression, type OrderTerm, type Query, rejectQuery, type SortDirection } from "../syntax/syntax-tree";
import { formatDirection } from "./expression";
import { bindExpression, type SourceDatabase, type StoredTable } from "./scope";
import { type CoreContext, parsePosition, type Relation, type TranslatedCore, translateCore } from "./select-core";
import { translateConstant } from "./sqlite-expression";
import type { Value } from "./value";

/** The common table expressions in scope, each with the scope of its own body. */
type CommonTables = Map<string, { query: Query; scope: CommonTables }>;

interface SortKey extends SortDirection {
  /** The index of a column of the translated SELECT. */
  columnIndex: number;
}

/** A query without its ORDER BY and LIMIT. Its columns are the outputs, and then any other sort keys. */
interface QueryBody extends Relation {
  columns: string[];
  sortKeys: SortKey[];
  /** Whether rows with equal sort keys are certain to be equal. */
  hasTotalOrder: boolean;
  limit: number;
  offset: number;
}

/** Gives the order in which SQLite would produce a core's groups, if that is known. */
type GroupOrderFinder = (core: TranslatedCore, orderBy: OrderTerm[]) => SortDirection[] | undefined;

/** Translates one statement. */
export class QueryTranslator {
  readonly tables = new Set<StoredTable>();
  private readonly activeQueries = new Set<Query>();
  private aliasCount = 0;

  constructor(private readonly database: SourceDatabase) {}

  translateBody(query: Query, outerScope: CommonTables, findGroupOrder?: GroupOrderFinder): QueryBody {
    if (this.activeQueries.has(query) || this.aliasCount > 200) rejectQuery("A recursive or very large query");
    this.activeQueries.add(query);
    try {
      const context = this.createContext(query, outerScope);
      const isCompound = query.cores.length > 1;
      const cores = query.cores.map((core) => translateCore(core, isCompound ? [] : query.orderBy, context));
      const body = isCompound
        ? combineCores(cores, query.orderBy)
        : completeCore(cores[0] as TranslatedCore, query.orderBy, findGroupOrder);
      const limit = this.evaluateCount(query.limit) ?? -1;
      return {
        ...body,
        limit: limit < 0 ? Infinity : limit,
        offset: Math.max(0, this.evaluateCount(query.offset) ?? 0),
      };
    } finally {
      this.activeQueries.delete(query);
    }
  }

  private createContext(query: Query, outerScope: CommonTables): CoreContext {
    const scope: CommonTables = new Map(outerScope);
    for (const [name, definition] of query.commonTables) scope.set(name, { query: definition, scope });
    return {
      database: this.database,
      allocateAlias: () => `t${++this.aliasCount}`,
      getRowCount: () => Math.max(1, ...[...this.tables].map(({ rowCount }) => rowCount)),
      translateSubquery: (subquery) => this.translateNested(subquery, scope),
      resolveRelation: (relation) => {
        if (typeof relation !== "string") return this.translateNested(relation, scope);
        const commonTable = scope.get(relation);
        if (commonTable) return this.translateNested(commonTable.query, commonTable.scope);
        const table = this.database.getTable(relation);
        this.tables.add(table);
        return table;
      },
    };
  }

  private translateNested(query: Query, scope: CommonTables): Relation {
    const body = this.translateBody(query, scope);
    if (body.limit === Infinity && body.offset === 0) return body;
    if (!body.hasTotalOrder) rejectQuery("A subquery's LIMIT that may cut between tied rows");
    return {
      ...body,
      sql: compilePage(body, body.limit, body.offset),
      isSingleRow: body.isSingleRow || body.limit === 1,
    };
  }

  private evaluateCount(expression: Expression | undefined): number | undefined {
    if (!expression) return undefined;
    const { constant } = translateConstant(bindExpression(expression, []), this.database);
    return typeof constant === "bigint" && constant < 2 ** 40 ? Number(constant) : rejectQuery("This LIMIT or OFFSET");
  }
}

export function compilePage({ sql, sortKeys }: QueryBody, limit: number, offset: number): string {
  const terms = sortKeys.map((key) => `c${key.columnIndex} ${formatDirection(key)}`);
  const clauses = [
    terms.length > 0 && `ORDER BY ${terms}`,
    limit < Infinity && `LIMIT ${limit}`,
    offset > 0 && `OFFSET ${offset}`,
  ];
  return [`SELECT * FROM (${sql})`, ...clauses].filter(Boolean).join(" ");
}

function compileSelect({ isDistinct, clauses }: TranslatedCore, columns: string[]): string {
  return `SELECT ${isDistinct ? "DISTINCT " : ""}${columns.map((sql, index) => `${sql} AS c${index}`).join(", ")} ${clauses}`;
}

function toOutput({ type, magnitude, affinity }: Value, index: number): Value {
  return { sql: type === "null" ? "NULL" : `c${index}`, type, magnitude, affinity };
}

function completeCore(
  core: TranslatedCore,
  orderBy: OrderTerm[],
  findGroupOrder?: GroupOrderFinder,
): Omit<QueryBody, "limit" | "offset"> {
  const { values, groupKeys, columnNames, isSingleRow } = core;
  const columns = values.map(({ sql }) => sql);
  const addColumn = (sql: string): number => {
    if (columns.includes(sql)) return columns.indexOf(sql);
    return core.isDistinct ? rejectQuery("DISTINCT with a sort key outside the select list") : columns.push(sql) - 1;
  };
  const outputs = values.map((value, index) => ({
    ...toOutput(value, index),
    isReal: value.isReal && `c${addColumn(value.isReal)}`,
  }));
  const keys = [...core.sortKeys, ...groupKeys];
  const directions: SortDirection[] = [...orderBy, ...(findGroupOrder?.(core, orderBy) ?? [])];
  const sortKeys = directions.map((direction, index) => ({
    ...direction,
    columnIndex: addColumn((keys[index] as Value).sql),
  }));
  const isSorted = ({ sql }: Value): boolean => sortKeys.some(({ columnIndex }) => columns[columnIndex] === sql);
  const hasTotalOrder =
    isSingleRow ||
    (groupKeys.length > 0 && groupKeys.every(isSorted)) ||
    values.every((value) => value.type !== "mixed" && (isSorted(value) || value.constant !== undefined));
  return { sql: compileSelect(core, columns), columns, columnNames, outputs, sortKeys, hasTotalOrder, isSingleRow };
}

function combineCores(cores: TranslatedCore[], orderBy: OrderTerm[]): Omit<QueryBody, "limit" | "offset"> {
  const { columnNames } = cores[0] as TranslatedCore;
  const outputs = columnNames.map((_, index) =>
    toOutput(combineValues(cores.map(({ values }) => values[index] as Value)), index),
  );
  const sortKeys = orderBy.map(({ expression, ...direction }) => {
    const name = expression.type === "column" && !expression.column.table ? expression.column.name : "";
    const isUniqueName = columnNames.filter((candidate) => candidate === name).length === 1;
    const columnIndex =
      parsePosition(expression) ?? (isUniqueName ? columnNames.indexOf(name) : rejectQuery("This sort key"));
    return { ...direction, columnIndex };
  });
  const selects = cores.map((core) =>
    compileSelect(
      core,
      core.values.map(({ sql, type }) => (type === "null" ? "NULL" : sql)),
    ),
  );
  const hasTotalOrder = outputs.every((_, index) => sortKeys.some(({ columnIndex }) => columnIndex === index));
  return {
    sql: selects.join(" UNION ALL "),
    columns: outputs.map(({ sql }) => sql),
    columnNames,
    outputs,
    sortKeys,
    hasTotalOrder,
    isSingleRow: false,
  };
}

/** One column of a UNION ALL. SQLite may apply the affinity of any operand, so no comparison may depend on it. */
function combineValues(values: Value[]): Value {
  const [type = "null", ...otherTypes] = new Set(values.map((value) => value.type).filter((name) => name !== "null"));
  const relevantValues = values.filter((value) => value.type !== "null" || (value.affinity ?? "none") !== "none");
  const affinities = new Set(relevantValues.map(({ affinity = "none" }) => affinity));
  const mayConvert =
    relevantValues.some((value) => value.type === "null") ||
    (type === "text" && affinities.has("numeric") && affinities.size > 1);
  if (otherTypes.length > 0 || type === "mixed" || mayConvert) rejectQuery("A UNION of different types");
  const affinity = type === "text" && affinities.has("numeric") ? "unknown" : "none";
  return { sql: "", type, magnitude: Math.max(...values.map(({ magnitude }) => magnitude)), affinity };
}
