import type { TableProfile } from "@/core/contract/schema";
import { splitNameWords } from "@/core/text/name-words";
import { listSingularForms } from "@/core/text/words";

/** Matches whole English words of a phrase, or Chinese text anywhere in it. Each argument is a regular expression. */
export function createNamePattern(english: string, chinese?: string): RegExp {
  return new RegExp(`\\b(?:${english})\\b${chinese ? `|${chinese}` : ""}`);
}

/** A name as lower-case words, without a remark in brackets: `UnitPrice (USD)` gives "unit price". */
export function toPhrase(name: string): string {
  const words = splitNameWords(name.replace(/(?<=\S)\s*[(（[].*[)）\]]\s*$/, "").replaceAll("#", " no "));
  return words.join(" ").replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, "");
}

export function toSingular(phrase: string): string {
  return phrase.replace(/\w+$/, (word) => listSingularForms(word).at(/(?:ies|sses|xes)$/.test(word) ? -1 : 1) ?? word);
}

/** Core Data prefixes every table and attribute with Z, and names each table's key Z_PK. */
export function hasCoreDataNames({ name, columns }: TableProfile): boolean {
  return name.startsWith("Z") && columns.some((column) => column.name === "Z_PK");
}

/** The table's name without a prefix that carries no meaning; undefined if it has none. */
export function inferTableLabel(table: TableProfile): string | undefined {
  const prefix = hasCoreDataNames(table) ? /^Z/ : /^(?:(?:tbl|tb|t|dim|fact|fct|vw)_|tbl(?=[A-Z]))/;
  return prefix.test(table.name) ? toPhrase(table.name.replace(prefix, "")) || undefined : undefined;
}

/** The column's name without a prefix that carries no meaning; undefined if it has none. */
export function createColumnLabeler(table: TableProfile): (name: string) => string | undefined {
  const sharedPrefix = /^(?:[a-z]{1,2}_|(?:fld|col)(?:_|(?=[A-Z])))(?=\p{L}{2})/u.exec(
    table.columns.at(-1)?.name ?? "",
  )?.[0];
  const isShared =
    sharedPrefix !== undefined &&
    sharedPrefix !== "is_" &&
    table.columns.length >= 3 &&
    table.columns.every(({ name, primaryKey }) => primaryKey || name.startsWith(sharedPrefix));
  const prefix = hasCoreDataNames(table) ? "Z" : isShared ? sharedPrefix : undefined;
  return (name) => {
    if (!prefix || !name.startsWith(prefix) || name.startsWith("Z_")) return undefined;
    return toPhrase(name.slice(prefix.length)).replace(/^is(?=\p{L}{4,}ed$)/u, "is ") || undefined;
  };
}

/** A business document that has lines. */
export const documentNouns =
  "order|invoice|receipt|transaction|ticket|bill|booking|reservation|purchase|po|shipment|sale|quote|cart|basket";

const identifierName = createNamePattern(
  "(?:id|ids|uuid|guid|key|pk|fk|no|nr|nbr|number|num|ref|reference|sku|upc|ean|isbn|ssn|vin|serial|barcode)(?: \\d+)?$|^id|^z (?:ent|opt)$",
  "(?:编号|编码|代码|单号|序号|工号|学号|账号|帐号|卡号|证号|流水号|号码|(?<![a-z])id)$",
);
const codeName = createNamePattern(
  "(?:code|zip|postcode|postal|(?:tele|cell)?phone|tel|fax|mobile|extension|version|by)(?: \\d+)?$",
  "邮编|电话|手机",
);
const countName = createNamePattern("(?:number|num|no) of|^(?:total|count) \\w* ?(?:number|num)$");

/** Names something; its digits are neither a quantity nor a time. */
export function isIdentifierName(phrase: string): boolean {
  return identifierName.test(phrase) && !countName.test(phrase);
}

/** Like an identifier, but text in such a column is something to group by: a postal code, a version. */
export function isCodeName(phrase: string): boolean {
  return codeName.test(phrase);
}
