import { decline } from "../../decline";
import type { Catalog } from "../../schema/catalog";
import { isLink, type Term } from "../../terms";
import { type Clauses, extractPhrases, sum, withLink } from "./clauses";
import { whichPlural } from "./keywords";
import { createPhrase, findTerm, getReference, joinCodes, type Phrase, setPlural } from "./phrases";

const maxImpliedGroupCount = 12;

/** Applies 多少 and 数 to the noun that they count. */
function resolveCount(phrases: Phrase[], defaultTable: string | undefined, catalog: Catalog): void {
  const index = phrases.findIndex(({ code }) => /[qn]/.test(code));
  if (index < 0) return;
  const isNoun = ({ code }: Phrase): boolean => /[TCBQM]/.test(code);
  const noun = phrases.slice(index).find(isNoun) ?? phrases.findLast(isNoun);
  const [, second] = extractPhrases(phrases, /[qn]/, ({ terms }) => terms.length > 0);
  extractPhrases(phrases, /q/);
  if (second) decline();
  if (!noun) phrases.push(createPhrase("M", { kind: "measure", ref: catalog.getRowCount(defaultTable ?? decline()) }));
  else if (/[TCB]/.test(noun.code))
    Object.assign(noun, createPhrase("M", { kind: "count" }, extractPhrases(phrases, /u/), setPlural([noun], true)));
}

/** Applies an aggregate that stands apart from its measure, as in 平均每月有多少订单. */
function resolveAggregate(phrases: Phrase[]): void {
  // In 订单数和总金额, the last word is a second output.
  if (/&a/.test(joinCodes(phrases))) decline();
  const [aggregate, second] = extractPhrases(phrases, /a/);
  if (!aggregate) return;
  const isSum = findTerm([aggregate], "aggregate")?.aggregate === "sum";
  const measure = phrases.findLast(({ code }) => code === "Q" || (code === "M" && !isSum));
  // 一共 adds nothing to a count, but 订单总额 needs an amount.
  if (second || (!measure && !(isSum && /[Mk]/.test(joinCodes(phrases))))) decline();
  if (measure) Object.assign(measure, createPhrase("M", aggregate, measure));
}

/** Turns 客户的姓名和电话 into "name and phone of customers". A category before a measure may be a group. */
function orderNouns(
  phrases: Phrase[],
  groups: Phrase[],
  context: { isRanked: boolean; isSorted: boolean },
  catalog: Catalog,
): Phrase[] {
  const codes = joinCodes(phrases);
  if (!/^[TCQDBMdliuk&]*$/.test(codes)) decline();
  const lists = [...codes.matchAll(/u?d?[TCQDBM](?:&[TCQDBM])*/g)].map(({ index, 0: text }) =>
    phrases.slice(index, index + text.length).filter(({ code }) => code !== "d"),
  );
  const [first = [], second, third] = lists;
  if (third) decline();
  if (!second) return first;
  const [firstCodes, secondCodes] = [joinCodes(first), joinCodes(second)];
  // 有订单的客户, and 多少客户有订单.
  if (/^[^TCM]*lTd[TCM]/.test(codes)) return [...second, createPhrase("F", withLink, setPlural(first, true))];
  if (secondCodes === "T" && /[TCM]l+T/.test(codes))
    return [...first, createPhrase("F", withLink, setPlural(second, true))];
  if (firstCodes === "T") return [...second, createPhrase("d", { kind: "link", role: "of" }), ...first];
  if (!/^[CB]$/.test(firstCodes) || !/^[QM&]+$/.test(secondCodes)) decline();
  if (context.isRanked)
    return secondCodes === "Q" ? [...first, createPhrase("&", { kind: "and" }), ...second] : decline();
  const { distinct = Number.POSITIVE_INFINITY, grain } = catalog.getColumn(getReference(first) ?? decline());
  if (firstCodes === "C" && (grain || (!context.isSorted && distinct > maxImpliedGroupCount)))
    return secondCodes.includes("M") || grain ? second : decline();
  // 月平均销售额 is the average across months.
  groups.push(createPhrase("G", { kind: "each", isPer: firstCodes === "B" }, first));
  return second;
}

