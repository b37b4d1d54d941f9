import { decline } from "../decline";
import { isBucketed } from "../request";
import type { Catalog } from "../schema/catalog";
import { findColumnByUnit } from "../schema/convert-units";
import { productName } from "../schema/line-items";
import { createFilter, getTermReference, isKind, isLink, type Term, type TermOf } from "../terms";
import { bindTest, isNumeric } from "./bind-test";
import { defineRule, type RewriteRule } from "./rewrite";

/** Binds each test to a column, which makes it a filter. */
export const filterRules: RewriteRule[] = [
  defineRule("test measure", ([test, { ref }], { catalog }) => bindTest(ref, test, catalog)),
  // "More than 2 credits" compares a number; "more than 2 courses" or "cities" counts.
  defineRule("test distinct? test? table|column", ([test, , adjective, { kind, ref }], { catalog }) => {
    if (adjective && (!adjective.ref || adjective.ref.table !== ref.table || kind !== "table")) return false;
    if (test.test.type !== "compare" && test.test.type !== "between") return false;
    const column = kind === "column" ? catalog.getColumn(ref) : undefined;
    if (column?.isNumber && !column.isKey) return bindTest(ref, test, catalog);
    return (
      !ref.guessed &&
      !test.measureUnit && [
        createFilter({ ref: { ...ref, aggregate: "count" }, test: test.test }),
        ...(adjective ? [adjective] : []),
      ]
    );
  }),
  defineRule("column|measure link|by? not? link? test", ([noun, , not, , test], { catalog, before }) => {
    const { ref } = noun;
    // "Trips over 30" does not test their ids.
    if (
      noun.kind === "column" &&
      noun.namesRows &&
      isNumeric(test.test) &&
      !("comparison" in test.test && test.test.comparison === "=")
    )
      return false;
    // "By month in 2025" groups, and "how many are over 20" tests no count.
    const isOutput = isBucketed(ref) && isKind(before, "column", "measure", "count", "extreme", "top", "number");
    const groups = (isKind(before, "by", "each") || isOutput) && test.test.type === "period";
    const isAsked = ref.aggregate === "count" && isKind(before, "ask", undefined);
    const isCountedUnit = ref.aggregate === "count" && test.measureUnit;
    const filter = !groups && !isAsked && !isCountedUnit && bindTest(ref, test, catalog, not);
    // "Regions except East" asks for the regions.
    const isListed =
      noun.kind === "column" && noun.plural && not && test.ref && isKind(before, "ask", "top", undefined);
    return filter && (isListed ? [noun, { kind: "link", role: "with" }, ...filter] : filter);
  }),
  defineRule(
    "test link? column|measure",
    ([test, link, { ref }], { catalog }) => link?.role !== "with" && bindTest(ref, test, catalog),
  ),
  // "Patients over 65" tests their age.
  defineRule("column|measure test", ([noun, test], { catalog }) => {
    const isPerson =
      noun.ref.column !== undefined &&
      !catalog.isQuantity({ ...noun.ref, aggregate: undefined }) &&
      catalog.soleTable !== undefined;
    const age =
      isPerson &&
      !test.measureUnit &&
      test.test.type === "compare" &&
      test.test.value < 120 &&
      catalog.findColumnsByWords("age")[0];
    const filter = age && bindTest(age.ref, test, catalog);
    return filter && [noun, ...filter];
  }),
  // "Items below the reorder point" compares the stock with it.
  defineRule("table link? compare column", ([table, , { comparison }, { ref: other }], { catalog }) => {
    const stock = catalog
      .getTable(other.table)
      .columns.find(({ words }) => /\b(stock|on hand)$|^quantity$/.test(words) && !/safety|minimum/.test(words));
    const isThreshold = /reorder|safety|minimum/.test(catalog.getColumn(other).words);
    return (
      isThreshold && stock && [table, createFilter({ ref: stock.ref, test: { type: "column", comparison, other } })]
    );
  }),
  defineRule("table number", ([table, { value }], { catalog }) => {
    const [key, second] = catalog.getTable(table.ref.table).key;
    const isInRange = key?.isNumber && value >= Number(key.min) && value <= Number(key.max);
    return (
      isInRange &&
      !second &&
      !table.plural && [table, createFilter({ ref: key.ref, test: { type: "compare", comparison: "=", value } })]
    );
  }),
  defineRule("table link? not? test", ([table, , not, test], { catalog }) => {
    const { label } = catalog.getTable(table.ref.table);
    const ref = label.length === 1 && "text" in test.test ? label[0]?.ref : undefined;
    return ref && [table, createFilter({ ref, test: test.test, negated: not && true })];
  }),
  defineRule("test", ([{ ref, test, isCompared }]) => ref && [{ kind: "filter", filter: [{ ref, test }], isCompared }]),
  // In "trips over 5 miles" and "payments over $50", the unit selects the column.
  defineRule("filter|column|table|measure link? test", ([first, , test], { catalog, before }) => {
    const { table, column, aggregate = "count" } = getTermReference(first) ?? decline();
    const isRowNoun = aggregate === "count" && !(first.kind === "filter" && first.filter[0].test.type !== "is");
    const ref = isRowNoun && test.measureUnit && findColumnByUnit(table, test.measureUnit, catalog);
    if (!ref) return false;
    // "Orders with a product over 2 kg" tests each line, and shows no product.
    const isProduct = first.kind === "column" && productName.test(catalog.getColumn({ table, column }).words);
    if (isProduct && isKind(before, "link"))
      return test.measureUnit?.dimension !== "money" && bindTest({ ...ref, isPerLine: true }, test, catalog);
    const filter = bindTest(ref, test, catalog);
    return filter && [first, ...filter];
  }),
  // In "Visa charges over 200", the number can only be the amount.
  defineRule("filter|column|table|measure link? test", ([first, , test], { catalog }) => {
    const { table } = getTermReference(first) ?? decline();
    const isRowNoun =
      first.kind === "filter"
        ? first.filter[0].test.type === "is"
        : first.kind === "table" || (first.ref.column !== undefined && catalog.getColumn(first.ref).grain);
    const isBare = isNumeric(test.test) && !test.unit && !test.measureUnit;
    const amount = isRowNoun && catalog.soleTable && isBare && catalog.findAmountColumn(table);
    const filter = amount && bindTest(amount, test, catalog);
    return filter && [first, ...filter];
  }),
  // "Over 5 and under 10", "1995 or 1996": the second test takes the column of the first.
  defineRule("filter and|or link? not? test", ([first, word, , not, test], { catalog, terms }) => {
    const next = !test.ref && bindTest(first.filter[0].ref, test, catalog, not);
    const { test: own } = test;
    const isPoint = own.type === "period" ? own.from && own.until : "comparison" in own && own.comparison === "=";
    const isBoth = terms.some(({ kind }) => kind === "both");
    return next && [first, isPoint && !not && !isBoth ? { kind: "or" } : word, ...next];
  }),
  // "The manager of Ada" and "employees managed by Ada" are not Ada.
  defineRule("filter|table link filter", ([first, link, named], { catalog, before }) => {
    const [{ ref }] = named.filter;
    const relates = first.kind === "table" ? isLink(link, "verb", "in") : link.role === "of" && !isKind(before, "link");
    const isOwnName =
      getTermReference(first)?.table === ref.table && catalog.isLabel(ref) && !catalog.getColumn(ref).join;
    return relates && isOwnName && decline();
  }),
  // "The artist Queen" and "the Rock genre" only say where the value is.
  defineRule("table link|by? filter", ([table, link, named], { catalog }) => {
    return !isLink(link, "in") && namesRow(table, named, catalog) && [named];
  }),
  defineRule("filter table", ([named, table], { catalog }) => namesRow(table, named, catalog) && [named]),
  defineRule(
    "not filter table",
    ([not, filter, table], { before }) => !isKind(before, "link", "table", "column") && [table, not, filter],
  ),
  defineRule("filter table", ([adjective, table], { before, catalog }) => {
    const [{ ref, test }] = adjective.filter;
    // "Good movies" are not those with the title Good.
    if (test.type === "is" && ref.table === table.ref.table && catalog.isLabel(ref) && !catalog.getColumn(ref).repeats)
      decline();
    return before?.kind !== "table" && [table, adjective];
  }),
  // "How many comedies" and "the youngest engineer" refer to the rows that hold the value.
  defineRule("count|extreme column? filter", ([word, scale, kind], { catalog, terms }) => {
    const next = terms.slice(terms.indexOf(kind)).find((term) => term.kind !== "filter");
    if (isKind(next, "column", "measure") && !(next?.kind === "column" && next.verb)) return false;
    const [{ ref, test }] = kind.filter;
    const table: Term = { kind: "table", ref: { table: ref.table }, plural: word.kind === "count" };
    const isCategory =
      (test.type === "is" || test.type === "column") && catalog.getColumn(ref).repeats && !catalog.getColumn(ref).join;
    // "How many lamps were sold" adds up the quantities of that product.
    const isSold = next?.kind === "link" && next.role === "trade" && (catalog.soleTable || next.measure === "quantity");
    const isProduct = isCategory && /\b(product|item|sku)\b|^lineitem name$/.test(catalog.getColumn(ref).words);
    const quantity = catalog.columns.find(
      ({ words, ref: { table: owner } }) =>
        /\b(quantity|units)\b/.test(words) &&
        (isSold ? catalog.listParents(owner).has(ref.table) && !/stock/.test(words) : isProduct && owner === ref.table),
    );
    if (
      (isCategory || (isSold && test.type === "is" && !catalog.soleTable)) &&
      word.kind === "count" &&
      !scale &&
      quantity
    )
      return [{ kind: "measure", ref: { ...quantity.ref, aggregate: "sum" } }, kind];
    if (isCategory && word.kind === "count" && !scale)
      return [{ kind: "measure", ref: catalog.getRowCount(ref.table, ref) }, kind];
    // "The most refunds" counts the rows that have the value.
    if (isCategory && word.kind === "extreme" && word.counts && !scale && !quantity && isKind(next, "ask", undefined))
      return [{ kind: "peak", ref: catalog.getRowCount(ref.table, ref), descending: word.descending }, kind];
    // "The cheapest jacket" is a product of that category.
    if (
      scale?.ref.guessed &&
      word.kind === "extreme" &&
      scale.ref.table !== ref.table &&
      catalog.isLabel(ref) &&
      !isKind(next, "table")
    ) {
      const isChild = catalog.listJoins(ref.table).some(({ from }) => from.table === scale.ref.table);
      return isChild && [word, scale, { kind: "table", ref: { table: scale.ref.table } }, kind];
    }
    return isCategory && (word.kind === "count") === !scale && [word, ...(scale ? [scale] : []), table, kind];
  }),
];

