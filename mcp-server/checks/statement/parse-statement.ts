import type { TableProfile } from "@/core/contract/schema";
import type { DialectName } from "@/core/sql/dialect";
import { tokenizeMysql } from "@/core/sql/dialects/tokenizers";
import { findClosingParenthesis, findTopLevelIndexes, splitCommas, splitTopLevel } from "@/core/sql/parentheses";
import { isReservedWord } from "@/core/sql/quote-if-needed";
import { getKeyword, isIdentifier, type SqlToken, tokenizeSql } from "@/core/sql/sql-tokens";
import { isSetOperator, parseSelect, type SelectParts } from "./select-parts";
import { getLowercaseName, isSubqueryStart, joinTokens } from "./tokens";

/** An item of a FROM clause. */
export interface Source {
  /** The table's name, the subquery in its parentheses, or the call of a table function. */
  relation: SqlToken[];
  /** `relation` with its alias. */
  tokens: SqlToken[];
  /** The name that qualifies its columns. */
  alias?: SqlToken;
  /** What follows the alias, including the ON or USING clause. */
  condition: SqlToken[];
  /** Set for a table and a view. */
  table?: TableProfile;
  /** Set for a subquery, a CTE and a view whose text is known, unless a column list follows its alias. */
  select?: Select;
}

export interface Select extends SelectParts {
  /** The WITH clause of every CTE in scope, as SQL text. */
  prefix: string;
  sources: Source[];
  /** The SELECT in whose expression this one is nested, and to whose columns it may refer. */
  parent?: Select;
  /** The view whose definition this is part of. */
  view?: string;
}

export interface Statement {
  tokens: SqlToken[];
  /** The outermost SELECT comes first. Those of the views that the statement reads are included. */
  selects: Select[];
}

/** Looks up a table by the parts of its name. */
export type FindTable = (parts: SqlToken[]) => { profile: TableProfile; definition?: string } | undefined;

interface Scope {
  ctes: Map<string, { sql: string; select?: Select }>;
  isRecursive?: boolean;
  parent?: Select;
  view?: string;
}

const joinKeywords = /^(?:LEFT|RIGHT|FULL|INNER|CROSS|NATURAL|OUTER|ON|USING|TABLESAMPLE|FORCE|USE|IGNORE)$/;

/** Finds the structure of a statement that the engine has accepted. What it does not recognise has no `select` or `table`. */
export function parseStatement(sql: string, findTable: FindTable, dialect?: DialectName): Statement {
  // MySQL has other comments and string escapes. For the other engines, SQLite's tokens join to equivalent text.
  const tokenize = (text: string): SqlToken[] =>
    (dialect === "mysql" ? tokenizeMysql : tokenizeSql)(text).filter((token) => token.text !== ";");
  const tokens = tokenize(sql);
  const parser = new StatementParser(findTable, tokenize);
  const outermost = parser.parseQuery(tokens, { ctes: new Map() });
  return { tokens, selects: outermost ? [...new Set([outermost, ...parser.selects])] : [] };
}

/** Splits a FROM clause into its items. A server returns a view's joins in parentheses, which are flattened. */
function splitSources(tokens: SqlToken[]): SqlToken[][] {
  const items = splitTopLevel(tokens, (token) => token.text === "," || getKeyword(token) === "JOIN");
  return items.flatMap((item) => {
    if (item[0]?.text !== "(" || isSubqueryStart(item, 0)) return item.length > 0 ? [item] : [];
    const close = findClosingParenthesis(item, 0);
    const hasAlias = isIdentifier(item[close + 1]) && !joinKeywords.test(getKeyword(item[close + 1]));
    return hasAlias ? [item] : splitSources(item.slice(1, close));
  });
}

class StatementParser {
  readonly selects: Select[] = [];
  private readonly views = new Map<string, Select | undefined>();

  constructor(
    private readonly findTable: FindTable,
    private readonly tokenize: (sql: string) => SqlToken[],
  ) {}

  parseQuery(tokens: SqlToken[], outerScope: Scope): Select | undefined {
    const [start] = findTopLevelIndexes(tokens, (token) => getKeyword(token) === "SELECT");
    if (start === undefined) return void this.parseSubqueries(tokens, outerScope);
    const scope = getKeyword(tokens[0]) === "WITH" ? this.parseCtes(tokens.slice(1, start), outerScope) : outerScope;
    const select = this.addSelect(parseSelect(tokens.slice(start)), scope);
    for (const operand of splitTopLevel(select.tokens, isSetOperator).slice(1)) {
      const operandStart = operand.findIndex((token) => !/^(?:ALL|DISTINCT)$/.test(getKeyword(token)));
      if (getKeyword(operand[operandStart]) !== "SELECT") {
        this.parseSubqueries(operand, scope);
        continue;
      }
      const { clauses, ...parts } = parseSelect(operand.slice(operandStart));
      this.addSelect(
        { ...parts, clauses: { ...clauses, ORDER: undefined, LIMIT: undefined }, isCompound: true },
        scope,
      );
    }
    return select;
  }

