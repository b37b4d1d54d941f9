import { foldText, foldWords } from "@/core/text/words";
import type { Note } from "@/lib/knowledge/records";
import type { Scalar } from "../request";
import type { CatalogColumn } from "./catalog-table";

export const meaningSeparator = String.raw`\s*(?:[=:：]|\b(?:means?|is|are|stands for|for)\b|是指|指的是|就是|表示|代表|指(?!标))\s*`;
const codeMeaning = new RegExp(
  String.raw`(?<![\w.])['"]?(\w+)['"]?${meaningSeparator}['"]?([\p{L} -]+?)['"]?(?=\s+and\b|[,;.)，；。、]|$)`,
  "gu",
);

function listColumnNotes(notes: Note[], column: CatalogColumn): string[] {
  const written = notes.filter((note) => note.table === column.ref.table && note.column === column.name);
  return [...written.map((note) => note.text), ...(column.comment ? [column.comment] : [])];
}

/** Other names for a column, from a note such as "rating" or "The user rating, from 0 to 10". */
export function listColumnAliases(notes: Note[], column: CatalogColumn): string[] {
  return listColumnNotes(notes, column).flatMap((text) => {
    const opening = foldText(text).split(/[,;.:(]|(?:^| )(?:from|out of|in|on|of) /)[0] ?? "";
    const words = foldWords(opening.replace(/^(the|an?|also called|means) /, ""));
    const isName = words.length > 0 && words.length <= 3 && !/[\d=]/.test(opening);
    return isName ? [words.join(" "), words.at(-1) as string] : [];
  });
}

/** Words for a column's codes, from a note such as "1 means female, 2 male" on it, or one that names it. */
export function listValueMeanings(notes: Note[], column: CatalogColumn): [string, Scalar][] {
  const namesColumn = ({ text }: Note): boolean =>
    foldWords(text).join(" ").includes(column.words) || text.includes(column.name);
  const general = notes.filter((note) => !note.column && namesColumn(note));
  return [...listColumnNotes(notes, column), ...general.map((note) => note.text)].flatMap((text) =>
    [...text.matchAll(codeMeaning)].flatMap(([, code, meaning]): [string, Scalar][] => {
      const value = (column.allowed ?? column.samples).find((sample) => String(sample) === code);
      return value === undefined || !meaning ? [] : [[meaning, value]];
    }),
  );
}
