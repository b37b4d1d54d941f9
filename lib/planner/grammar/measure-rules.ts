import { decline } from "../decline";
import { isBucketed, isSameReference } from "../request";
import { moneyName } from "../schema/column-names";
import { isKind, isLink, type TermOf } from "../terms";
import { applyAggregate, createMeasure, hasOrder, toAggregate } from "./create-measure";
import { defineRule, type RewriteRule } from "./rewrite";

/** Totals, averages and extremes of columns. */
export const aggregateRules: RewriteRule[] = [
  // In "average monthly revenue", the average is across the months.
  defineRule("aggregate group", ([aggregate, group], { catalog, terms }) => {
    const measure = terms.slice(terms.indexOf(group)).find((term) => term.kind === "column");
    const isAdditive =
      measure !== undefined && catalog.isQuantity(measure.ref) && catalog.getDefaultAggregate(measure.ref) === "sum";
    const perGroup = { ...group, isPer: aggregate.aggregate !== "sum" };
    return perGroup.isPer && isAdditive
      ? [{ kind: "rollup", aggregate: aggregate.aggregate }, perGroup, { kind: "aggregate", aggregate: "sum" }]
      : [perGroup, aggregate];
  }),
  defineRule("aggregate link? column", ([aggregate, , { ref }], { catalog, before }) => {
    return before?.kind !== "compare" && catalog.isQuantity(ref) && [applyAggregate(ref, aggregate, catalog)];
  }),
  defineRule("column aggregate", ([{ ref }, aggregate], { catalog, after }) => {
    return (
      !isKind(after, "column", "table", "count", "measure") &&
      catalog.isQuantity(ref) && [applyAggregate(ref, aggregate, catalog)]
    );
  }),
  defineRule(
    "column",
    ([{ ref }], { catalog }) => catalog.getDefaultAggregate(ref) === "custom" && [createMeasure(ref, "custom")],
  ),
  defineRule("aggregate|extreme and extreme link? column", ([first, and, second, , { ref }], { catalog }) => {
    return hasOrder(ref, catalog) && [first, and, createMeasure(ref, toAggregate(second))];
  }),
  defineRule("aggregate|extreme and measure", ([first, and, second]) => {
    return second.ref.column !== undefined && [createMeasure(second.ref, toAggregate(first)), and, second];
  }),
  defineRule("measure and column", ([first, and, { ref }], { catalog, after }) => {
    const { aggregate = "count", table } = first.ref;
    const shares =
      aggregate !== "count" &&
      aggregate !== "custom" &&
      aggregate !== "percentile" &&
      ref.table === table &&
      catalog.isQuantity(ref) &&
      after?.kind !== "compare";
    return shares && [first, and, createMeasure(ref, aggregate)];
  }),
  // "The highest price and score" are two values.
  defineRule("extreme column and column", ([extreme, first, and, second], { catalog, before }) => {
    const isList = isKind(before, "ask", undefined) && [first, second].every(({ ref }) => catalog.isQuantity(ref));
    return (
      isList && [createMeasure(first.ref, toAggregate(extreme)), and, createMeasure(second.ref, toAggregate(extreme))]
    );
  }),
  defineRule("count distinct? table|column", ([, distinct, noun], { after, catalog }) => {
    // A sheet's rows are all different, so "different people" must mean a column.
    if (distinct && noun.kind === "table" && catalog.soleTable?.label.length === 0) decline();
    // A flag always has two values, so nobody counts them.
    if (noun.kind === "column" && !distinct && catalog.getColumn(noun.ref).isFlag) decline();
    const isCountable = distinct !== undefined || !catalog.isQuantity(noun.ref);
    return (after?.kind !== "table" || noun.plural) && isCountable && [createMeasure(noun.ref, "count")];
  }),
  // "The number of orders and customers" counts both.
  defineRule("measure and column", ([first, and, { ref, plural }], { catalog, after }) => {
    const isCounted = first.ref.aggregate === "count" && plural && catalog.soleTable && !catalog.isQuantity(ref);
    return (
      isCounted && isKind(after, "by", "each", "link", "ask", undefined) && [first, and, createMeasure(ref, "count")]
    );
  }),
  defineRule("table|column count", ([noun, count], { catalog, after }) => {
    return (
      count.follows &&
      !catalog.isQuantity(noun.ref) &&
      (noun.kind === "table" || (catalog.soleTable !== undefined && !isKind(after, "table", "column"))) && [
        createMeasure(noun.ref, "count"),
      ]
    );
  }),
  defineRule("aggregate link? measure", ([{ aggregate }, , measure], { before }) => {
    if (before?.kind === "compare") return false;
    return aggregate === "sum" || measure.ref.aggregate === "custom"
      ? [measure]
      : [{ kind: "rollup", aggregate }, measure];
  }),
];

