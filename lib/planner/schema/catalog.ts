import { LRUCache } from "lru-cache";
import pluralize from "pluralize";
import type { DatabaseSchema, Join, TableProfile } from "@/core/contract/schema";
import type { JoinGraph } from "@/core/semantic/join-graph";
import { getModelIndex } from "@/core/semantic/model-index";
import type { Entity, SemanticModel } from "@/core/semantic/semantic-model";
import { stemWord } from "@/core/text/words";
import type { Note } from "@/lib/knowledge/records";
import { decline } from "../decline";
import { type Aggregate, type Condition, type Formula, isBucketed, type Reference, type Test } from "../request";
import {
  type CatalogColumn,
  type CatalogTable,
  createCatalogTable,
  createComputedColumn,
  createMetricColumn,
} from "./catalog-table";
import { moneyName, toPlainWords } from "./column-names";
import { selectTables } from "./select-tables";

/** The tables' profiles, the stored values that match the question, and what the data means. */
export interface PlannerSchema extends DatabaseSchema {
  model: SemanticModel;
}

/** The app passes the same `tables` until the database changes, so a schema is indexed once. */
const catalogs = new WeakMap<TableProfile[], WeakMap<SemanticModel, LRUCache<string, Catalog>>>();

function toStemText(words: string): string {
  return ` ${words.split(" ").map(stemWord).join(" ")} `;
}

/** The part of a semantic model that a question can refer to, with the statistics of each column. */
export class Catalog {
  readonly tables: CatalogTable[];
  readonly columns: CatalogColumn[];
  readonly metrics: CatalogColumn[];
  readonly joins: Join[];
  readonly joinGraph: JoinGraph;
  /** The only stored table, if there is just one. */
  readonly soleTable?: CatalogTable;
  readonly #tablesByName: Map<string, CatalogTable>;
  readonly #joinsByTable = new Map<string, Join[]>();
  readonly #columnsByWords: Map<string, CatalogColumn[]>;
  readonly #columnsByName: Map<string, CatalogColumn[]>;

  /** A view or virtual table repeats the tables' data, so it is included only if `text` names it, or there are no tables. */
  static of(schema: PlannerSchema, notes: Note[] = [], text = "", requiredNames: string[] = []): Catalog {
    const { tables, model } = schema;
    const hasTables = tables.some(({ kind, error }) => kind === "table" && !error);
    // "The number of products by category" does not count the rows of a view called that.
    const textStems = toStemText(toPlainWords(text).replace(/\b(number|many|count)\b(.*) by /, "$2 per "));
    const isEligible = ({ kind, name, error }: TableProfile): boolean =>
      !error && (kind === "table" || !hasTables || textStems.includes(toStemText(toPlainWords(name))));
    const selectedTables = selectTables(schema, text, requiredNames, isEligible);
    const key = JSON.stringify([notes, selectedTables.map(({ name }) => name).sort()]);
    const cache = catalogs
      .getOrInsertComputed(tables, () => new WeakMap())
      .getOrInsertComputed(model, () => new LRUCache({ max: 4 }));
    const catalog = cache.get(key) ?? new Catalog(selectedTables, model, notes);
    cache.set(key, catalog);
    return catalog;
  }

  private constructor(
    profiles: TableProfile[],
    readonly model: SemanticModel,
    readonly notes: Note[],
  ) {
    const index = getModelIndex(model);
    const getSourceType = (entity: string): string => index.getEntity(entity).source.type;
    const joins = model.joins.filter(
      ({ from, to }) => ![from, to].some(({ table }) => getSourceType(table) === "grouped"),
    );
    this.joinGraph = index.graph;
    this.tables = profiles
      .filter(({ name }) => index.hasEntity(name))
      .flatMap((profile) => {
        const neighbors = index.graph.listSteps(profile.name).map(({ to }) => index.getEntity(to));
        const listNeighbors = (type: string): Entity[] => neighbors.filter(({ source }) => source.type === type);
        const grains = listNeighbors("grouped");
        const lists = listNeighbors("elements");
        const tableJoins = joins.filter(
          ({ from, to }) => !lists.some(({ name }) => name === from.table || name === to.table),
        );
        return [
          createCatalogTable(index.getEntity(profile.name), profile, tableJoins, grains),
          ...lists.map((entity) => createCatalogTable(entity, profile, [], [])),
        ];
      });
    this.#tablesByName = new Map(this.tables.map((table) => [table.name, table]));
    this.columns = this.tables.flatMap((table) => table.columns);
    this.#columnsByName = Map.groupBy(this.columns, ({ name }) => name);
    const [firstTable, secondTable] = this.tables.filter(({ name }) => !this.isList(name));
    this.soleTable = secondTable ? undefined : firstTable;

    for (const metric of model.metrics) {
      const entities = index.listMeasuredTables(metric.expression);
      if (!entities.every((name) => this.hasTable(name))) continue;
      const table = this.#tablesByName.get(index.findFinestEntity(entities) ?? "") ?? this.soleTable;
      table?.metrics.push(createMetricColumn(metric, table.name, model.metrics));
    }
    this.metrics = this.tables.flatMap((table) => table.metrics);
    this.#columnsByWords = Map.groupBy(this.columns, ({ words }) => words);
    this.joins = joins.filter(
      ({ from, to }) => from.table !== to.table && this.hasTable(from.table) && this.hasTable(to.table),
    );
    for (const join of this.joins) {
      for (const { table } of [join.from, join.to]) this.#joinsByTable.getOrInsert(table, []).push(join);
    }
  }

