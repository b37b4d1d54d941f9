import type { Reference, Test } from "../../request";
import type { Catalog } from "../../schema/catalog";
import type { CatalogColumn, CatalogTable } from "../../schema/catalog-table";
import { completionName, deadlineName, transactionName } from "../../schema/column-names";
import { listIntervals } from "../../schema/durations";
import type { Term } from "../../terms";

/** A phrase, and its meanings in a schema: one list of terms for each. */
export type BusinessTerm = [phrase: RegExp, resolve: (catalog: Catalog, phrase: string) => Term[][], cost?: number];

export const personName =
  /\b(consultant|adjuster|manager|teacher|instructor|trainer|nurse|analyst|engineer|developer|recruiter|cashier|server|seller|buyer|author|employee|customer|client|donor|agent|rep|owner|salesperson|operator|driver|doctor|member|user|guest|patient|student|assignee|assigned to|technician)( name)?$/;
export const statusName = /\b(status|stage|state|outcome)\b/;
const finalStatus = /clos|resolv|solved|complet|done|won|lost|cancel|reject|paid|deliver|fixed|finish|refund|void/i;

export function findColumns(catalog: Catalog, pattern: RegExp): CatalogColumn[] {
  return catalog.columns.filter(({ words, ref }) => pattern.test(words) && catalog.isQuantity(ref));
}

export function toColumn(ref: Reference): Term {
  return { kind: "column", ref };
}

export function toTable({ name }: CatalogTable): Term {
  return { kind: "table", ref: { table: name }, plural: true };
}

export function toFilter(ref: Reference, test: Test, negated?: boolean): Term {
  return { kind: "filter", filter: [{ ref, test, negated }] };
}

export function listDates(table: CatalogTable, pattern: RegExp): CatalogColumn[] {
  return table.columns.filter(({ kind, words }) => kind === "date" && pattern.test(words));
}

/** The tables whose rows are events that can be counted: orders, rentals, visits. */
export function listEventTables(catalog: Catalog): CatalogTable[] {
  if (catalog.soleTable) return [catalog.soleTable];
  const events = catalog.tables.filter((table) => table.label.length === 0 && catalog.listMainDates(table).length > 0);
  const transactions = events.filter(({ words }) => transactionName.test(words));
  return transactions.length > 0 ? transactions : events;
}

export function toEventCount(catalog: Catalog, table: CatalogTable): Term {
  return { kind: "measure", ref: catalog.getRowCount(table.name) };
}

export function listQuantities(catalog: Catalog): CatalogColumn[] {
  return findColumns(catalog, /^((line ?item|order|item) )?(quantity|units)( sold| ordered)?$/);
}

export function listAmounts(catalog: Catalog): Reference[] {
  const revenues = catalog.metrics.filter(({ words }) => words === "revenue").map(({ ref }) => ref);
  return revenues.length > 0 ? revenues : catalog.tables.flatMap(({ name }) => catalog.findAmountColumn(name) ?? []);
}

/** A filter on the completion date against the deadline of the same row. */
export function compareWithDeadline(catalog: Catalog, comparison: ">" | "<="): Term[][] {
  return catalog.tables.flatMap((table) => {
    const deadlines = listDates(table, deadlineName);
    const completions = listDates(table, completionName).filter((date) => !deadlines.includes(date));
    return deadlines
      .flatMap((deadline) =>
        completions.map(({ ref, words }) => ({
          words,
          terms: [toFilter(ref, { type: "column", comparison, other: deadline.ref })],
        })),
      )
      .filter(({ words }, _, all) => all.length === 1 || !/ship/.test(words))
      .map(({ terms }) => terms);
  });
}

/** "Delivery time" and "length of stay": the days from a row's main date to the date that completes it. */
export function listDurations(catalog: Catalog, phrase: string): Term[][] {
  const prefix = /^(?!lead|durat|cycle|turna|sales|length|proces|transit|stay)(\w{4})/.exec(phrase)?.[1];
  return catalog.tables.flatMap((table) => listIntervals(table, catalog, prefix)).map((ref) => [toColumn(ref)]);
}

/** A row is open if its status is not final or, in a table with no status, if it has no completion date. */
export function listOpenFilters(catalog: Catalog): Term[][] {
  const dateFilters = catalog.tables
    .filter(({ columns }) => !columns.some(({ words }) => statusName.test(words)))
    .flatMap((table) => listDates(table, completionName))
    .filter(({ words, nullShare }) => nullShare > 0 && !deadlineName.test(words))
    .map(({ ref }) => [toFilter(ref, { type: "missing" })]);
  const statusFilters = catalog.columns
    .filter(({ words, samples, distinct }) => statusName.test(words) && samples.length === distinct)
    .flatMap(({ ref, samples }) => {
      const values = samples.filter((value) => finalStatus.test(String(value)) && !/^(un|not|in)/i.test(String(value)));
      return values.length > 0 && values.length < samples.length ? [[toFilter(ref, { type: "is", values }, true)]] : [];
    });
  return [...statusFilters, ...dateFilters];
}

/** "Order value" where an order has several line items: the amount, to be added up for each order. */
export function listDocumentTotals(catalog: Catalog, phrase: string): Term[][] {
  const noun = phrase.replace("basket", "order").split(" ")[0];
  return catalog.tables.flatMap(({ name, words }): Term[][] => {
    const amount = catalog.findMainMeasure(name);
    const { table, column } = catalog.getRowCount(name);
    const hasLineItems = column !== undefined || (amount?.table !== name && [noun, `${noun}s`].includes(words));
    return amount && hasLineItems ? [[toColumn({ ...amount, totalPer: { table, column } })]] : [];
  });
}

export function listAverageValues(catalog: Catalog): Term[][] {
  return listEventTables(catalog).flatMap(({ name }): Term[][] => {
    const amount = catalog.findMainMeasure(name);
    if (!amount) return [];
    const count = catalog.getRowCount(name);
    // If a row is a line item, `count` counts a key column, and the average of rows is not that of orders.
    const isRowAmount = !amount.isMetric && amount.table === name && count.column === undefined;
    if (isRowAmount) return [[{ kind: "measure", ref: { ...amount, aggregate: "avg" } }]];
    const totalPer = { table: count.table, column: count.column };
    const operands: [Reference, Reference] = [{ ...amount, aggregate: "sum", totalPer }, count];
    return [
      [
        {
          kind: "measure",
          ref: {
            table: amount.table,
            column: "average order value",
            aggregate: "custom",
            formula: { operator: "/", operands },
          },
        },
      ],
    ];
  });
}

/** A standard ratio of two totals, if a table has one column for each. */
export function defineRatio(
  phrase: RegExp,
  label: string,
  operator: "/" | "percent",
  operandNames: [RegExp, RegExp],
): BusinessTerm {
  const resolve = (catalog: Catalog): Term[][] => {
    const [numerator, denominator] = operandNames.map((name) => findColumns(catalog, name)[0]?.ref);
    if (!numerator || numerator.table !== denominator?.table) return [];
    const operands: [Reference, Reference] = [
      { ...numerator, aggregate: "sum" },
      { ...denominator, aggregate: "sum" },
    ];
    return [
      [
        {
          kind: "measure",
          ref: { table: numerator.table, column: label, aggregate: "custom", formula: { operator, operands } },
        },
      ],
    ];
  };
  return [phrase, resolve, 0.1];
}

export const spendName = /\b(spend|spent|cost)( usd)?$/;
