import { compileValuesLookup } from "./compile-lookup";
import { type Arguments, type Dialect, formatColumnValue, parenthesize, quoteTableId } from "./dialect";
import { createLiteral } from "./expressions";
import { avoidAliasResolution, getQualifier } from "./resolve-aliases";
import type { JoinClause, OrderTerm, QuerySource, SelectQuery, SqlExpression } from "./select-query";

const lineWidth = 96;
const maxRepeatedKeyLength = 40;
const operatorPrecedence: Record<string, number> = { "*": 3, "+": 2, "-": 2 };

/** Compiles `query` with one clause on each line. Values become literals, so the SQL runs without parameters. */
export function compileQuery(query: SelectQuery, dialect: Dialect): string {
  return new QueryCompiler(dialect).compileQuery(query);
}

function formatList(keyword: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const lines = [`${keyword} ${items[0]}`];
  for (const item of items.slice(1)) {
    const line = lines.pop() as string;
    if (line.length + item.length > lineWidth) lines.push(`${line},`, `  ${item}`);
    else lines.push(`${line}, ${item}`);
  }
  return lines;
}

class QueryCompiler {
  /** The indentation of the query being compiled. Indenting finished text would change literals that span lines. */
  private indentation = "";

  constructor(private readonly dialect: Dialect) {}

  compileQuery(original: SelectQuery): string {
    const query = this.dialect.prefersAliases ? avoidAliasResolution(original) : original;
    const { select, from, joins = [], groupBy = [], unionAll = [], orderBy = [], limit, offset } = query;
    const tables = (query.with ?? []).map(({ name, query }) => `${this.quote(name)} AS ${this.compileNested(query)}`);
    const items = select.map(({ expression, alias }) => {
      const sql = this.compile(expression);
      const isOwnName = expression.type === "column" && expression.name === alias;
      return alias === undefined || isOwnName ? sql : `${sql} AS ${this.quote(alias)}`;
    });
    const lines = [
      ...(tables.length > 0 ? [`WITH ${tables.join(", ")}`] : []),
      ...formatList(query.distinct ? "SELECT DISTINCT" : "SELECT", items),
      ...(from ? [`FROM ${this.compileSource(from)}`] : []),
      ...joins.map((join) => this.compileJoin(join)),
      ...this.compileConditions("WHERE", query.where),
      ...formatList("GROUP BY", this.compileGroupKeys(groupBy, select)),
      ...this.compileConditions("HAVING", query.having),
      ...unionAll.flatMap((branch) => ["UNION ALL", this.compileQuery(branch)]),
      ...formatList(
        "ORDER BY",
        orderBy.map((term) => this.compileOrderTerm(term, this.compileSortKey(term.expression, query))),
      ),
      ...(limit !== undefined || offset ? [this.dialect.compilePage(limit, offset || undefined)] : []),
    ];
    return lines.join(`\n${this.indentation}`);
  }

  private quote(name: string): string {
    return this.dialect.quoteIdentifier(name);
  }

  private compileNested(query: SelectQuery): string {
    const outer = this.indentation;
    this.indentation += "  ";
    const sql = `(\n${this.indentation}${this.compileQuery(query)}\n${outer})`;
    this.indentation = outer;
    return sql;
  }

  private compileSource(source: QuerySource): string {
    if (source.type === "query") return `${this.compileNested(source.query)} AS ${this.quote(source.alias)}`;
    if (source.type === "elements") {
      const alias = this.quote(source.alias);
      const elements = this.dialect.compileElements(this.compile(source.list), source.separator, alias);
      if (!source.distinct) return elements;
      const value = source.separator === undefined ? `${alias}.value` : `trim(${alias}.value)`;
      return `LATERAL (SELECT DISTINCT ${value} AS value FROM ${elements}) AS ${alias}`;
    }
    const table = quoteTableId(this.dialect, source.table);
    const item = source.alias === undefined ? table : `${table} AS ${this.quote(source.alias)}`;
    if (source.type === "table") return item;
    return this.dialect.compileLookup?.(source, item) ?? compileValuesLookup(source, item, this.dialect);
  }

