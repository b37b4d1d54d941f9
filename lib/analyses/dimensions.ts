import pluralize from "pluralize";
import type { Join } from "@/core/contract/schema";
import type { Output } from "@/core/semantic/semantic-query";
import { hanCharacter } from "@/lib/planner/languages/zh/schema-words";
import { buildExpression, createField } from "@/lib/planner/plan/build-expression";
import type { Reference } from "@/lib/planner/request";
import type { CatalogColumn, CatalogTable } from "@/lib/planner/schema/catalog-table";
import type { Locale } from "./analysis";
import { getColumnLabel, type Subject } from "./subject";

/** A way to put a subject's rows into groups that do not overlap. */
export interface Dimension {
  label: Output;
  /** Hidden outputs that keep two rows with the same label apart. */
  keys: Output[];
  joins: Join[];
  /** The number of groups, or Infinity if it is unknown. */
  groupCount: number;
}

const primaryName = /\b(region|category|product|channel|segment|department|stage|plan|genre|item name|lineitem name)$/;
const secondaryName =
  /\b(country|type|status|store|branch|brand|team|source|owner|vendor|customer|client|salesperson|rep|location|level)( name)?$/;
const excludedName =
  /\b(address|phone|fax|zip|postal|url|path|photo|contact|notes?|comments?|currency|first name|last name|courtesy|id)\b/;
const maxCategoryCount = 50;

function isCategory(column: CatalogColumn, table: CatalogTable): boolean {
  const { field, kind, secret, hasSecretMembers, repeats, distinct = 0, meanLength = 0, nullShare, words } = column;
  if (
    secret ||
    hasSecretMembers ||
    column.join ||
    column.grain ||
    column.isTime ||
    (table.label.includes(column) && !repeats)
  )
    return false;
  const isNamed = primaryName.test(words) || secondaryName.test(words);
  const isText = kind === "text" && field?.valueType === "text" && meanLength < 40;
  // An order-level column of a flat export is filled on one line of each order.
  const isFilled = nullShare < 0.5 || field?.grainEntity !== undefined;
  const hasGroups = distinct > 1 && (isNamed || (repeats && distinct <= maxCategoryCount));
  return (
    (isText || (column.isFlag && kind === "text" && !column.numericText)) &&
    isFilled &&
    hasGroups &&
    !excludedName.test(words)
  );
}

function getScore(words: string, groupCount: number): number {
  const nameScore = primaryName.test(words) ? 4 : secondaryName.test(words) ? 2 : 0;
  return nameScore + (groupCount > 2 && groupCount <= 25 ? 1 : 0);
}

/** `ref` is a column, or a table whose rows are the groups. */
export function createDimension(
  { catalog, table: subjectTable, paths }: Subject,
  ref: Reference,
  locale: Locale,
): Dimension {
  const table = catalog.getTable(ref.table);
  const owner = hanCharacter.test(table.name) ? table.name : pluralize.singular(table.words);
  const [expression, joins] = [buildExpression(ref, catalog), paths.get(table.name) ?? []];
  if (ref.column === undefined) {
    const keys = table.key.map((key, index) => ({
      name: `key_${index + 1}`,
      expression: createField(key.ref),
      hidden: true,
    }));
    return { label: { name: owner, expression }, keys, joins, groupCount: table.rowCount ?? Number.POSITIVE_INFINITY };
  }
  const column = catalog.getColumn(ref);
  const words = getColumnLabel(column, locale);
  const isClear = table.name === subjectTable.name || words.startsWith(owner) || /^(billing|ship)/.test(words);
  const groupCount = (!table.estimated && column.distinct) || Number.POSITIVE_INFINITY;
  return {
    label: { name: ref.unit ?? ref.part ?? (isClear ? words : `${owner} ${words}`), expression },
    keys: [],
    joins,
    groupCount,
  };
}

/** The subject's own categories, its parents and their categories, most informative first. */
export function listDimensions(subject: Subject, locale: Locale): Dimension[] {
  const { catalog, paths } = subject;
  const scored = [...paths].flatMap(([tableName, joins]) => {
    const table = catalog.getTable(tableName);
    const columns = table.columns.filter(
      (column) => isCategory(column, table) && (table === subject.table || !table.label.includes(column)),
    );
    const hasLabel = table !== subject.table && table.label.length > 0 && table.rowCount !== 1;
    const rows = { ref: { table: tableName }, words: pluralize.singular(table.words), distinct: table.rowCount };
    return [...(hasLabel ? [rows] : []), ...columns].map(({ ref, words, distinct }) => ({
      words,
      dimension: createDimension(subject, ref, locale),
      score: getScore(words, distinct ?? 0) - joins.length / 2,
    }));
  });
  // The ship country and the customer's country, or a country and its cities, give nearly the same groups.
  const seenKinds = new Set<string>();
  for (const entry of scored.sort((a, b) => b.score - a.score)) {
    const isArea = entry.dimension.joins.length > 0 && /\b(country|region|state|city)$/.test(entry.words);
    const kind = isArea ? "area" : entry.words;
    if (seenKinds.has(kind)) entry.score -= 4;
    seenKinds.add(kind);
  }
  return scored.sort((a, b) => b.score - a.score).map(({ dimension }) => dimension);
}
