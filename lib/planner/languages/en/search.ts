import type { FlatSearch } from "@/core/contract/flat-queries";
import { formatCount } from "@/core/text/format-text";
import { foldWords, questionWords } from "@/core/text/words";
import { createToolCall, type PlannerAction, type ToolCallAction } from "../../action";
import type { PlannerInput } from "../../exchange";
import type { Condition } from "../../request";
import type { Catalog } from "../../schema/catalog";
import type { CatalogColumn } from "../../schema/catalog-table";
import type { PlannedRequest } from "../language";
import { readPeriod } from "./periods";
import { describeFilters, getRowNoun } from "./reading";
import { tokenize } from "./tokens";

type SearchFilter = NonNullable<FlatSearch["filters"]>[number];

const operators = { "=": "eq", "<": "lt", "<=": "lte", ">": "gt", ">=": "gte" } as const;

const exclusion = /\b(?:but not|and not|except)\b/i;

/** Any of the terms of a longer text, as of 轴承异响 or "ERR-1042", would count rows that have only a part of it. */
function isOneTerm(text: string): boolean {
  return /^(?:[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]+|\p{sc=Han}{1,2})$/u.test(text);
}

/** The search tool filters stored values, so it cannot test a field that must be decoded first. */
function isStoredAsRead({ field }: CatalogColumn): boolean {
  const { encoding, jsonPath } = field ?? {};
  return (
    !jsonPath &&
    encoding?.type !== "boolean" &&
    (encoding?.type !== "time" || encoding.formats.every((format) => /^(iso|native|year)$/.test(format)))
  );
}

function toSearchFilters(condition: Condition, catalog: Catalog): SearchFilter[] | undefined {
  const { ref, test, negated } = condition;
  // The search tool's not_in excludes NULL.
  if (
    catalog.includesNull(condition) ||
    ref.formula ||
    ref.part ||
    ref.isMetric ||
    (ref.column && !isStoredAsRead(catalog.getColumn(ref)))
  )
    return undefined;
  const field = ref.column ?? "";
  if (test.type === "is") return [{ field, op: negated ? "not_in" : "in", values: test.values.map(String) }];
  if (test.type === "missing" && !test.orZero) return [{ field, op: negated ? "not_null" : "is_null" }];
  if (negated) return undefined;
  if (test.type === "compare") return [{ field, op: operators[test.comparison], value: String(test.value) }];
  if (test.type === "between") return [{ field, op: "between", values: [String(test.low), String(test.high)] }];
  if (test.type !== "period") return undefined;
  const bound = (op: "gte" | "lt", day?: string): SearchFilter[] => {
    return day ? [{ field, op, value: catalog.getColumn(ref).kind === "date" ? day : day.slice(0, 4) }] : [];
  };
  return [...bound("gte", test.from), ...bound("lt", test.until)];
}

/** A ranked search. `scope` says what was searched, as in "tickets where severity is “high”". */
function createSearchCall(search: FlatSearch, scope: string, plan?: PlannedRequest["request"]): ToolCallAction {
  return createToolCall("search", search, ({ results, truncated, total, skipped = [], passages }) => {
    const matchSummary = results.length === 1 ? "is the best match" : `are the ${results.length} best matches`;
    const unit = search.table ? "row" : "result";
    const counted = total === undefined ? "" : `${formatCount(total, unit)} ${total === 1 ? "matches" : "match"}. `;
    const found =
      results.length === 0 ? "Nothing matches." : `${counted}Here ${matchSummary}${truncated ? "; more exist" : ""}.`;
    const missed = skipped.map(({ source, reason }) => ` ${source} was not searched: ${reason}`).join("");
    const how = { any: "", all: "all the words of ", phrase: "the exact phrase " }[search.match ?? "any"];
    const quote = total === undefined ? passages?.[0]?.quote : undefined;
    const { source, title, page } = results[0] ?? {};
    const location = [source, title !== source && title, page && `page ${page}`].filter(Boolean).join(", ");
    const reading = `I read this as: a search of ${scope} for ${how}“${search.query}”.`;
    return { text: [quote && `“${quote}” (${location})`, found + missed, reading].filter(Boolean).join("\n\n"), plan };
  });
}

/** The search for a question with "about" or "mention" in it. The search tool can filter one table, and count. */
export function createSearchAction({ request, plan, catalog }: PlannedRequest, question: string): PlannerAction {
  const { about = "", filters, outputs } = request;
  const converted = filters.map(([condition, other]) => (other ? undefined : toSearchFilters(condition, catalog)));
  const count = outputs.length === 1 && outputs[0]?.aggregate === "count" && outputs[0].column === undefined;
  const isSimple =
    plan.joins.length + plan.related.length + plan.groupBy.length === 0 &&
    !request.order &&
    !request.random &&
    !request.share;
  if (!isSimple || (plan.measures.length > 0 && !count) || converted.includes(undefined)) {
    return {
      declineCode: "unsupported_search",
      text: "I can search one table with simple conditions, and count the matches, but no more.",
    };
  }
  const isQuoted = new RegExp(`["“'‘]${about.replace(/[^\p{L}\p{N} ]/gu, ".")}`, "u").test(question);
  const isExact = count || /\bmention/i.test(question) || !question.includes(about);
  const alternatives = isQuoted ? [about] : about.split(/,?\s+or\s+/i);
  const isEither = alternatives.length > 1;
  if (isExact && !isQuoted && (exclusion.test(about) || (isEither && !alternatives.every(isOneTerm)))) {
    return {
      declineCode: "unsupported_search",
      text: "I can look for all of some words, or for any of them. Ask for one phrase at a time.",
    };
  }
  const match = isQuoted ? "phrase" : isExact && !isEither ? "all" : "any";
  const search: FlatSearch = {
    query: about,
    table: plan.root,
    filters: converted.flatMap((each) => each ?? []),
    match,
    count: isQuoted || isExact,
    limit: request.limit,
  };
  return createSearchCall(
    search,
    getRowNoun(plan.root, catalog) + describeFilters(filters, catalog, plan.root) + (filters.length > 0 ? "," : ""),
    request,
  );
}

export function searchAllSources({ question, today }: PlannerInput): PlannerAction {
  const conditions = tokenize(/^(.*)\bmention/i.exec(question)?.[1] ?? "");
  if (conditions.some((_, index) => readPeriod(conditions.slice(index), today))) {
    return {
      declineCode: "unsupported_search",
      text: "I can apply a date only to a table. Pick its database and ask again.",
    };
  }
  const opening =
    /^\s*(?:(?:search|look)\s+for|(?:what|which|find|show|list|search|anything)\b.*?\b(?:about|mentions?|mentioning)|(how many) \S+ mentions?)\s+/i;
  const query = question
    .replace(opening, "")
    .replace(/[\s?]+$/, "")
    .replace(/^["“](.+)["”]$/, "$1");
  if (foldWords(query).every((word) => questionWords.has(word))) {
    return { declineCode: "unsupported_search", text: "Give me some words to search for." };
  }
  // "How many days of leave do I get" asks for a passage, and "how many notes mention leave" for a count.
  const isCount = opening.exec(question)?.[1] !== undefined && !/\s(?:or|not)\s/i.test(query);
  return createSearchCall(isCount ? { query, match: "all", count: true } : { query }, "everything here");
}
