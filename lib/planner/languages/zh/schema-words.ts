import type { SemanticModel } from "@/core/semantic/semantic-model";
import type { Catalog } from "../../schema/catalog";
import { listValueMeanings } from "../../schema/notes";
import { goodsClassifiers } from "../../schema/units";
import type { Term } from "../../terms";
import { glossary } from "./glossary";
import { getPlaceNames } from "./places";

export const hanCharacter = /\p{sc=Han}/u;
const glossaryWord = new RegExp([...glossary.keys()].sort((a, b) => b.length - a.length).join("|"), "g");
/** The unit at the end of a column name, which users leave out: 金额(元), 重量公斤. */
const unitSuffix = /\s*[(（].*[)）]$|(?<=\p{sc=Han}{2})(?:公斤|千克|吨|亩|公里|平方?米|分钟|万元)$/u;
/** Ends a value that users also write without it, or the reverse: 北京市, 研发部. */
export const valueSuffix = /(?:市|省|地区|区|部门|部|店|类|仓|科|型)$/;

/** 订单金额(元) gives "order amount". Characters that the glossary lacks stay. */
function translateName(name: string): string {
  return name
    .replace(new RegExp(`^[${goodsClassifiers}]数$`), "数量")
    .replace(/[(（]万?元[)）]/, "")
    .replace(/时间$/, "日期")
    .replace(glossaryWord, (word) =>
      word.length > 1 || /[号额费价]/.test(word) || word === name ? ` ${glossary.get(word)?.[0]} ` : word,
    )
    .replace(/(?<=.)数$/, " count");
}

function labelElement<Element extends { name: string; label?: string; synonyms?: string[] }>(
  element: Element,
  suffix: RegExp,
): Element {
  const name = element.label ?? element.name;
  if (!hanCharacter.test(name)) return element;
  const shortName = name.replace(suffix, "");
  const label = translateName(suffix === unitSuffix ? name : shortName);
  return { ...element, label, synonyms: [...new Set([...(element.synonyms ?? []), name, shortName])] };
}

const labelledModels = new WeakMap<SemanticModel, SemanticModel>();

/**
 * Gives each Chinese name an English label and keeps the name as a synonym. The shared grammar recognizes amounts,
 * keys and labels by their English words, and a Chinese synonym reaches a column through the same translation.
 */
export function labelModel(model: SemanticModel): SemanticModel {
  return labelledModels.getOrInsertComputed(model, () => {
    if (!model.entities.some(({ name, fields }) => hanCharacter.test(name + fields.map((field) => field.name))))
      return model;
    const entities = model.entities.map((entity) => ({
      ...labelElement(entity, /(?<=..)(?:信息|记录|明细|数据|台账)?表?$/),
      fields: entity.fields.map((field) => labelElement(field, unitSuffix)),
    }));
    return { ...model, entities };
  });
}

/** The English translations of the words in `question`, for the lookup of stored values and the ranking of tables. */
export function listTranslations(question: string): string[] {
  if (!hanCharacter.test(question)) return [];
  const places = [...getPlaceNames()].flatMap(([name, spellings]) => (question.includes(name) ? spellings : []));
  return [...new Set([...places, ...(question.match(glossaryWord) ?? []).flatMap((word) => glossary.get(word) ?? [])])];
}

interface SchemaWords {
  names: Set<string>;
  values: Set<string>;
  /** Short forms of categorical values and flags: 退款 for 已退款, 会员 for 是否会员. */
  aliases: Map<string, Term[]>;
}

function buildSchemaWords(catalog: Catalog): SchemaWords {
  const labels = [
    ...catalog.tables.flatMap(({ words, entity }) => [words, ...(entity.synonyms ?? [])]),
    ...[...catalog.columns, ...catalog.metrics].flatMap(({ words, synonyms }) => [words, ...synonyms]),
  ];
  const names = labels.flatMap((label) => [label.toLowerCase(), ...(label.match(/\p{sc=Han}{2,}/gu) ?? [])]);
  const values = new Set<string>();
  const aliases = new Map<string, Term[]>();
  for (const column of catalog.columns) {
    const { ref, name, field, allowed, samples, repeats } = column;
    for (const [meaning] of listValueMeanings(catalog.notes, column)) values.add(meaning);
    const addAlias = (alias: string, value: string | boolean): number =>
      aliases.getOrInsert(alias, []).push({ kind: "test", ref, test: { type: "is", values: [value] } });
    // 缴费 is the event that 缴费日期 records.
    const event = column.kind === "date" && /^(\p{sc=Han}{2,})(?:日期|时间)$/u.exec(name)?.[1];
    if (event && !event.match(glossaryWord)?.includes(event))
      aliases.getOrInsert(event, []).push({ kind: "column", ref, verb: true });
    for (const { synonym } of field?.valueSynonyms ?? []) values.add(synonym);
    if (field?.valueType === "boolean") {
      if (hanCharacter.test(name)) addAlias(name.replace(/^是否已?/, ""), true);
      continue;
    }
    for (const value of repeats ? (allowed ?? samples) : []) {
      if (typeof value !== "string" || !hanCharacter.test(value)) continue;
      values.add(value.toLowerCase());
      const translation = glossary.get(value)?.[0];
      for (const [word, [first]] of translation ? glossary : []) if (first === translation) addAlias(word, value);
      const alias = value.replace(/^已/, "").replace(valueSuffix, "");
      if (alias !== value && alias.length > 1) addAlias(alias, value);
    }
  }
  return { names: new Set(names.filter((name) => hanCharacter.test(name))), values, aliases };
}

const schemaWords = new WeakMap<Catalog, SchemaWords>();

/** The Chinese words that a schema defines. */
export function getSchemaWords(catalog: Catalog): SchemaWords {
  return schemaWords.getOrInsertComputed(catalog, buildSchemaWords);
}