  /** The joins from a table and to it. */
  listJoins(table: string): Join[] {
    return this.#joinsByTable.get(table) ?? [];
  }

  hasTable(name: string): boolean {
    return this.#tablesByName.has(name);
  }

  /** Whether `name` is the entity for the elements of a list column. */
  isList(name: string): boolean {
    return this.getTable(name).entity.source.type === "elements";
  }

  getTable(name: string): CatalogTable {
    return this.#tablesByName.get(name) ?? decline();
  }

  getColumn(ref: Reference): CatalogColumn {
    if (ref.formula) return this.#describeFormula(ref, ref.formula);
    const candidates = ref.isMetric ? this.metrics : this.#columnsByName.get(ref.column ?? "");
    return candidates?.find((column) => column.ref.table === ref.table && column.name === ref.column) ?? decline();
  }

  #describeFormula(ref: Reference, { operator, operands }: Formula): CatalogColumn {
    const refs = operands.filter((operand) => typeof operand !== "number");
    if (refs.some(({ aggregate }) => aggregate)) return createComputedColumn(ref, "custom");
    if (operator === "days") return createComputedColumn(ref, "avg", { type: "duration", unit: "day" });
    const isAdditive = refs.map((operand) => this.getDefaultAggregate(operand) === "sum");
    const isSum = operator === "*" ? isAdditive.includes(true) : !isAdditive.includes(false);
    return createComputedColumn(ref, isSum ? "sum" : "avg");
  }

  /** The columns that stand for a table's row in a result. */
  listDisplayColumns(table: string): CatalogColumn[] {
    const { label, key, columns } = this.getTable(table);
    return [label, key, columns.filter((column) => !column.secret).slice(0, 1)].find((list) => list.length > 0) ?? [];
  }

  /** A number that can be added up or averaged. */
  isQuantity(ref: Reference): boolean {
    if (ref.column === undefined || isBucketed(ref)) return false;
    const column = this.getColumn(ref);
    return column.isNumber && !column.isKey && !column.isTime && !column.isFlag;
  }

  /** The test for "with no …". */
  createAbsenceTest(ref: Reference): Test {
    const { zeroShare, field } = this.getColumn(ref);
    if (field?.valueType === "boolean") return { type: "is", values: [false] };
    return { type: "missing", orZero: this.isQuantity(ref) && (zeroShare > 0 || this.getTable(ref.table).estimated) };
  }

  /** Whether a negated equality or text match also selects NULL: a row with no city is not in Oslo. */
  includesNull({ ref, test, negated }: Condition): boolean {
    const isEquality =
      test.type === "is" ||
      (test.type === "compare" && test.comparison === "=") ||
      (test.type === "period" && test.from !== undefined && test.until !== undefined);
    return negated === true && (isEquality || "text" in test) && !ref.aggregate && this.getColumn(ref).mayBeNull;
  }

  /** Words that mean this column and no other. */
  getUniqueName({ words, ref }: CatalogColumn): string {
    const owner = pluralize.singular(this.getTable(ref.table).words);
    return words.startsWith(owner) || this.findColumnsByWords(words).length <= 1 ? words : `${owner} ${words}`;
  }

  findColumnsByWords(words: string): CatalogColumn[] {
    return this.#columnsByWords.get(words) ?? [];
  }

  /** A table with no label of its own, such as one of order lines, is labelled by those that it refers to. */
  isLabelledBy(table: string, other: string): boolean {
    const refers = this.listJoins(table).some(({ from, to }) => from.table === table && to.table === other);
    return refers && this.getTable(table).label.length === 0;
  }

  isLabel(ref: Reference): boolean {
    return this.getTable(ref.table).label.some((column) => column.name === ref.column);
  }

  /** A table, and those in which each of its rows has at most one row. */
  listParents(table: string): Set<string> {
    const parents = new Set([table]);
    for (const name of parents) {
      for (const { join, to, isToMany } of this.joinGraph.listSteps(name)) {
        if (this.hasTable(to) && !this.isList(to) && (join.from.table === name || !isToMany)) parents.add(to);
      }
    }
    return parents;
  }

  getDefaultAggregate(ref: Reference): Aggregate {
    return this.getColumn(ref).defaultAggregate;
  }

  isMoney(ref: Reference): boolean {
    return this.isQuantity(ref) && moneyName.test(this.getColumn(ref).words) && this.getDefaultAggregate(ref) === "sum";
  }

  /** Whether `ref` is measured in a currency, by its name or by its unit. */
  isCurrency(ref: Reference): boolean {
    return this.isMoney(ref) || (this.isQuantity(ref) && this.getColumn(ref).unit?.type === "currency");
  }

  /** The one column or metric that gives a row's value, which "orders over 500" refers to. */
  findAmountColumn(
    table: string,
    name = /\b(amount|total|revenue|sales)( usd| eur| gbp| cents)?$/,
  ): Reference | undefined {
    const { columns, metrics } = this.getTable(table);
    const matching = columns.filter(({ words, ref }) => name.test(words) && this.isQuantity(ref));
    const candidates = [
      matching,
      matching.filter(({ words }) => /^(grand |order |invoice )?total( amount)?$/.test(words)),
      matching.filter(({ words }) => /^(amount|revenue|sales)$/.test(words)),
      metrics.filter(({ words, rowExpression }) => rowExpression && /\brevenue$/.test(words)),
      columns.filter(({ words, ref }) => /\bvalue$/.test(words) && this.isQuantity(ref)),
      columns.filter(
        ({ words, ref }) =>
          /^(total (charge|price|bill|fee|paid|due|cost)|bill)s?$/.test(words) && this.isQuantity(ref),
      ),
    ];
    return candidates.find((list) => list.length === 1)?.[0]?.ref;
  }

  /** The amount that ranks rows of `table` when the question names none: its own, or that of its only transactions. */
  findMainMeasure(table: string): Reference | undefined {
    const children = this.tables.filter(({ name }) => this.listParents(name).has(table));
    const revenues = children.flatMap(({ metrics }) => metrics.filter(({ words }) => words === "revenue"));
    const amounts = children.flatMap(({ name }) => this.findAmountColumn(name) ?? []);
    return this.findAmountColumn(table) ?? revenues[0]?.ref ?? (amounts.length === 1 ? amounts[0] : undefined);
  }

  /** What a question about `table` counts by default: its orders if a row is a line item, unless `tested` varies within an order. */
  getRowCount(table: string, tested?: Reference): Reference {
    const key = this.getTable(table).columns.find(({ grain }) => grain);
    const isLineLevel =
      tested?.column !== undefined && key?.grain?.entity !== undefined && !this.getColumn(tested).field?.grainEntity;
    return { table, column: isLineLevel ? undefined : key?.name, aggregate: "count" };
  }

  /** The dates that a question may mean when it names none: those that say when a row was created. */
  listMainDates(table: CatalogTable, isEligible = (column: CatalogColumn): boolean => column.isTime): CatalogColumn[] {
    const dates = table.columns.filter((column) => isEligible(column) && !/update|modif|edit/.test(column.words));
    const declared = dates.filter(({ name }) => name === table.entity.timeField);
    const tableStem = stemWord(table.words.split(" ").at(-1) ?? "");
    const named = dates.filter(
      ({ words }) =>
        /^(date|year|time|timestamp)$|\b(creat|releas|order|invoice|transaction|purchase)/.test(words) ||
        stemWord(words.split(" ")[0] ?? "") === tableStem,
    );
    return [declared, named].find((list) => list.length > 0) ?? dates;
  }

  /** The time column for a measure of `table`: its own, or else that of its nearest parent. */
  findTimeColumn(table: string): CatalogColumn | undefined {
    const dates = [...this.listParents(table)]
      .map((name) => this.listMainDates(this.getTable(name)))
      .find((list) => list.length > 0);
    return dates?.length === 1 ? dates[0] : undefined;
  }
}
