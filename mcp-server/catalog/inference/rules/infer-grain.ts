import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import type { Entity } from "@/core/semantic/semantic-model";
import {
  createWarning,
  type InferredField,
  isBlankValue,
  mergeAssumptions,
  type SampledRow,
  type SampledValue,
  type TableEvidence,
} from "./evidence";
import { createNamePattern, documentNouns, toPhrase } from "./names";

/** A column that may identify the document, such as the order, that a row is a line of. */
export interface DocumentKey {
  columnIndex: number;
  /** In English, singular. */
  noun: string;
}

export interface Grain extends DocumentKey {
  /** The fields that have one value for each document. */
  documentFields: InferredField[];
  /** Those of `documentFields` that give a wrong answer if they are read from the lines. */
  redirectedFields: InferredField[];
  /** Those of `documentFields` whose value is on every line. */
  repeatedFields: InferredField[];
  /** Amounts that repeat on the lines of most documents, but not of all. */
  inconsistentFields: InferredField[];
}

const keyName = new RegExp(
  `^(?:sales |purchase )?(${documentNouns})(?: (?:id|no|nr|nbr|num|number|ref|reference|code|key|name))?$`,
);
const chineseKeyName = /^(?:销售|采购)?(订单|发票|单据|交易|单)(?:号|编号|编码|号码| id)$/;
const chineseNouns: Record<string, string> = { 发票: "invoice", 交易: "transaction" };
const nounSynonyms: Record<string, string> = { order: "订单", invoice: "发票", transaction: "交易" };
const documentWord = new RegExp(`\\b(${documentNouns})s?\\b`);
const lineName = createNamePattern(
  "line|lineitem|item|product|sku|variant|article|quantity|qty|units|unit|price",
  "商品|产品|货品|数量|单价|明细",
);
const documentAmountName = createNamePattern(
  `total|subtotal|shipping|freight|delivery|postage|tax|taxes|tip|fee|${documentNouns}`,
  "运费|订单|实付|总|合计",
);
const flatFeeName = createNamePattern("shipping|freight|delivery|postage", "运费");
const minGroupCount = 2;
/** The greatest fraction of groups in which a repeated value may be missing from some lines. */
const maxPartialRatio = 0.1;
/** An amount whose name does not say that it is the document's needs this many groups in which it repeats. */
const minUnnamedGroupCount = 5;

/** Found by name alone. Whether rows share its values is for `inferGrain` to say. */
export function findDocumentKey({
  name,
  columns,
  indexes,
}: Pick<TableProfile, "name" | "indexes"> & { columns: ({ name: string } & Partial<ColumnProfile>)[] }):
  | DocumentKey
  | undefined {
  const phrases = columns.map((column) => toPhrase(column.name));
  const keyCount = columns.filter(({ primaryKey }) => primaryKey).length;
  const hasLineColumns = phrases.filter((phrase) => /^line ?item\b/.test(phrase)).length >= 2;
  const tableNoun = documentWord.exec(toPhrase(name))?.[1] ?? (hasLineColumns ? "order" : undefined);
  const candidates = columns.flatMap((column, columnIndex) => {
    const phrase = phrases[columnIndex] as string;
    const chineseNoun = chineseKeyName.exec(phrase)?.[1];
    const namedNoun = keyName.exec(phrase)?.[1] ?? (chineseNoun && (chineseNouns[chineseNoun] ?? "order"));
    const isBareKey = /^(?:id|no|number)$/.test(phrase) || (hasLineColumns && phrase === "name");
    const noun = namedNoun ?? (isBareKey ? tableNoun : undefined);
    const isUnique =
      (column.primaryKey && keyCount === 1) ||
      indexes.some((index) => index.unique && index.columns.join() === column.name);
    if (!noun || isUnique || column.secret || column.kind === "real" || column.kind === "empty") return [];
    return {
      columnIndex,
      noun,
      rank: (noun === "order" ? 2 : 0) + (noun === tableNoun ? 1 : 0) + (namedNoun || phrase === "name" ? 4 : 0),
    };
  });
  return candidates.sort((a, b) => b.rank - a.rank)[0];
}

