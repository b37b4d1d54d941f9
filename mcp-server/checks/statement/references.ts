import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import { findClosingParenthesis } from "@/core/sql/parentheses";
import { isIdentifier, type SqlToken, unquoteToken } from "@/core/sql/sql-tokens";
import type { Select, Source } from "./parse-statement";
import { resolveTerm } from "./select-parts";
import { getLowercaseName, isSubqueryStart, joinTokens, listOwnIndexes } from "./tokens";

/** An expression, and the SELECT in which its names are resolved. */
export interface ScopedExpression {
  tokens: SqlToken[];
  select: Select;
}

export interface StoredColumn {
  table: TableProfile;
  column: ColumnProfile;
}

/** A column of a source. */
export interface Reference {
  source: Source;
  name: SqlToken;
  /** What defines the column, if the source is a subquery, a CTE or a view. */
  definition?: ScopedExpression;
  /** Set if the source is a table or a view. */
  stored?: StoredColumn;
}

/** The name to look up. An engine with case-sensitive names folds an unquoted one to lower case. */
export function getLookupName(token: SqlToken): string {
  return token.kind === "word" ? token.text.toLowerCase() : unquoteToken(token);
}

const isColumnReference = (tokens: SqlToken[]): boolean =>
  tokens.length % 2 === 1 &&
  tokens.every((token, index) => (index % 2 === 0 ? isIdentifier(token) : token.text === "."));

/** Resolves `tokens` if they are just a column's name, qualified or not. */
export function resolveReference(tokens: SqlToken[], select: Select | undefined): Reference | undefined {
  const [qualifier, name] = [tokens.at(-3), tokens.at(-1)];
  if (!select || !name || !isColumnReference(tokens)) return undefined;
  for (const source of select.sources) {
    if (qualifier && !(source.alias && getLowercaseName(source.alias) === getLowercaseName(qualifier))) continue;
    const column = source.table && findByName(source.table.columns, getLookupName(name));
    const stored = source.table && column ? { table: source.table, column } : undefined;
    const definition = source.select && findResultColumn(source.select, name);
    if (stored || definition || qualifier) return { source, name, definition, stored };
  }
  return resolveReference(tokens, select.parent);
}

function findResultColumn(select: Select, name: SqlToken): ScopedExpression | undefined {
  for (const { expression, alias } of select.columns) {
    const last = expression.at(-1) as SqlToken;
    const isStar = last?.text === "*" && alias === undefined;
    const tokens = isStar ? [...expression.slice(0, -1), name] : expression;
    const ownName = alias ?? (isColumnReference(expression) ? getLowercaseName(last) : undefined);
    if (isStar ? resolveReference(tokens, { ...select, parent: undefined }) : ownName === getLowercaseName(name)) {
      return { tokens, select };
    }
  }
  return undefined;
}

/** The columns that an expression refers to outside its subqueries, each with its tokens. */
export function listReferences(tokens: SqlToken[], select: Select): (Reference & { tokens: SqlToken[] })[] {
  return listOwnIndexes(tokens).flatMap((index) => {
    const isAlias = tokens[index - 1]?.text.toUpperCase() === "AS";
    if (!isIdentifier(tokens[index]) || isAlias || /^[.(]$/.test(tokens[index + 1]?.text ?? "")) return [];
    const parts = tokens.slice(tokens[index - 1]?.text === "." ? index - 2 : index, index + 1);
    const reference = resolveReference(parts, select);
    return reference ? { ...reference, tokens: parts } : [];
  });
}

/**
 * Rewrites a GROUP BY term, a sort key or a condition without ordinals and aliases, so that it is valid in another
 * SELECT with the same FROM clause. A source's column takes precedence over an alias of the same name.
 */
export function expandAliases(term: SqlToken[], select: Select): string {
  if (term.length === 1 && term[0]?.kind === "number") return joinTokens(resolveTerm(term, select));
  const edits = listOwnIndexes(term).flatMap((index) => {
    const token = term[index];
    const isQualified = term[index - 1]?.text === "." || /^[.(]$/.test(term[index + 1]?.text ?? "");
    if (!isIdentifier(token) || isQualified || resolveReference([token], select)) return [];
    const expression = resolveTerm([token], select);
    return expression[0] === token ? [] : { first: token, last: token, text: `(${joinTokens(expression)})` };
  });
  return joinTokens(term, edits);
}

/** Follows a column or an alias through subqueries, CTEs and views to the expression that computes it. */
export function traceExpression(expression: ScopedExpression): ScopedExpression & { stored?: StoredColumn } {
  const { tokens, select } = expression;
  const isParenthesized = tokens[0]?.text === "(" && findClosingParenthesis(tokens, 0) === tokens.length - 1;
  if (isParenthesized && !isSubqueryStart(tokens, 0)) return traceExpression({ tokens: tokens.slice(1, -1), select });
  const reference = resolveReference(tokens, select);
  if (reference?.definition && !reference.definition.select.isCompound) return traceExpression(reference.definition);
  if (reference) return { ...expression, stored: reference.stored };
  const aliased = isIdentifier(tokens[0]) ? resolveTerm(tokens, select) : tokens;
  // Without the result columns, an alias cannot resolve to itself.
  return aliased === tokens ? expression : traceExpression({ tokens: aliased, select: { ...select, columns: [] } });
}
