import type { ColumnInfo } from "@/core/contract/value-format";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import { getFieldTraits, toValueFormat, type ValueTraits } from "@/core/semantic/value-traits";
import { splitCommas } from "@/core/sql/parentheses";
import { tokenizeSql } from "@/core/sql/sql-tokens";
import { splitIdentifier } from "@/core/text/words";
import { isMoneyName } from "../catalog/inference/rules/infer-measure";
import type { Select } from "./statement/parse-statement";
import { expandAliases, type StoredColumn, traceExpression } from "./statement/references";
import { isAggregated, type ResultColumn } from "./statement/select-parts";
import { joinTokens } from "./statement/tokens";
import { traceTraits } from "./statement/trace-traits";
import { findStoredField } from "./stored-field";

/** The expression of each result column. A `*` is expanded by name, so two columns of one name have none. */
function listExpressions({ columns }: Select, names: string[]): ResultColumn["expression"][] {
  const isStar = ({ expression }: ResultColumn): boolean => expression.at(-1)?.text === "*";
  const [start, end] = [columns.findIndex(isStar), columns.findLastIndex(isStar)];
  return names.map((name, index) => {
    const indexFromEnd = index - names.length + columns.length;
    if (start === -1 || index < start) return columns[index]?.expression ?? [];
    if (indexFromEnd > end) return columns[indexFromEnd]?.expression ?? [];
    if (start !== end || names.indexOf(name) !== names.lastIndexOf(name)) return [];
    return [...(columns[start]?.expression.slice(0, -1) ?? []), ...tokenizeSql(`"${name.replaceAll('"', '""')}"`)];
  });
}

/** The index of the result column for each GROUP BY term; -1 for a term that is not selected. */
export function findGroupColumns(select: Select): number[] {
  const normalize = (sql: string): string => sql.replace(/[\s()]/g, "").toLowerCase();
  const expressions = select.columns.map(({ expression }) => normalize(joinTokens(expression)));
  return splitCommas(select.clauses.GROUP).map((term) => expressions.indexOf(normalize(expandAliases(term, select))));
}

/** Traces the columns `names` of a statement's outermost SELECT to the fields of `model`. */
export function describeSqlColumns(model: SemanticModel, select: Select | undefined, names: string[]): ColumnInfo[] {
  function getStoredTraits(stored: StoredColumn): ValueTraits {
    const field = findStoredField(model, stored);
    // SQL reads H:MM text as stored, not as hours.
    if (!field || field.encoding?.type === "duration") return {};
    const traits = getFieldTraits(field);
    // In a flat table, an order's total is repeated on each of its lines.
    return { ...traits, isAdditive: traits.isAdditive && !field.grainEntity };
  }

  const scope = select?.isCompound ? undefined : select;
  const expressions = scope ? listExpressions(scope, names) : [];
  const groupColumns = scope ? findGroupColumns(scope) : [];
  // The subtotal rows of a ROLLUP would be added twice.
  const hasSubtotals = /\b(?:ROLLUP|CUBE|GROUPING)\b/i.test(joinTokens(scope?.clauses.GROUP));
  return names.map((name, column): ColumnInfo => {
    const tokens = expressions[column] ?? [];
    const traits = scope ? traceTraits(tokens, scope, getStoredTraits) : {};
    const isGroupKey = groupColumns.includes(column);
    const isBareColumn = scope && isAggregated(scope) && !isAggregated({ ...scope, clauses: { SELECT: tokens } });
    const words = splitIdentifier(name).join(" ");
    const isMoney =
      !traits.isQuantity &&
      isMoneyName(words) &&
      !/\b(?:id|pct|percent\w*|share|rate|growth|change|margin|year|month)\b/.test(words);
    const unit = traits.unit ?? (isMoney ? { type: "currency" as const } : undefined);
    const codeField = unit?.type === "currency" ? unit.field : undefined;
    const codeColumn = expressions.findIndex(
      (other) =>
        scope &&
        codeField !== undefined &&
        traceExpression({ tokens: other, select: scope }).stored?.column.name === codeField,
    );
    const isAdditive = Boolean(traits.isAdditive) && !isBareColumn && !hasSubtotals && !scope?.isDistinct;
    return { format: toValueFormat(unit, codeColumn), isAdditive, isGroupKey };
  });
}