/** Gives a measure to each ranking that names none, and returns the outputs: 最高的工资 is itself the output. */
function resolveRankings(
  { rankings, who, tops }: Clauses,
  outputs: Phrase[],
  isTrade: boolean,
  catalog: Catalog,
): Phrase[] {
  if (rankings.length === 0) return outputs;
  const [ranking, second] = rankings;
  const codes = joinCodes(outputs);
  if (codes === "" && who.length + tops.length === 0) {
    if (joinCodes(rankings).includes("e")) decline();
    return rankings
      .splice(0)
      .flatMap((each) => [createPhrase("&", { kind: "and" }), each])
      .slice(1);
  }
  if (second || /^[QM][^T]*$/.test(codes)) decline();
  // 候诊时长最长的科室 may rank by the average or by the total.
  const ranked = findTerm(rankings, "column")?.ref;
  const isBareDuration =
    ranked && catalog.getColumn(ranked).unit?.type === "duration" && !findTerm(rankings, "aggregate");
  if (codes === "C" && isBareDuration && !findTerm(rankings, "extreme")?.counts)
    if (catalog.getColumn(getReference(outputs) ?? decline()).repeats) decline("average_or_single", { ref: ranked });
  if (ranking?.code !== "e") return outputs;
  const { counts, later, isMagnitude } = findTerm([ranking], "extreme") ?? decline();
  if (later !== undefined || isMagnitude || isTrade) decline();
  // 退款最多的销售员 counts rows, and 最大的订单 ranks by the amount.
  const table = counts ? catalog.soleTable?.name : getReference(outputs.slice(-1))?.table;
  const ref = table && (counts ? catalog.getRowCount(table) : catalog.findMainMeasure(table));
  ranking.terms.push({ kind: counts ? "measure" : "column", ref: ref || decline("missing_ranking") });
  return outputs;
}

/** The aggregate of an output that names none: 华东的销售额 is a total, and 退款订单的占比 is of a count. */
function applyImpliedAggregate(
  { conditions, groups, sorts, share, modifiers }: Clauses,
  outputs: Phrase[],
  catalog: Catalog,
): Phrase[] {
  const [ref, owner] = [getReference(outputs), getReference(outputs.slice(2))];
  const codes = joinCodes(outputs);
  if (codes === "T" && share.length + groups.length > 0) return [createPhrase("M", { kind: "count" }, outputs)];
  if (!ref || !/^Q(dT)?$/.test(codes) || groups.length + sorts.length > 0) return outputs;
  // A follow-up that names only a measure keeps the previous aggregate.
  if (conditions.length === 0 && modifiers.some(({ kind }) => kind === "amend")) return outputs;
  const selectsRow = conditions.some((condition) => {
    const tested = getReference([condition]);
    return condition.code === "V" && tested?.table === ref.table && tested.column && !catalog.getColumn(tested).repeats;
  });
  if (selectsRow || (owner?.table === ref.table && !catalog.isMoney(ref))) return outputs;
  // 最高气温 names both a column and its aggregate.
  const bound = /\b(max|min)imum\b/.exec(catalog.getColumn(ref).words)?.[1] as "max" | "min" | undefined;
  if (bound) return [createPhrase("M", { kind: "extreme", descending: bound === "max" }, outputs)];
  return catalog.getDefaultAggregate(ref) === "sum" ? [createPhrase("M", sum, outputs)] : outputs;
}

/** What the question asks to see, in the grammar's order. */
export function resolveOutputs(clauses: Clauses, words: Term[], catalog: Catalog): Phrase[] {
  const { nouns, conditions, groups, rankings, tops, sorts, share, modifiers } = clauses;
  const isTrade = words.some((term) => isLink(term, "trade"));
  if (groups.length > 0) extractPhrases(nouns, /h/);
  // 卖了多少 may ask for units, money or orders.
  if (isTrade && /^[^TCQMB]*q[^TCQMB]*$/.test(joinCodes(nouns))) decline();
  if (rankings.length > 0) {
    if (share.length > 0 || modifiers.some(({ kind }) => kind === "change" || kind === "running"))
      decline("unsupported_analysis");
    // 最高的工资是多少 asks for the value, and 哪个部门人最多，有多少 for the count that ranks.
    if (/^[^TCB]*$|[TCB][^TCB]*q$/.test(joinCodes(nouns))) extractPhrases(nouns, /q/);
  }
  // A distribution counts rows only if it names no measure.
  if (/[QM]/.test(joinCodes(nouns))) extractPhrases(nouns, /q/, ({ terms }) => terms.length === 0);
  resolveCount(nouns, catalog.soleTable?.name ?? getReference([...conditions, ...groups])?.table, catalog);
  resolveAggregate(nouns);
  // 两个小区的金额 is not about two arbitrary rows.
  const isUnordered =
    tops.length > 0 && rankings.length + sorts.length === 0 && findTerm(tops, "top")?.descending === undefined;
  if (isUnordered && /^Cd?Q/.test(joinCodes(nouns))) decline();
  const isRanked = rankings.length + tops.length > 0;
  const isList = words.includes(whichPlural);
  const ordered = orderNouns(nouns, groups, { isRanked, isSorted: sorts.length > 0 }, catalog);
  const outputs = setPlural(ordered, !isRanked || isList || (findTerm(tops, "top")?.limit ?? 1) > 1);
  if (isRanked) return resolveRankings(clauses, outputs, isTrade, catalog);
  return isList ? outputs : applyImpliedAggregate(clauses, outputs, catalog);
}
