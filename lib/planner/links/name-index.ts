import type { Catalog } from "../schema/catalog";
import type { CatalogColumn, CatalogTable } from "../schema/catalog-table";
import { toPlainWords } from "../schema/column-names";
import { listColumnAliases } from "../schema/notes";
import type { Term } from "../terms";
import { type MatchedName, type NamePart, splitName } from "./name-match";

/** Words that stand for some terms. */
export interface Name extends MatchedName {
  cost: number;
  terms: Term[];
  spelling: string;
}

/** Nouns for the rows of a sheet that has a column with such a name. */
const impliedRowNouns: [column: RegExp, nouns: string[]][] = [
  [/\b(salary|hire|employee|job title)\b/, ["employee", "person", "hire"]],
  [/\b(amount|debit|withdrawal|quantity|total cost)\b/, ["transaction"]],
  [/\b(check ?in|nights)\b/, ["stay", "booking"]],
  [/\b(gender|sex|age|birth|first name|full name)\b/, ["person"]],
  [/\b(sku|stock|on hand)\b/, ["item", "product"]],
  [/\b(respondent|survey|nps)\b/, ["response"]],
];

/** Whether a sheet is named after this quantity, as energy_usage is after usage_kwh. */
function isTableMeasure({ words, ref }: CatalogColumn, table: CatalogTable, catalog: Catalog): boolean {
  const noun = /^\w+ (\w+[^s])$/.exec(table.words)?.[1];
  return catalog.isQuantity(ref) && noun !== undefined && /^(\w+)( \w{1,3})?$/.exec(words)?.[1] === noun;
}

function listTableNames(table: CatalogTable, catalog: Catalog): Name[] {
  const terms: Term[] = [{ kind: "table", ref: { table: table.name } }];
  const baseCost = table.kind === "table" ? 0 : 0.5;
  const words = table.words.replace(/( (data|info|information|list|master|profiles?|export|report|logs?|\d+))+$/, "");
  const createName = (text: string, cost: number, isWhole = true): Name => ({
    terms,
    spelling: table.words,
    parts: splitName(text),
    cost,
    isWhole,
  });
  const hasGrain = table.columns.some(({ grain }) => grain);
  const isSole = catalog.soleTable === table;
  const isMeasureName = isSole && table.columns.some((column) => isTableMeasure(column, table, catalog));
  const impliedNouns = impliedRowNouns.flatMap(([pattern, nouns]) =>
    isSole && table.columns.some((column) => pattern.test(column.words)) ? nouns : [],
  );
  return [
    // In a line-item export called "orders", that word means the orders and not the rows.
    ...(hasGrain
      ? [createName("line item", 0), createName("line", 0.2), createName(table.words, 1)]
      : isMeasureName
        ? [createName(table.words, 1)]
        : [createName(table.words, baseCost, false), createName(words, baseCost + 0.1)]),
    ...(isSole && !hasGrain && !isMeasureName && words.includes(" ")
      ? [createName(words.split(" ").at(-1) ?? "", 0.2)]
      : []),
    ...(table.entity.synonyms ?? []).map((synonym) => createName(toPlainWords(synonym), 0)),
    ...(table.entity.label ? [createName(toPlainWords(table.name), hasGrain ? 1 : 0.1)] : []),
    ...impliedNouns.map((noun) => createName(noun, 0.7)),
    createName(`${table.words} table`, baseCost),
    createName(`${words} member`, 0.5),
    ...(table.label.length === 2 ? [createName("person", 0.4)] : []),
    ...["row", "record", "entry"].flatMap((noun) => [
      createName(`${table.words} ${noun}`, 0.5),
      createName(`${noun} in ${table.words}`, baseCost),
      ...(isSole ? [createName(noun, 0)] : []),
    ]),
  ];
}

function hasOwnLabel(table: string, catalog: Catalog): boolean {
  return catalog.tables.some(({ name, label, key }) => name === table && label.some((column) => !key.includes(column)));
}

/** Whether `metric` is only the sum of the stored column that has its name. */
function isSumOfNamesake({ words, rowExpression }: CatalogColumn, table: CatalogTable): boolean {
  return (
    rowExpression?.type === "field" &&
    table.columns.some((column) => column.words === words && column.name === rowExpression.name)
  );
}