  private compileJoin({ kind, source, on }: JoinClause): string {
    return `${kind === "left" ? "LEFT JOIN" : "JOIN"} ${this.compileSource(source)} ON ${this.compile(on)}`;
  }

  private compileConditions(keyword: string, condition: SqlExpression | undefined): string[] {
    if (!condition) return [];
    if (condition.type !== "and") return [`${keyword} ${this.compile(condition)}`];
    return condition.operands.map(
      (operand, index) => `${index === 0 ? keyword : "  AND"} ${this.compileLogical(operand)}`,
    );
  }

  /** A long computed key is given by its position in the select list. A constant would be read as a position. */
  private compileGroupKeys(keys: SqlExpression[], select: SelectQuery["select"]): string[] {
    return keys.flatMap((key) => {
      const sql = this.compile(key);
      if (key.type === "column" || (key.type !== "literal" && sql.length <= maxRepeatedKeyLength)) return sql;
      const index = select.findIndex(({ expression }) => this.compile(expression) === sql);
      return index >= 0 ? String(index + 1) : key.type === "literal" ? [] : sql;
    });
  }

  /** In ORDER BY a bare name means the result column, so a source column of the same name has to be qualified. */
  private compileSortKey(expression: SqlExpression, { select, from }: SelectQuery): string {
    const sql = this.compile(expression);
    const findItems = (name: string): SelectQuery["select"] =>
      select.filter(({ alias }) => alias?.toLowerCase() === name.toLowerCase());
    const alias = select.find((item) => item.alias !== undefined && this.compile(item.expression) === sql)?.alias;
    // A column that keeps its name is selected with no AS, so the bare name would be ambiguous between joined tables.
    if (expression.type === "column" && expression.table && expression.name === alias) return sql;
    if (alias !== undefined && findItems(alias).length === 1) return this.quote(alias);
    if (expression.type !== "column" || expression.table || findItems(expression.name).length === 0) return sql;
    return this.compile({ ...expression, table: getQualifier(from) });
  }

  private compileOrderTerm({ expression, descending = false, nulls = "last" }: OrderTerm, key: string): string {
    const { nullOrder, supportsNullsClause } = this.dialect;
    const term = descending ? `${key} DESC` : key;
    const defaultNulls = nullOrder === "last" || descending === (nullOrder === "lowest") ? "last" : "first";
    if (nulls === "none" || nulls === defaultNulls) return term;
    if (supportsNullsClause) return `${term} NULLS ${nulls.toUpperCase()}`;
    return `${this.compile({ type: "isNull", operand: expression, negated: nulls === "first" })}, ${term}`;
  }

  private compileAll(expressions: SqlExpression[]): Arguments {
    return expressions.map((expression) => this.compile(expression)) as Arguments;
  }

  private compileLogical(operand: SqlExpression): string {
    return operand.type === "and" || operand.type === "or" ? `(${this.compile(operand)})` : this.compile(operand);
  }

  /** An operand of an operator that binds more tightly than `precedence`. Comparisons have precedence 1. */
  private compileOperand(operand: SqlExpression, precedence: number): string {
    const sql = this.compile(operand);
    if (operand.type === "binary") return (operatorPrecedence[operand.operator] ?? 0) >= precedence ? sql : `(${sql})`;
    const isTerm = ["literal", "case", "aggregate", "window"].includes(operand.type);
    return isTerm ? sql : parenthesize(sql);
  }

