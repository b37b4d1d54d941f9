import { decline } from "../decline";
import { isBucketed, isSameColumn, type Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import { additiveName, transactionName } from "../schema/column-names";
import { createFilter, getTermReference, isKind, isLink, linkRoles, type Term } from "../terms";
import { createMeasure, hasOrder } from "./create-measure";
import { defineRule, type RewriteRule } from "./rewrite";

const holdsCount = /[^su]s\b|\b(number|count|quantity|people|population)\b/;

/** The quantity of a sale, if `noun` is the thing that is sold: a product, or a table of things with a price. */
function findSoldQuantity(noun: Reference, catalog: Catalog): Reference | undefined {
  const { words, columns, label } = catalog.getTable(noun.table);
  const isProduct = noun.column
    ? /^(product|(line ?)?item)( name)?$/.test(catalog.getColumn(noun).words)
    : label.length > 0 && !transactionName.test(words) && columns.some((column) => /\bprice$/.test(column.words));
  const [quantity, other] = catalog.columns.filter(
    ({ words, ref }) =>
      /^(line ?item )?(quantity|units)( sold)?$/.test(words) && catalog.listParents(ref.table).has(noun.table),
  );
  return isProduct && !other && (noun.column || quantity?.ref.table !== noun.table) ? quantity?.ref : undefined;
}

/** Merges adjacent function words and repeated columns, and rewrites idioms as the terms that later rules expect. */
export const normalizationRules: RewriteRule[] = [
  // "Which server earned the most" asks for the row that has the value, and not for the amount.
  defineRule("link test link", ([which, value, verb], { before }) => {
    const table = !before && which.role === "with" && verb.role !== "in" && verb.role !== "of" && value.ref?.table;
    return table ? [which, value, { kind: "table", ref: { table } }, verb] : false;
  }),
  defineRule("link", (_, { before }) => before === undefined && [{ kind: "ask" }]),
  defineRule("link link", ([first, second]) => [
    linkRoles.indexOf(first.role) > linkRoles.indexOf(second.role) ? first : second,
  ]),
  defineRule("and and|ask", ([, second]) => [second]),
  // "How many books were sold" adds up the quantity.
  defineRule("table|column link", ([noun, link], { catalog, terms, after }) => {
    if (link.measure !== "quantity" || !noun.plural || isKind(after, "compare", "extreme", "number")) return false;
    const head = terms.slice(0, terms.indexOf(noun)).findLast((term) => term.kind !== "test");
    const isMeasured =
      isKind(head, "count", "aggregate", "extreme") ||
      (isLink(head, "of") && terms.some(({ kind }) => kind === "count"));
    const quantity = (isMeasured || isKind(after, "by", "each")) && findSoldQuantity(noun.ref, catalog);
    if (!quantity) return false;
    const column: Term = { kind: "column", ref: quantity, plural: true };
    return isKind(after, "by", "each") ? [column] : [column, { kind: "link", role: "in" }];
  }),
  // "Which state gave the most" ranks by an amount, and "which book was borrowed the most" by a count.
  defineRule("link extreme", ([{ measure }, { counts, descending }], { catalog, terms, after }) => {
    if (!counts || !(isKind(after, "ask", "each", "period", undefined) || isLink(after, "in"))) return false;
    const { table } = terms.map(getTermReference).find(Boolean) ?? decline();
    if (measure === "count") return [{ kind: "common", descending }];
    const ref = measure === "amount" && catalog.findMainMeasure(table);
    return (
      ref && [
        { kind: "link", role: "with" },
        { kind: "extreme", descending },
        { kind: "column", ref },
      ]
    );
  }),
  // "Miles flown by pilot" groups, and "movies made by Nolan" only relates two things.
  defineRule("link by", ([link, by], { catalog, terms, before, after }) => {
    const isNoun = (after?.kind === "column" || after?.kind === "table") && !after.plural;
    const next = terms.slice(terms.indexOf(by) + 1).find((term) => !isKind(term, "column", "table"));
    const isMeasured = before?.kind === "column" && catalog.isQuantity(before.ref);
    const isGrouping = isMeasured && isNoun && (isKind(next, "ask", "period", undefined) || isLink(next, "in"));
    return isLink(link, "verb", "trade") && !isGrouping ? [link] : [by];
  }),
  // "Flights that were delayed" have a delay above 0.
  defineRule("table link? column", ([table, , { ref, verb }], { catalog, after }) => {
    const isState = verb && catalog.isQuantity(ref) && catalog.getColumn(ref).zeroShare > 0;
    const isComplete = isKind(after, "ask", "each", "period", undefined) || isLink(after, "in");
    return (
      isState &&
      isComplete && [
        table,
        { kind: "link", role: "with" },
        createFilter({ ref, test: { type: "compare", comparison: ">", value: 0 } }),
      ]
    );
  }),
  // "Unrated events" have no rating.
  defineRule("not column table", ([not, column, table], { catalog }) => {
    const isAdjective = column.verb && column.ref.table === table.ref.table && catalog.isQuantity(column.ref);
    return isAdjective && [table, { kind: "link", role: "with" }, not, column];
  }),
  // In "by close month", the word before the time bucket selects its date column, and is not a status.
  defineRule("by|each test column", ([, , { ref }]) => ref.guessed && ref.unit !== undefined && decline()),
  defineRule("link|by each", ([link, each]) => (link.kind === "by" || link.role !== "trade" ? [each] : false)),
  defineRule("aggregate link? count", ([{ aggregate }, , count], { after }) => {
    return aggregate === "sum" && after?.kind !== "column" && [{ ...count, total: true }];
  }),
  // In "paid in 2024 but not in 2025", both periods test the same column.
  defineRule("column? link? period and|or? not? link? period", ([column, , first, , , , second], { catalog }) => {
    const ref = first.ref ?? (column && catalog.getColumn(column.ref).isTime ? column.ref : undefined);
    return ref && second.ref && !isSameColumn(ref, second.ref) && decline();
  }),
  // "The most visited class" counts the visits, and does not rank by their date.
  defineRule("extreme column column|table", ([{ counts, descending }, { ref, verb }, noun], { catalog }) => {
    if (!counts || !verb || !catalog.getColumn(ref).isTime) return false;
    if (noun.ref.table === ref.table && (noun.kind === "table" || catalog.getColumn(ref).mayBeNull)) decline();
    return [{ kind: "peak", ref: catalog.getRowCount(ref.table), descending }, noun];
  }),
  // "The most rented model" counts the rows of a sheet that has no quantity to add up.
  defineRule("extreme link column", ([{ counts, descending }, link, noun], { catalog }) => {
    const isCounted =
      counts &&
      link.role === "trade" &&
      catalog.soleTable &&
      !catalog.columns.some(({ words }) => /\b(quantity|units)\b/.test(words));
    return isCounted && !hasOrder(noun.ref, catalog) && [{ kind: "common", descending }, noun];
  }),
  // "How many were opened" counts rows. Only a plural, such as "dates", counts distinct dates.
  defineRule("count link? column", ([count, , date], { catalog, after }) => {
    const { isTime, words } = catalog.getColumn(date.ref);
    if (!isTime || isBucketed(date.ref) || isKind(after, "table", "column")) return false;
    if (!date.verb) return (!date.plural || /ed (on|at)$/.test(words)) && decline();
    return catalog.soleTable && [count, { kind: "table", ref: { table: date.ref.table }, plural: true }, date];
  }),
  // "Employee salary" is the salary, and "region name" the region.
  defineRule("table column", ([table, column], { catalog, before }) => {
    const isModified = isKind(before, "aggregate", "extreme", "by", "each", "common") || catalog.isQuantity(column.ref);
    return (
      (catalog.soleTable !== undefined || column.ref.formula !== undefined) &&
      isModified &&
      !table.plural &&
      !column.verb && [column]
    );
  }),
  // "Best month" and "biggest customers" rank by the main measure.
  defineRule(
    "extreme column|table",
    ([{ later, counts, isMagnitude, descending }, noun], { catalog, before, terms }) => {
      const isRankable =
        noun.ref.column === undefined ||
        isBucketed(noun.ref) ||
        (!hasOrder(noun.ref, catalog) && catalog.getColumn(noun.ref).repeats);
      if (
        later !== undefined ||
        counts ||
        isMagnitude ||
        !isRankable ||
        terms.some(({ kind }) => kind === "top" && before?.kind !== "top")
      )
        return false;
      // "The largest order by date" is not the latest one.
      const key = terms.find((_, index) => isKind(terms[index - 1], "by"));
      if (key?.kind === "column" && !isBucketed(key.ref) && catalog.getColumn(key.ref).isTime) decline();
      if (!catalog.findMainMeasure(noun.ref.table) && !terms.some(({ kind }) => kind === "by")) return false;
      return [{ kind: "top", descending, limit: noun.plural || isKind(before, "number", "top") ? undefined : 1 }, noun];
    },
  ),
  // "Best month for revenue" ranks the months by revenue.
  defineRule("top column|table link column", ([top, noun, link, measure], { catalog, terms }) => {
    const isRanking =
      link.role === "in" &&
      catalog.isQuantity(measure.ref) &&
      !terms.some(({ kind }) => kind === "by" || kind === "compare");
    return isRanking && [top, noun, { kind: "by" }, measure];
  }),
  defineRule(
    "by|each table table",
    ([word, owner, noun], { catalog }) => !owner.plural && catalog.soleTable === undefined && [word, noun],
  ),
  // "For each instructor name" groups by the label, also where the table is named by a synonym.
  defineRule("each table column", ([each, owner, column], { catalog, after, terms }) => {
    const { ref } = column;
    const isOwnLabel = !owner.plural && !owner.via && ref.table === owner.ref.table && catalog.isLabel(ref);
    const isMeasured = terms.some((term) => isKind(term, "count", "aggregate"));
    return isOwnLabel && isMeasured && isKind(after, "ask", undefined) && [each, column];
  }),
  defineRule("top top", ([first, second]) => [{ ...second, limit: first.limit ?? second.limit, offset: first.offset }]),
  // "The hottest day" and "the biggest month" are not the latest one.
  defineRule("extreme column", ([{ later, counts, isMagnitude }, { ref, verb }], { catalog }) => {
    const isPeriod = isBucketed(ref) || ((isMagnitude || verb) && catalog.getColumn(ref).isTime);
    return later === undefined && !counts && isPeriod && decline();
  }),
  // "The latest price" is not the highest, and "the oldest date" is the lowest.
  defineRule("extreme|sort link? column", ([term, , column], { catalog }) => {
    if (term.later === undefined) return false;
    const { isTime, words } = catalog.getColumn(column.ref);
    if (!isTime && !/\bage$/.test(words)) decline();
    return [{ kind: term.kind, descending: isTime ? term.later : !term.later }, column];
  }),
  // "How often do customers order" does not count the customers.
  defineRule("count column", ([count, { plural }]) => count.isOfEvents && plural && decline()),
  defineRule("count count", ([first]) => [first]),
  defineRule("count link", ([count, link]) => link.role === "of" && [count]),
  defineRule("count distinct? column", ([count, distinct, column], { catalog, before, after }) => {
    // "The number of employees" is a column's value if the column holds a number.
    if (distinct || !catalog.isQuantity(column.ref)) return false;
    // "How many did we bill" is not an amount of money.
    if (count.question && column.verb && catalog.isCurrency(column.ref)) decline();
    if (
      !holdsCount.test(catalog.getColumn(column.ref).words) &&
      !(catalog.soleTable && (column.plural || count.question))
    )
      return false;
    // "How many floors" counts the values of a column called "floor".
    const { words, kind, repeats } = catalog.getColumn(column.ref);
    if (
      column.plural &&
      kind === "integer" &&
      repeats &&
      !words.includes(" ") &&
      !holdsCount.test(words) &&
      !additiveName.test(words)
    )
      return [createMeasure(column.ref, "count")];
    // "How many scores are over 90" counts rows.
    if (count.question && isKind(after, "compare", "between"))
      return [count, { kind: "table", ref: { table: column.ref.table }, plural: true }, column];
    const isAsked = count.question || (isKind(before, "ask", undefined) && isKind(after, "by"));
    const adds =
      (count.total || (isAsked && before?.kind !== "aggregate")) &&
      !column.ref.formula &&
      catalog.getDefaultAggregate(column.ref) !== "custom";
    return [adds ? createMeasure(column.ref, "sum") : column];
  }),
  defineRule("column link? column", ([first, link, second], { catalog }) => {
    if (
      isSameColumn(first.ref, second.ref) &&
      (first.ref.guessed || second.ref.guessed) &&
      !(isBucketed(first.ref) && isBucketed(second.ref))
    )
      return [{ kind: "column", ref: { ...second.ref, ...first.ref, guessed: false } }];
    // In "amount raised", the verb names the same column again.
    if (!link && second.verb && isSameColumn(first.ref, second.ref) && catalog.isQuantity(first.ref)) return [first];
    // "Month of hire date" and "close quarter".
    const [bucket, date] = link?.role === "of" ? [first, second] : [second, first];
    const { unit, part } = bucket.ref;
    const isDate =
      (unit ?? part) &&
      (!link || link.role === "of") &&
      !isBucketed(date.ref) &&
      catalog.getColumn(date.ref).kind === "date";
    return isDate && [{ kind: "column", ref: { ...date.ref, unit, part } }];
  }),
  // "Top 10%" and "first 3 months" are not a number of rows.
  defineRule("top number", ([top, { value, unit }]) => !unit && [{ ...top, limit: value }]),
  defineRule("number top|extreme|common|random", ([{ value, unit }, next], { before }) => {
    if (unit) return false;
    // In "room 111 most recently", the number belongs to the noun.
    if ((before?.kind === "table" || before?.kind === "column") && !before.plural) return false;
    return next.kind === "top" ? [{ ...next, limit: value }] : [{ kind: "top", limit: value }, next];
  }),
];