function listColumnNames(table: CatalogTable, column: CatalogColumn, catalog: Catalog): Name[] {
  const { words, ref, join } = column;
  const terms: Term[] = [{ kind: "column", ref }];
  const shared = {
    owner: splitName(table.words),
    terms,
    spelling: catalog.getUniqueName(column),
    isQuantity: catalog.isQuantity(ref),
  };
  const createName = (text: string, cost: number, isWhole = true): Name => ({
    ...shared,
    parts: splitName(text),
    cost,
    isWhole,
  });
  const aliases = [...column.synonyms.map(toPlainWords), ...listColumnAliases(catalog.notes, column)].map((alias) =>
    createName(alias, -0.05),
  );
  if (ref.isMetric) {
    const synonyms = column.synonyms
      .map(toPlainWords)
      .filter((synonym) => !table.columns.some((other) => other.words === synonym));
    return [
      ...(isSumOfNamesake(column, table) ? [] : [{ ...createName(words, -0.05), spelling: words }]),
      ...synonyms.map((synonym) => createName(synonym, synonym.includes(" ") ? -0.3 : 0.1)),
    ];
  }
  // A user's metric takes the name of a column, which would otherwise answer without the metric's formula.
  if (table.metrics.some((metric) => metric.isDefined && metric.words === words && !isSumOfNamesake(metric, table)))
    return aliases;
  const role = words.replace(/ ?id$/, "");
  const isId = role !== words && role !== "";
  // "Customer" alone means the customer, not a number that refers to one.
  const isOpaqueKey = join !== undefined && (column.isNumber || hasOwnLabel(join.to.table, catalog));
  const names = [
    createName(isOpaqueKey && !/(id|code|number)$/.test(words) ? `${role} id` : words, 0, isOpaqueKey),
    ...aliases.map((alias) => ({ ...alias, cost: -0.3 })),
  ];
  if (column.field?.label) names.push(createName(toPlainWords(column.name), 0.1));
  if (column.grain) names.push({ ...createName(column.grain.words, -0.05), spelling: column.grain.words });
  if (table.key.length === 1 && table.key[0] === column && words.endsWith("id")) names.push(createName("id", 0.1));
  if (table.label.length === 1 && table.label[0] === column) names.push(createName("name", 0.2));
  const hasNumberColumn = catalog.findColumnsByWords(`${role} number`).length > 0;
  if ((isId || /(phone|fax)$/.test(role)) && !hasNumberColumn)
    names.push(createName(`${role} number`, isId ? 0.6 : 0.3));
  if (catalog.soleTable && !column.grain) {
    // In a single sheet, "Order ID" or "Patient Name" says what the rows are, or what several of them belong to.
    const noun = words.replace(/ (id|number|name|reference|ref|code)$/, "");
    const isUnique = !column.repeats && (column.isKey || catalog.isLabel(ref));
    const isNamedElsewhere =
      !isUnique && table.columns.some((other) => other !== column && [noun, `${noun} name`].includes(other.words));
    // "Donors" are the donor names and not the donor types, unless a key may identify them better.
    const isOnlyIdentifier =
      words === `${noun} name` && !table.columns.some((other) => other.isKey && other.words.startsWith(`${noun} `));
    if ((noun !== words || (isUnique && column.isKey)) && !isNamedElsewhere)
      names.push({
        ...createName(noun, isUnique && noun === words ? -0.1 : isUnique || isOnlyIdentifier ? 0.15 : 0.3),
        terms: isUnique ? [{ kind: "table", ref: { table: table.name } }] : terms,
      });
    if (
      /\bemail$/.test(words) &&
      !table.columns.some((other) => /^(customer|client|user)( name| id)?$/.test(other.words)) &&
      table.label.length === 0
    )
      names.push(createName("customer", 0.6), createName("customer email", 0.3));
    // "Property Type" says that the rows are properties.
    const typedNoun = /^(\w+) (type|category|status|age|size|value)\b/.exec(words)?.[1];
    if (
      typedNoun &&
      table.words !== `${typedNoun} sales` &&
      !table.columns.some((other) => other.grain || new RegExp(`^${typedNoun}( id| name| number)?$`).test(other.words))
    )
      names.push({ ...createName(typedNoun, 0.15), terms: [{ kind: "table", ref: { table: table.name } }] });
    if (isTableMeasure(column, table, catalog)) names.push(createName(table.words, 0, false));
    // The quantity in "ticket sales" is a number of tickets.
    const soldNoun = /^(\w+) sales$/.exec(table.words)?.[1];
    if (soldNoun && /^(quantity|units)$/.test(words) && catalog.findColumnsByWords(soldNoun).length === 0)
      names.push(createName(soldNoun, 0.15), createName(`${soldNoun} sold`, 0));
    if (/^line ?item name$/.test(words)) names.push(createName("product", 0.4));
  }
  // "Enrollment size" and "approval status" say no more than their first word.
  const classifiers = column.isNumber
    ? ["score", "size", "amount", "value", "level"]
    : (column.distinct ?? 0) <= 25
      ? ["type", "status", "level", "category"]
      : [];
  if (!column.isKey && !column.isTime) names.push(...classifiers.map((noun) => createName(`${words} ${noun}`, 0.6)));
  if (column.kind === "date" && !/date/.test(words))
    names.push(createName(`${words.replace(/ (at|on|time)$/, "")} date`, 0.2));
  // "First response time" for a column of minutes.
  const timed = /^(.+) (minimum|minutes?|hours?|seconds?|days)$/.exec(words)?.[1];
  if (timed && column.isNumber) names.push(createName(`${timed} time`, 0.2));
  // A purchase price is a cost, so "cost" alone does not select another column, such as the repair cost.
  if (/^(purchase|buy|acquisition) price$/.test(words))
    names.push(createName(words.replace("price", "cost"), 0, false));
  if (role.endsWith("email")) names.push(createName(`${role} address`, 0));
  if (column.kind === "text" && !join && !role.endsWith("name")) names.push(createName(`${words} name`, 0.7));
  if (join?.to.table === table.name) names.push(createName(role, 0.3));
  else if (join && isOpaqueKey) {
    // A foreign key names a role for the table that it refers to: "support rep" for an employee.
    names.push({
      ...createName(role, 0.3),
      terms: [{ kind: "table", ref: { table: join.to.table }, via: ref }],
      spelling: role,
    });
  }
  return names;
}

