import { type Finding, tieNoticePrefix } from "@/core/contract/findings";
import type { Cell } from "@/core/contract/rows";
import { findTopLevelIndexes, splitCommas } from "@/core/sql/parentheses";
import { getKeyword, isIdentifier, type SqlToken } from "@/core/sql/sql-tokens";
import { formatCount } from "@/core/text/format-text";
import { toSingleLine } from "../catalog/prompt/table-text";
import type { CheckContext } from "./check-context";
import type { Select } from "./statement/parse-statement";
import { expandAliases } from "./statement/references";
import { resolveTerm, type SelectParts } from "./statement/select-parts";
import { getLowercaseName, joinTokens } from "./statement/tokens";

/** Rows to read past the LIMIT, and how many tied rows to list. */
const lookahead = 100;
const maxListedRows = 5;

/** Reports a tie between the last row within a LIMIT and the first row after it. */
export async function* checkTie(context: CheckContext): AsyncGenerator<Finding> {
  for (const [index, select] of context.selects.entries()) {
    const cutoff = parseLimitClause(select);
    const isShortOfLimit = index === 0 && context.query.rowCount < (cutoff?.limit ?? 0);
    const finding = cutoff && !isShortOfLimit && (await findTie(context, select, cutoff));
    if (finding) yield finding;
  }
}

interface LimitClause {
  limit: number;
  offset: number;
  /** The first sort key. Later keys are only tiebreakers. */
  key: SqlToken[];
  hasLaterKeys: boolean;
}

function parseLimitClause({ clauses }: SelectParts): LimitClause | undefined {
  const [first, ...later] = splitCommas(clauses.ORDER);
  const page = `${clauses.LIMIT?.map(({ text }) => text).join(" ")} `;
  const [, skipped, limit] = /(?:LIMIT (?:(\d+) , )?|FETCH \w+ )(\d+) (?=$|OFFSET|ROWS? ONLY)/i.exec(page) ?? [];
  const offset = skipped ?? /OFFSET (\S+)/i.exec(page)?.[1] ?? 0;
  if (!first || !Number(limit) || !(Number(offset) >= 0) || /\brand(?:om)?\b/i.test(joinTokens(first)))
    return undefined;
  const [end] = findTopLevelIndexes(first, (token) => /^(?:ASC|DESC|COLLATE|NULLS)$/.test(getKeyword(token)));
  return { limit: Number(limit), offset: Number(offset), key: first.slice(0, end), hasLaterKeys: later.length > 0 };
}

async function findTie(context: CheckContext, select: Select, cutoff: LimitClause): Promise<Finding | undefined> {
  const { tokens, clauses } = select;
  const unlimited = tokens.slice(0, -(clauses.LIMIT?.length ?? 0));
  const page = context.catalog.dialect.compilePage(lookahead + 1, cutoff.offset + cutoff.limit - 1 || undefined);
  // Adding a column would change which rows DISTINCT deduplicates.
  const addsKey = !select.isDistinct && !select.isCompound && !isResultColumn(cutoff.key, select);
  const listEnd = 1 + (clauses.SELECT?.length ?? 0);
  const addedKey = addsKey ? `, ${expandAliases(cutoff.key, select)}` : "";
  const sql = `${joinTokens(unlimited.slice(0, listEnd))}${addedKey} ${joinTokens(unlimited.slice(listEnd))} ${page}`;
  const { names = [], rows = [] } = (await context.runSelectProbe(select, sql)) ?? {};
  const keyIndex = addsKey ? names.length - 1 : findKeyColumn(cutoff.key, select, names);
  if (keyIndex === undefined) return undefined;

  const [lastIncludedRow, ...excludedRows] = rows;
  const value = lastIncludedRow?.[keyIndex];
  const tied = excludedRows.filter((row) => isTied(row[keyIndex], value));
  const keyName = (addsKey ? undefined : names[keyIndex]) ?? joinTokens(cutoff.key);
  // In ORDER BY country, name or ORDER BY year, month, the first key groups rows and does not rank them.
  const isGroupingKey =
    cutoff.hasLaterKeys && ((typeof value === "string" && !/^\d/.test(value)) || /year$/i.test(keyName));
  if (tied.length === 0 || isGroupingKey) return undefined;

  const labelIndex = lastIncludedRow?.findIndex((cell, index) => index !== keyIndex && typeof cell === "string") ?? -1;
  const labels = labelIndex < 0 ? [] : tied.map((row) => toSingleLine(String(row[labelIndex]), 60));
  const finding = createTieFinding(tied.length, `${keyName} = ${formatValue(value)}`, labels);
  return { ...finding, sql: `${select.prefix} ${sql}` };
}

function isResultColumn(key: SqlToken[], select: SelectParts): boolean {
  return (
    resolveTerm(key, select) !== key || (key.length === 1 && key[0]?.kind === "number") || findByText(key, select) >= 0
  );
}

function findByText(key: SqlToken[], { columns }: SelectParts): number {
  const normalize = (tokens: SqlToken[]): string => tokens.map(({ text }) => text.toLowerCase()).join(" ");
  return columns.findIndex(({ expression }) => normalize(expression) === normalize(key));
}

function findKeyColumn(key: SqlToken[], select: SelectParts, names: string[]): number | undefined {
  const { columns } = select;
  const [singleToken] = key.length === 1 ? key : [];
  if (singleToken?.kind === "number") return Number(singleToken.text) - 1;
  const name = isIdentifier(singleToken) ? getLowercaseName(singleToken) : undefined;
  const byAlias = columns.findIndex(({ alias }) => alias !== undefined && alias === name);
  const index = byAlias >= 0 ? byAlias : findByText(key, select);
  if (index < 0) {
    const byName = names.findLastIndex((candidate) => candidate.toLowerCase() === name);
    return byName < 0 ? undefined : byName;
  }
  // `*` expands to several columns, which shifts the indexes after it.
  const followsStar = columns.slice(0, index).some(({ expression }) => expression.at(-1)?.text === "*");
  return followsStar ? index + names.length - columns.length : index;
}

/** Sums of the same decimals in another order can differ in their last bits. */
function isTied(first: Cell | undefined, second: Cell | undefined): boolean {
  if (first === second) return true;
  if (typeof first !== "number" || typeof second !== "number") return false;
  return !(Number.isInteger(first) && Number.isInteger(second)) && Math.abs(first - second) < Math.abs(first) * 1e-14;
}

function formatValue(value: Cell | undefined): string {
  if (value === null) return "NULL";
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return isFraction ? String(Number(value.toPrecision(12))) : toSingleLine(String(value), 60);
}

function createTieFinding(count: number, tiedValue: string, labels: string[]): Finding {
  const listedLabels = labels.slice(0, maxListedRows);
  const unlistedCount = count - listedLabels.length;
  const rest = `${count === lookahead ? "at least " : ""}${formatCount(unlistedCount, "more row")}`;
  const rows = new Intl.ListFormat("en-GB").format(unlistedCount > 0 ? [...listedLabels, rest] : listedLabels);
  return {
    kind: "tie",
    message: `${tieNoticePrefix}: ${rows} also ${count === 1 ? "has" : "have"} ${tiedValue}.`,
    advice: "Say in the answer that there is a tie. There is no need to query again.",
  };
}