  private parseCtes(tokens: SqlToken[], outerScope: Scope): Scope {
    const isRecursive = getKeyword(tokens[0]) === "RECURSIVE";
    const scope = { ...outerScope, ctes: new Map(outerScope.ctes), isRecursive: isRecursive || outerScope.isRecursive };
    for (const definition of splitCommas(tokens.slice(Number(isRecursive)))) {
      const [name] = definition;
      const [asIndex = 0] = findTopLevelIndexes(definition, (token) => getKeyword(token) === "AS");
      const open = definition.findIndex((token, index) => index > asIndex && token.text === "(");
      if (!name) continue;
      const cte: { sql: string; select?: Select } = { sql: joinTokens(definition) };
      if (isRecursive) scope.ctes.set(getLowercaseName(name), cte);
      const select = this.parseQuery(definition.slice(open + 1, -1), scope);
      cte.select =
        asIndex === 1
          ? select
          : this.renameColumns(
              select,
              definition
                .slice(2, asIndex - 1)
                .map(({ text }) => text)
                .filter((text) => text !== ","),
            );
      scope.ctes.set(getLowercaseName(name), cte);
    }
    return scope;
  }

  /** Applies the column list of a CTE or a view. `names` are SQL identifiers. */
  private renameColumns(select: Select | undefined, names: string[]): Select | undefined {
    const hasStar = select?.columns.some(({ expression }) => expression.at(-1)?.text === "*");
    if (!select || hasStar || select.columns.length !== names.length) return undefined;
    const items = select.columns.map(({ expression }, index) => `${joinTokens(expression)} AS ${names[index]}`);
    const { columns, clauses } = parseSelect(this.tokenize(`SELECT ${items.join(", ")}`));
    // An edit finds its token by identity, so the expressions keep their original tokens.
    const renamedColumns = select.columns.map((column, index) => ({ ...column, alias: columns[index]?.alias }));
    return { ...select, columns: renamedColumns, clauses: { ...select.clauses, SELECT: clauses.SELECT } };
  }

  private addSelect(parts: SelectParts, scope: Scope): Select {
    const { ctes, isRecursive, parent, view } = scope;
    const definitions = Array.from(ctes.values(), ({ sql }) => sql).join(", ");
    const prefix = definitions && `WITH ${isRecursive ? "RECURSIVE " : ""}${definitions}`;
    const select: Select = { ...parts, prefix, sources: [], parent, view };
    this.selects.push(select);
    const { FROM = [], ...otherClauses } = parts.clauses;
    select.sources = splitSources(FROM).map((item) => this.parseSource(item, select, scope));
    for (const tokens of [...Object.values(otherClauses), ...select.sources.map(({ condition }) => condition)]) {
      this.parseSubqueries(tokens ?? [], { ...scope, parent: select });
    }
    return select;
  }

  private parseSubqueries(tokens: SqlToken[], scope: Scope): void {
    for (let index = 0; index < tokens.length; index++) {
      if (!isSubqueryStart(tokens, index)) continue;
      const close = findClosingParenthesis(tokens, index);
      this.parseQuery(tokens.slice(index + 1, close), scope);
      index = close;
    }
  }

  private parseSource(item: SqlToken[], owner: Select, scope: Scope): Source {
    const isLateral = getKeyword(item[0]) === "LATERAL";
    let end = Number(isLateral);
    while (item[end + 1]?.text === ".") end += 2;
    if (isIdentifier(item[end]) && item[end + 1]?.text === "(") end++;
    const isNamed = item[end]?.text !== "(";
    const relation = item.slice(0, (isNamed ? end : findClosingParenthesis(item, end)) + 1);

    const hasAs = getKeyword(item[relation.length]) === "AS";
    const next = item[relation.length + Number(hasAs)];
    const word = getKeyword(next);
    const hasAlias = hasAs || (isIdentifier(next) && !isReservedWord(word) && !joinKeywords.test(word));
    const length = relation.length + (hasAlias ? 1 + Number(hasAs) : 0);
    const alias = hasAlias ? next : isNamed ? relation.at(-1) : undefined;
    const source = { relation, tokens: item.slice(0, length), alias, condition: item.slice(length) };

    const isRenamed = item[length]?.text === "(";
    if (isNamed) return isRenamed ? source : { ...source, ...this.resolveName(relation, scope) };
    if (isLateral || isRenamed || !isSubqueryStart(relation, 0)) {
      this.parseSubqueries(relation, { ...scope, parent: owner });
      return source;
    }
    return { ...source, select: this.parseQuery(relation.slice(1, -1), scope) };
  }

  private resolveName(relation: SqlToken[], { ctes }: Scope): Pick<Source, "table" | "select"> {
    const cte = relation.length === 1 ? ctes.get(getLowercaseName(relation[0] as SqlToken)) : undefined;
    if (cte) return { select: cte.select };
    const { profile, definition } = this.findTable(relation.filter(({ text }) => text !== ".")) ?? {};
    if (profile && definition && !this.views.has(profile.name)) {
      // The first entry ends a cycle of views.
      this.views.set(profile.name, undefined);
      this.views.set(profile.name, this.parseQuery(this.tokenize(definition), { ctes: new Map(), view: profile.name }));
    }
    return { table: profile, select: profile && this.views.get(profile.name) };
  }
}
