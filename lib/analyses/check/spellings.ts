import { distance } from "fastest-levenshtein";
import { createBinary, createCall, createValueTest } from "@/core/sql/expressions";
import type { SelectQuery, SqlExpression } from "@/core/sql/select-query";
import { foldText } from "@/core/text/words";
import type { CatalogColumn } from "@/lib/planner/schema/catalog-table";
import { type CheckOutcome, createAggregate, type Problem, type TableScan } from "./table-scan";

interface ValueCount {
  value: string;
  count: number;
}

const maxSpellingColumns = 16;
const maxValueCount = 500;
/** In a column with more values, such as one of names, two values often differ by one letter. */
const maxTypoValueCount = 60;

/** Ignores case, accents, spaces, and periods and hyphens that are not next to a digit: "A-" is not "A". */
function toSpellingKey(value: string): string {
  return foldText(value).replace(/(?<=\p{L})(?:\.(?!\d)|[-_](?=\p{L}))|(?<!\d)\s+|\s+(?![\d\s])/gu, "");
}

/** One letter added, dropped or swapped with its neighbor. A replaced letter is often another name: Iceland, Ireland. */
function isTypo(first: string, second: string): boolean {
  const [shorter, longer] = [first, second].sort((a, b) => a.length - b.length) as [string, string];
  const index = [...longer].findIndex((letter, position) => letter !== shorter[position]);
  // A first or last letter often makes another word: Indian, Louise.
  if (shorter.length < 4 || index <= 0 || index === shorter.length || /\d/.test(longer.slice(index, index + 2)))
    return false;
  if (shorter.length < longer.length) return distance(shorter, longer) === 1;
  return shorter === longer.slice(0, index) + longer.charAt(index + 1) + longer.charAt(index) + longer.slice(index + 2);
}

/** Groups of spellings of one value, each with its most common spelling first. */
function groupSpellings(values: ValueCount[]): ValueCount[][] {
  const sorted = values.toSorted((a, b) => b.count - a.count || a.value.length - b.value.length);
  const groups = Map.groupBy(sorted, ({ value }) => toSpellingKey(value));
  groups.delete("");
  const getCount = (group: ValueCount[]): number => group.reduce((sum, { count }) => sum + count, 0);
  for (const [key, group] of groups.size <= maxTypoValueCount ? groups : []) {
    const common = groups
      .entries()
      .find(([other, spellings]) => getCount(spellings) >= 4 * getCount(group) && isTypo(key, other));
    if (!common) continue;
    common[1].push(...group);
    groups.delete(key);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** Of a column with many values, it reads only those that differ from another in case or outer spaces. */
function selectValueCounts(scan: TableScan, column: CatalogColumn): SelectQuery {
  const stored = scan.readStored(column);
  const folded = createCall("lower", [createCall("trim", [stored])]);
  const having = createBinary(createAggregate("countDistinct", stored), ">", 1);
  const values = { select: [{ expression: folded }], from: scan.from, groupBy: [folded], having };
  const where: SqlExpression | undefined =
    (column.distinct ?? 0) > maxValueCount / 2 ? { type: "in", operands: [folded], values } : undefined;
  const select = [
    { expression: stored, alias: "spelling" },
    { expression: createAggregate("count"), alias: "row_count" },
  ];
  return { select, from: scan.from, where, groupBy: [stored] };
}

export async function checkSpellings(scan: TableScan): Promise<CheckOutcome> {
  const candidates = scan.columns.filter(
    ({ kind, nativeType = "text", field, repeats, meanLength = 0, isKey, isTime, numericText, words }) => {
      const isText =
        kind === "text" && nativeType === "text" && field?.valueType !== "number" && !numericText && !isTime;
      // In a small table, the variants themselves make a category's values look unique.
      return (
        isText &&
        !isKey &&
        !/\b(first|last) name$/.test(words) &&
        meanLength < 60 &&
        (repeats || (scan.table.rowCount ?? 0) <= 100)
      );
    },
  );
  const columns = candidates.slice(0, maxSpellingColumns);
  const results = await scan.fetchEach(
    columns.map((column) => selectValueCounts(scan, column)),
    maxValueCount + 1,
  );
  const problems = columns.flatMap((column, index): Problem[] => {
    const values = (results[index] ?? []).flatMap(([value, count]) =>
      typeof value === "string" ? { value, count: Number(count) } : [],
    );
    const groups = groupSpellings(values);
    const variants = groups.flatMap((group) => group.slice(1));
    if (variants.length === 0) return [];
    const count = variants.reduce((sum, variant) => sum + variant.count, 0);
    const example = groups[0]?.slice(0, 3).map(({ value }) => value) ?? [];
    const where = createValueTest(
      scan.readStored(column),
      variants.map(({ value }) => value),
    );
    return [
      {
        kind: "spellings",
        title: scan.messages.describeSpellings(count, scan.getName(column), example),
        query: scan.selectRows(where, [column]),
      },
    ];
  });
  const truncated = columns.filter((_, index) => (results[index]?.length ?? 0) > maxValueCount);
  return {
    problems,
    uncheckedColumns: [...truncated, ...candidates.slice(maxSpellingColumns)].map((column) => scan.getName(column)),
  };
}