  private compile(expression: SqlExpression): string {
    const { dialect } = this;
    const not = "negated" in expression && expression.negated ? "NOT " : "";
    switch (expression.type) {
      case "column":
        return (expression.table === undefined ? "" : `${this.quote(expression.table)}.`) + this.quote(expression.name);
      case "allColumns":
        return "*";
      case "literal":
        return formatColumnValue(dialect, expression.value, expression.columnType);
      case "numeral":
        if (!/^[-+]?[\d.]+(?:e[-+]?\d+)?$/i.test(expression.text))
          throw new Error(`Invalid numeral: ${expression.text}`);
        return expression.text;
      case "binary": {
        const { left, operator, right } = expression;
        const precedence = operatorPrecedence[operator] ?? 1;
        return `${this.compileOperand(left, precedence)} ${operator} ${this.compileOperand(right, precedence + 1)}`;
      }
      case "and":
      case "or": {
        const operands = expression.operands.map((operand) => this.compileLogical(operand));
        return (
          joinOperands(operands, ` ${expression.type.toUpperCase()} `) ||
          dialect.formatLiteral(expression.type === "and")
        );
      }
      case "not":
        return `NOT ${parenthesize(this.compile(expression.operand))}`;
      case "isNull":
        return `${this.compileOperand(expression.operand, 1)} IS ${not}NULL`;
      case "in": {
        const { operands, values } = expression;
        if (Array.isArray(values) && values.length === 0) return dialect.formatLiteral(not !== "");
        const list = Array.isArray(values) ? `(${this.compileAll(values).join(", ")})` : this.compileNested(values);
        return `${parenthesize(this.compileAll(operands).join(", "))} ${not}IN ${list}`;
      }
      case "exists":
        return `${not}EXISTS ${this.compileNested(expression.query)}`;
      case "subquery":
        return this.compileNested(expression.query);
      case "case": {
        const branches = expression.branches.map(({ condition, result }) => {
          return `WHEN ${this.compile(condition)} THEN ${this.compile(result)}`;
        });
        if (expression.otherwise) branches.push(`ELSE ${this.compile(expression.otherwise)}`);
        return `CASE ${branches.join(" ")} END`;
      }
      case "aggregate":
        return this.compileAggregate(expression);
      case "window":
        return this.compileWindow(expression);
      case "call":
        return dialect.functions[expression.name](this.compileAll(expression.args), expression.option as never);
    }
  }

  private compileAggregate({ name, args, filter }: Extract<SqlExpression, { type: "aggregate" }>): string {
    const compileCall = this.dialect.functions[name];
    if (!filter) return compileCall(this.compileAll(args));
    if (this.dialect.supportsAggregateFilter) {
      return `${compileCall(this.compileAll(args))} FILTER (WHERE ${this.compile(filter)})`;
    }
    const [result = createLiteral(1), ...rest] = args;
    return compileCall(this.compileAll([{ type: "case", branches: [{ condition: filter, result }] }, ...rest]));
  }

  private compileWindow({ name, args, window }: Extract<SqlExpression, { type: "window" }>): string {
    const { partitionBy, orderBy, preceding } = window;
    const terms = orderBy.map((term) => this.compileOrderTerm(term, this.compile(term.expression)));
    const formatBound = (distance: number): string => (distance === 0 ? "CURRENT ROW" : `${distance} PRECEDING`);
    const clauses = [
      partitionBy.length > 0 && `PARTITION BY ${this.compileAll(partitionBy).join(", ")}`,
      terms.length > 0 && `ORDER BY ${terms.join(", ")}`,
      preceding && `RANGE BETWEEN ${formatBound(preceding.from)} AND ${formatBound(preceding.to)}`,
    ];
    const compiledArgs = this.compileAll(args);
    const call = name === "avg" ? this.dialect.functions.avg(compiledArgs) : `${name}(${compiledArgs.join(", ")})`;
    return `${call} OVER (${clauses.filter(Boolean).join(" ")})`;
  }
}

const maxChainLength = 100;

/** Each operator of a chain adds a level to the expression tree, and SQLite allows 1,000, so a long chain is grouped. */
function joinOperands(operands: string[], operator: string): string {
  if (operands.length <= maxChainLength) return operands.join(operator);
  const groups = Map.groupBy(operands, (_, index) => Math.floor(index / maxChainLength)).values();
  return joinOperands(
    Array.from(groups, (group) => `(${group.join(operator)})`),
    operator,
  );
}