function listPersonNames(table: CatalogTable): Name[] {
  if (table.label.length < 2) return [];
  const terms = table.label
    .flatMap((column): Term[] => [{ kind: "and" }, { kind: "column", ref: column.ref }])
    .slice(1);
  const shared = {
    owner: splitName(table.words),
    terms,
    spelling: `${table.words} full name`,
    isWhole: true,
    cost: 0.1,
  };
  return ["name", "full name", "first and last name", "first name and last name"].map((words) => ({
    ...shared,
    parts: splitName(words),
  }));
}

function buildNameIndex(catalog: Catalog): [NamePart, Name[]][] {
  const index = new Map<NamePart, Name[]>();
  for (const table of catalog.tables) {
    const isList = catalog.isList(table.name);
    // A list column is linked through the entity of its elements.
    const listColumns = catalog
      .listJoins(table.name)
      .flatMap(({ from, to }) =>
        isList ? [] : catalog.isList(from.table) ? to.columns : catalog.isList(to.table) ? from.columns : [],
      );
    // An imported array of objects is both a JSON column and a child table, "orders_items", which the word means.
    const isNested = ({ name }: CatalogColumn): boolean => catalog.hasTable(`${table.name}_${name}`);
    const nestedNames = table.columns
      .filter((column) => /^\s*\[/.test(String(column.samples[0])) && isNested(column))
      .map(({ name, words }): Name => {
        const child = catalog.getTable(`${table.name}_${name}`);
        const terms: Term[] = [{ kind: "table", ref: { table: child.name } }];
        return { terms, parts: splitName(words), spelling: child.words, cost: -0.1, isWhole: true };
      });
    const columns = [...table.columns.filter(({ name }) => !listColumns.includes(name)), ...table.metrics];
    const tableNames = isList ? [] : [...listTableNames(table, catalog), ...listPersonNames(table), ...nestedNames];
    for (const name of [...tableNames, ...columns.flatMap((column) => listColumnNames(table, column, catalog))]) {
      for (const part of name.parts) index.getOrInsert(part, []).push(name);
    }
  }
  return [...index];
}

const indexes = new WeakMap<Catalog, [NamePart, Name[]][]>();

/** Every name of a table, column or metric, under each of its words. */
export function getNameIndex(catalog: Catalog): [NamePart, Name[]][] {
  return indexes.getOrInsertComputed(catalog, buildNameIndex);
}