/** Counts, rankings, sorting and groups. */
export const shapeRules: RewriteRule[] = [
  defineRule("count distinct? table", ([, , table]) => [createMeasure(table.ref, "count")]),
  // In "total revenue from A and B combined", the last word repeats the first.
  defineRule("filter aggregate", ([filter, { aggregate }], { terms, after }) => {
    const isRepeated =
      aggregate === "sum" && terms.some((term) => term.kind === "measure" && term.ref.aggregate === "sum");
    return isRepeated && isKind(after, "ask", undefined) && [filter];
  }),
  // "How many active customers", "total online orders" and "average West revenue" put the conditions first.
  defineRule(
    "count|aggregate|extreme|top|common|by distinct? filter filter? filter? column|measure",
    ([head, distinct, ...rest], { catalog }) => {
      const noun = rest.pop() as TermOf<"column" | "measure">;
      const filters = rest.filter((filter) => filter !== undefined);
      // "How many tents did we sell" is not an amount of money.
      if (head.kind === "count" && noun.kind === "column" && noun.verb && catalog.isCurrency(noun.ref)) decline();
      if (head.kind === "count")
        return [createMeasure(noun.ref, catalog.isQuantity(noun.ref) ? "sum" : "count"), ...filters];
      if (head.kind === "aggregate" && noun.kind === "column" && catalog.isQuantity(noun.ref))
        return [applyAggregate(noun.ref, head, catalog), ...filters];
      return [head, ...(distinct ? [distinct] : []), noun, ...filters];
    },
  ),
  // "Total orders" and "average orders per day", where a column identifies the orders.
  defineRule("aggregate link? distinct? column", ([{ aggregate }, link, , { ref, plural }], { catalog }) => {
    // "How much do we pay installers" is no count.
    if (isLink(link, "verb", "trade")) return false;
    const count = createMeasure(ref, "count");
    return (
      plural && !catalog.isQuantity(ref) && (aggregate === "sum" ? [count] : [{ kind: "rollup", aggregate }, count])
    );
  }),
  // "How much did Ada spend?" names the column last, and "total expenses" names only a kind of row.
  defineRule("aggregate link? filter filter? column?", ([aggregate, link, first, second, column], { catalog }) => {
    const ref =
      column?.ref ??
      ((first.filter[0].test.type === "is" || (link && catalog.soleTable !== undefined)) &&
        catalog.findAmountColumn(first.filter[0].ref.table));
    return (
      ref && catalog.isQuantity(ref) && [applyAggregate(ref, aggregate, catalog), first, ...(second ? [second] : [])]
    );
  }),
  // In "total orders" and "the total of all orders", the word is not the column of that name.
  defineRule("column link? table", ([{ ref, plural }, link, table], { catalog, before }) => {
    const adds = !link || (table.plural && !plural && isKind(before, "ask", undefined));
    const isTotal = catalog.getColumn(ref).words === "total" && !ref.guessed && adds;
    return isTotal && [{ kind: "aggregate", aggregate: "sum" }, ...(link ? [link] : []), table];
  }),
  defineRule("aggregate link? table", ([{ aggregate, parameter }, link, { ref, plural }], { catalog, terms }) => {
    const isPerGroup = terms.some((term) => (term.kind === "each" || term.kind === "group") && term.isPer);
    const { words } = catalog.getTable(ref.table);
    const namesAmount = !ref.isRowNoun && moneyName.test(words);
    if (aggregate !== "sum" && plural && isPerGroup && !namesAmount)
      return [{ kind: "rollup", aggregate }, createMeasure(ref, "count")];
    const amount = catalog.findAmountColumn(ref.table);
    if (amount && (!plural || link || namesAmount)) return [createMeasure(amount, aggregate, parameter)];
    if (aggregate !== "sum" || !plural || link) return false;
    if (amount && /invoice|deal|bill|claim|gift|loan|grant|charge|transaction/.test(words))
      decline("count_or_sum", { ref });
    return [createMeasure(ref, "count")];
  }),
  defineRule("extreme link? measure", ([{ descending }, , { ref }]) => [{ kind: "peak", ref, descending }]),
  defineRule("extreme link|distinct? table", ([{ descending, counts }, word, table], { catalog }) => {
    // "The most energy" is not a number of rows.
    if (!counts || (catalog.soleTable && !table.plural) || (word?.kind === "link" && word.role !== "of")) return false;
    return [{ kind: "peak", ref: createMeasure(table.ref, "count").ref, descending }];
  }),
  defineRule("extreme link|distinct? column", ([{ descending, counts, isMagnitude }, , column], { catalog, terms }) => {
    // "The most refunds" is not the latest refund date, nor a number of different flags.
    const { isTime, isFlag, unit, defaultAggregate } = catalog.getColumn(column.ref);
    if (counts && (isFlag || (isTime && !column.plural))) return false;
    // The doctor with "the longest wait" is not the one with the highest total.
    const [noun] = terms.filter((term) => term.kind === "column" || term.kind === "table");
    const isCategory = noun !== column && noun?.kind === "column" && catalog.getColumn(noun.ref).repeats;
    if (isMagnitude && isCategory && unit?.type === "duration" && defaultAggregate === "sum")
      decline("average_or_single", { ref: column.ref });
    if (
      hasOrder(column.ref, catalog) &&
      !column.namesRows &&
      !(counts && column.plural && !catalog.isQuantity(column.ref))
    ) {
      return [{ kind: "peak", ref: column.ref, descending }];
    }
    return counts && column.plural && [{ kind: "peak", ref: createMeasure(column.ref, "count").ref, descending }];
  }),
  // "Ordered the least" counts the orders, and does not rank by their key.
  defineRule("column extreme", ([{ ref, verb }, { counts, descending }], { catalog }) => {
    const { isKey, join } = catalog.getColumn(ref);
    if (!counts || !isKey) return false;
    return verb && !join ? [{ kind: "peak", ref: catalog.getRowCount(ref.table), descending }] : decline();
  }),
  defineRule("column|measure extreme", ([{ ref }, { descending, isMagnitude, counts, later }], { catalog, after }) => {
    // Neither "the most expensive" month nor the client who "paid the most" is the latest.
    const isAboutSize = later === undefined && (isMagnitude || counts || isKind(after, "table", "column"));
    if (isAboutSize && !ref.aggregate && catalog.getColumn(ref).isTime) return false;
    return (ref.aggregate !== undefined || hasOrder(ref, catalog)) && [{ kind: "peak", ref, descending }];
  }),
  defineRule("and|link|ask|by sort", ([, sort]) => [sort]),
  defineRule("sort sort", ([first, second]) => [{ ...first, descending: first.descending ?? second.descending }]),
  defineRule("sort link|by count sort?", ([sort, , , { descending } = sort], { after }) => {
    return isKind(after, "ask", undefined) && [{ ...sort, descending, counts: true }];
  }),
  defineRule("sort ask? link|by? column|measure and? column?", ([{ descending }, ask, link, { ref }, and, next]) => {
    const isPair = and && next?.ref.table === ref.table && !ref.aggregate && !descending;
    return (
      (isPair || (!and && !next)) &&
      (!ask || link?.kind === "by") && [{ kind: "order", ref, descending, next: next?.ref }]
    );
  }),
  defineRule("each distinct? table|column", ([{ isPer }, , { ref }]) => [{ kind: "group", ref, isPer }]),
  // "Movies by directors in France" and "by the artist with …" only relate two things.
  defineRule("by table|column|measure", ([, noun], { terms, after }) => {
    const isRestricted = after?.kind === "filter" && after.filter[0].ref.table === noun.ref.table && !after.isCompared;
    const isRanking = terms.some(({ kind }) => kind === "top" || (kind === "measure" && !isRestricted));
    const relates = noun.kind === "table" && noun.plural && !isRanking;
    return relates ? [{ kind: "link", role: "in" }, noun] : [{ kind: "key", ref: noun.ref }];
  }),
  // "… and how many are in each?" refers to the outputs, and adds no group.
  defineRule("link? each", (_, { after }) => {
    return (after === undefined || after.kind === "ask" || (after.kind === "link" && after.role !== "of")) && [];
  }),
  defineRule("group|key and each? column|table", ([first, , , next], { after, catalog, terms }) => {
    // "Top 3 by revenue and quantity" has two rankings, and no group for each revenue.
    if (first.kind === "key" && catalog.isQuantity(first.ref) && terms.some(({ kind }) => kind === "top")) decline();
    const endsList =
      (first.kind === "key" && !first.ref.aggregate) || isKind(after, undefined, "ask", "link", "filter");
    return (
      endsList &&
      !isSameReference(first.ref, next.ref) && [
        { kind: "group", ref: first.ref },
        { ...first, ref: next.ref },
      ]
    );
  }),
  defineRule("number table|column", ([{ value, unit, mayBeYear }, noun], { before }) => {
    // "For 2026 orders" has no limit of 2,026 rows.
    const isAmount =
      before?.kind === "and" ||
      isLink(before, "with") ||
      ((value === 1 || mayBeYear) && isLink(before, "in")) ||
      (mayBeYear && value !== 2000);
    return !isAmount && !unit && [{ kind: "top", limit: value }, noun];
  }),
  // "Average age of female patients" ends with a noun for the rows.
  defineRule("measure link filter? filter? column", ([measure, link, first, second, noun], { catalog, after }) => {
    const isRowNoun =
      catalog.soleTable &&
      link.role !== "with" &&
      noun.plural &&
      !catalog.isQuantity(noun.ref) &&
      !isBucketed(noun.ref) &&
      !noun.verb;
    return (
      isRowNoun &&
      measure.ref.aggregate !== "count" &&
      !isKind(after, "column", "table") && [measure, link, ...[first, second].filter((filter) => filter !== undefined)]
    );
  }),
  // In "revenue from paid orders", the orders of a line-item table are not an output.
  defineRule("column link filter? filter? column", ([amount, link, first, second, noun], { catalog, before }) => {
    const isRowNoun = isLink(link, "of", "in") && noun.plural && catalog.getColumn(noun.ref).grain;
    const isAmount = catalog.isQuantity(amount.ref) && catalog.getDefaultAggregate(amount.ref) === "sum";
    return (
      isRowNoun &&
      isAmount &&
      !isKind(before, "and") && [amount, link, ...[first, second].filter((filter) => filter !== undefined)]
    );
  }),
  // "How many orders per day on average".
  defineRule("measure link? group aggregate", ([measure, , group, { aggregate }], { after }) => {
    return aggregate === "avg" && isKind(after, undefined, "ask") && [{ kind: "rollup", aggregate }, measure, group];
  }),
  defineRule("by|each group", ([, group]) => [group]),
  defineRule("peak top", ([peak, top]) => [top, peak]),
  defineRule("by filter|peak", ([, next]) => [{ kind: "link", role: "in" }, next]),
];
