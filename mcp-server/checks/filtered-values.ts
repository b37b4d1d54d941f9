import type { Finding } from "@/core/contract/findings";
import { getTableId, type ValueMatch } from "@/core/contract/schema";
import { isSecretValue } from "@/core/contract/secrets";
import { compileQuery } from "@/core/sql/compile-query";
import { createBinary, createCall, createColumn, createLiteral } from "@/core/sql/expressions";
import type { SelectQuery, SqlExpression } from "@/core/sql/select-query";
import { formatPromptLiteral } from "../catalog/prompt/table-text";
import { searchValues } from "../catalog/value-lookup";
import { listIndexedColumns } from "../catalog/values/index-plan";
import type { CheckContext } from "./check-context";
import { type StoredColumn, traceExpression } from "./statement/references";
import { findTextFilters, type TextFilter } from "./text-filters";

/** A string literal that the query compares with a column. */
interface FilterLiteral extends StoredColumn {
  text: string;
  /** Every comparison of that column in the query. */
  filters: TextFilter[];
}

const maxListedValues = 5;

/** Reports a filter that misses another spelling of its value, or matches no row although similar values exist. */
export async function* checkFilteredValues(context: CheckContext): AsyncGenerator<Finding> {
  const literals = findFilterLiterals(context);
  if (literals.length === 0) return;
  const { call, catalog } = context;
  const search = { texts: literals.map(({ text }) => `"${text}"`), schemaStems: [] };
  const { matches, incompleteTables } = await searchValues(call.services, catalog, search, call.signal);
  for (const [index, literal] of literals.entries()) {
    const isIndexed = !incompleteTables.includes(literal.table.name);
    const finding = await checkLiteral(context, literal, matches[index] ?? [], isIndexed);
    if (finding) yield finding;
  }
}

function findFilterLiterals({ selects, catalog }: CheckContext): FilterLiteral[] {
  const filters = selects.flatMap((select) => {
    const { SELECT = [], FROM = [], WHERE = [], HAVING = [] } = select.clauses;
    return [SELECT, FROM, WHERE, HAVING].flatMap(findTextFilters).flatMap((filter) => {
      const { stored } = traceExpression({ tokens: filter.reference, select });
      // Secret columns are not indexed.
      const isIndexed = stored && listIndexedColumns(stored.table).includes(stored.column.name);
      return isIndexed && !catalog.unread.includes(stored.table.name) ? [{ ...filter, ...stored }] : [];
    });
  });
  return [...Map.groupBy(filters, ({ column }) => column).values()].flatMap((columnFilters) => {
    const { table, column } = columnFilters[0] as StoredColumn;
    const texts = new Set(columnFilters.flatMap((filter) => filter.texts).filter(Boolean));
    return [...texts].map((text) => ({ table, column, text, filters: columnFilters }));
  });
}

async function checkLiteral(
  context: CheckContext,
  literal: FilterLiteral,
  matches: ValueMatch[],
  isIndexed: boolean,
): Promise<Finding | undefined> {
  const { dialect } = context.catalog;
  const { table, text, filters } = literal;
  const column = createColumn(literal.column.name);
  const columnQuery: SelectQuery = {
    select: [{ expression: column }],
    from: { type: "table", table: getTableId(table) },
  };
  const filterSql = filters.map((filter) => filter.test(dialect.quoteIdentifier(literal.column.name))).join(" OR ");
  const mayScan = context.mayScan(table);
  const selectValues = async (where: SqlExpression): Promise<string[]> => {
    const result =
      mayScan && (await context.tryProbe({ ...columnQuery, distinct: true, where, limit: maxListedValues }));
    return (result ? result.rows.map(String) : []).filter((value) => !isSecretValue(value));
  };
  const listRejected = async (values: string[]): Promise<string[]> => {
    if (values.length === 0) return [];
    // The empty first SELECT of the UNION gives the values the column's type and collation.
    const unionAll = values.map((value) => ({ select: [{ expression: createLiteral(value) }] }));
    const union = compileQuery({ ...columnQuery, where: createBinary(1, "=", 0), unionAll }, dialect);
    const result = await context.tryProbe(`SELECT * FROM (${union}) AS candidates WHERE NOT (${filterSql})`);
    return result?.rows.map(String) ?? [];
  };

  const columnMatches = matches.filter((match) => match.table === table.name && match.column === literal.column.name);
  const isSpelling = ({ match, phrase }: ValueMatch): boolean =>
    match === "exact" && phrase.length >= getTrimmedLength(text);
  const lower = (expression: SqlExpression): SqlExpression => createCall("lower", [expression]);
  const scanned = isIndexed ? [] : await selectValues(createBinary(lower(column), "=", lower(createLiteral(text))));
  const spellings = [...new Set([...columnMatches.filter(isSpelling).map(({ value }) => value), ...scanned])];
  const missed = await listRejected(spellings);
  // Without a scan, the filter's own spelling may be in the rows that were not sampled.
  if (missed.length < spellings.length || !mayScan) {
    return missed.length > 0 ? createSpellingsFinding(literal, missed) : undefined;
  }
  if (missed.length > 0) return createNearValuesFinding(literal, formatValueList(missed));

  const nearValues = columnMatches.map(({ value }) => value);
  if ((await listRejected(nearValues)).length < nearValues.length) return undefined;
  const matched = await context.tryProbe(`${compileQuery(columnQuery, dialect)} WHERE ${filterSql} LIMIT 1`);
  if (matched?.rows.length !== 0) return undefined;
  const similarValues =
    nearValues.length > 0
      ? nearValues
      : await selectValues(createCall("matchText", [column], { text, position: "anywhere" }));
  if (similarValues.length > 0) return createNearValuesFinding(literal, formatValueList(similarValues));
  const otherColumnMatches = matches
    .slice(0, 3)
    .map((match) => `${formatPromptLiteral(match.value)} in ${match.table}.${match.column}`);
  return otherColumnMatches.length > 0 ? createNearValuesFinding(literal, otherColumnMatches.join(", ")) : undefined;
}

/** The length of a text from its first letter or digit to its last. */
function getTrimmedLength(text: string): number {
  return /[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/su.exec(text)?.[0].length ?? 0;
}

function formatValueList(values: string[]): string {
  return values
    .slice(0, maxListedValues)
    .map((value) => formatPromptLiteral(value))
    .join(", ");
}

function createSpellingsFinding({ table, column, text }: FilterLiteral, missed: string[]): Finding {
  return {
    kind: "spellings",
    message: `${table.name}.${column.name} also spells ${formatPromptLiteral(text)} as ${formatValueList(missed)}, which this query takes for something else.`,
    advice: "Query again with every spelling, or point them out in the answer.",
  };
}

function createNearValuesFinding({ table, column, text }: FilterLiteral, similarValues: string): Finding {
  return {
    kind: "near_values",
    message: `Nothing in ${table.name}.${column.name} matches ${formatPromptLiteral(text)}. Near values: ${similarValues}.`,
    advice: "If one of these is what the question means, query again with it.",
  };
}