/** A grain needs a supporting name and several groups of rows that differ. Duplicate rows show none. */
export function inferGrain(table: TableEvidence, fields: InferredField[]): Grain | undefined {
  const key = findDocumentKey(table.profile);
  if (!key || fields[key.columnIndex]?.field.role === "measure") return undefined;
  const columnFields = fields.slice(0, table.profile.columns.length);
  const rows = table.adjacentRows.filter((row) => !isBlankValue(row[key.columnIndex]));
  const listValues = (group: SampledRow[], index: number): SampledValue[] =>
    group.map((row) => row[index]).filter((value): value is SampledValue => !isBlankValue(value));
  const differsIn = (group: SampledRow[], index: number): boolean => new Set(listValues(group, index)).size > 1;
  const allGroups = [...Map.groupBy(rows, (row) => row[key.columnIndex]).values()];
  // A server returns rows in no defined order, so the line with the most values stands for the first.
  const countValues = (row: SampledRow): number => row.filter((value) => !isBlankValue(value)).length;
  if (table.profile.rowId === undefined)
    for (const group of allGroups) group.sort((a, b) => countValues(b) - countValues(a));
  const groups = allGroups.filter((group) =>
    columnFields.some(({ evidence }, index) => !evidence.column.primaryKey && differsIn(group, index)),
  );
  if (groups.length < minGroupCount) return undefined;
  const hasLines = columnFields.some(
    ({ evidence }, index) => lineName.test(evidence.phrase) && groups.some((group) => differsIn(group, index)),
  );

  // An export that writes a document's columns on one of its lines does so for at least one column of every document.
  const fillsOnce = columnFields.some((_, index) =>
    [0, -1].some((edge) =>
      groups.every((group) => listValues(group, index).length === 1 && !isBlankValue(group.at(edge)?.[index])),
    ),
  );
  // The payments or events of an order share its key too, but are not its lines.
  if (!hasLines && !fillsOnce && !toPhrase(table.profile.name).includes(key.noun)) return undefined;

  const grain: Grain = { ...key, documentFields: [], redirectedFields: [], repeatedFields: [], inconsistentFields: [] };
  for (const [index, inferred] of columnFields.entries()) {
    const { field, evidence } = inferred;
    const { phrase } = evidence;
    const isNamedForDocument = phrase.startsWith(key.noun) || /^(?:total|subtotal) price|^订单/.test(phrase);
    if (index === key.columnIndex || (lineName.test(phrase) && !isNamedForDocument)) continue;
    const filledGroups = groups.filter((group) => listValues(group, index).length > 0);
    const constantGroups = filledGroups.filter((group) => !differsIn(group, index));
    if (filledGroups.length === 0 || constantGroups.length < filledGroups.length * 0.8) continue;
    const isConstant = constantGroups.length === filledGroups.length;
    const isFilledOnce = constantGroups.every((group) => listValues(group, index).length === 1);
    // A value on an arbitrary line, such as a remark, belongs to that line.
    const isOnEdgeLine = [0, -1].some((edge) =>
      constantGroups.every((group) => !isBlankValue(group.at(edge)?.[index])),
    );
    const partialCount = constantGroups.filter((group) => listValues(group, index).length < group.length).length;
    const isRepeated = partialCount <= constantGroups.length * maxPartialRatio;
    if (!isRepeated && !(isFilledOnce && isOnEdgeLine && fillsOnce)) continue;

    const isAmount = field.role === "measure" && field.additivity === "additive";
    if (isAmount && !isFilledOnce) {
      const repeatedCount = constantGroups.filter((group) =>
        listValues(group, index).some((value) => value !== 0),
      ).length;
      const varies = new Set(listValues(rows, index)).size > 1 || flatFeeName.test(phrase);
      const requiredCount = documentAmountName.test(phrase) ? 1 : minUnnamedGroupCount;
      // Equal instalments of an invoice repeat too, and each of them counts.
      if (!varies || repeatedCount < requiredCount || !(hasLines || isNamedForDocument)) continue;
    }
    if (!isConstant) {
      if (isAmount && !isFilledOnce) grain.inconsistentFields.push(inferred);
      continue;
    }
    grain.documentFields.push(inferred);
    if (isAmount || partialCount > 0) grain.redirectedFields.push(inferred);
    if (partialCount === 0) grain.repeatedFields.push(inferred);
  }
  return grain;
}

export const toPluralNoun = (noun: string): string => `${noun}s`;

export function listNounSynonyms(noun: string): string[] {
  return [toPluralNoun(noun), ...(nounSynonyms[noun] ? [nounSynonyms[noun]] : [])];
}

/** Creates the entity of the documents, and marks the fields of `lines` that are read from it. */
export function createGroupedEntity(lines: Entity, grain: Grain): Entity | undefined {
  const keyField = lines.fields[grain.columnIndex];
  if (!keyField || lines.source.type !== "table") return undefined;
  const { noun } = grain;
  const [label, ...synonyms] = listNounSynonyms(noun);
  const fields = [keyField, ...grain.documentFields.map(({ field }) => field)].map((field) => ({ ...field }));
  const name = `${lines.name} by ${keyField.name}`;
  for (const { field } of grain.redirectedFields) field.grainEntity = name;
  for (const { field } of grain.inconsistentFields) {
    const message = `${field.name} repeats on the rows of most ${label} but differs within some, so a total of it counts every row.`;
    field.assumption = mergeAssumptions(field.assumption, createWarning(message));
  }
  return {
    name,
    label,
    synonyms,
    source: {
      type: "grouped",
      table: lines.source.table,
      repeatedColumns: grain.repeatedFields.map(({ field }) => field.name),
    },
    key: [keyField.name],
    fields,
    assumption: mergeAssumptions(
      `The rows of ${lines.name} with the same ${keyField.name} count as one ${noun}.`,
      lines.assumption,
    ),
  };
}