function namesRow(table: TermOf<"table">, named: TermOf<"filter">, catalog: Catalog): boolean {
  const [{ ref, test, negated }] = named.filter;
  const isName = !negated && test.type === "is" && ref.table === table.ref.table && catalog.isLabel(ref);
  return isName && (!table.plural || test.values.length > 1) && !table.via;
}

/** Filters are negated and joined by "or". */
export const logicRules: RewriteRule[] = [
  defineRule("not link|by? table", ([, , { ref }]) => [createFilter({ ref, test: { type: "exists" }, negated: true })]),
  defineRule("not link? column", ([, link, { ref, verb }], { after, catalog }) => {
    // Users who have "not paid" have no payment, rather than one with no date.
    if (verb && catalog.getColumn(ref).isTime && catalog.getColumn(ref).nullShare === 0) decline();
    if (catalog.getColumn(ref).field?.valueType === "boolean" && !isKind(after, "filter", "table"))
      return [createFilter({ ref, test: { type: "is", values: [true] }, negated: true })];
    const isOwnDate = verb && catalog.getColumn(ref).isTime && !isKind(after, "filter", "link");
    const standsAlone =
      isOwnDate ||
      (link?.role !== "verb" && !["link", "filter", "table"].includes(after?.kind ?? "")) ||
      (catalog.soleTable !== undefined && !verb && isKind(after, "link"));
    const isFlag = /^(yes|no|y|n)$/i.test(String(catalog.getColumn(ref).samples[0]));
    return (
      standsAlone &&
      (!isFlag || catalog.getColumn(ref).isFlag) && [createFilter({ ref, test: catalog.createAbsenceTest(ref) })]
    );
  }),
  defineRule("not link|by? filter", ([, link, term], { after, terms, catalog }) => {
    const [condition] = term.filter;
    const never = link?.kind === "link" && link.role !== "in" && link.role !== "of";
    // In "products not sold in 2024", the date is not one of the products'.
    if (isLink(link, "trade") && terms.find((other) => other.kind === "table")?.ref.table === condition.ref.table)
      if (!catalog.soleTable) decline();
    const isClear = after?.kind !== "or" && !(condition.ref.aggregate && never);
    return isClear && [createFilter({ ...condition, negated: !condition.negated, never })];
  }),
  defineRule("filter and? or table? link|by? filter", ([{ filter: first }, , , table, , { filter: second }]) => {
    const isAlike = !table || [first, second].every(([{ ref }]) => ref.table === table.ref.table);
    return isAlike && [{ kind: "filter", filter: [...first, ...second] }];
  }),
];
