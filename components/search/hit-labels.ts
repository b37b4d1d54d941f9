import { isTitleField } from "@/core/contract/hits";
import type { Cell } from "@/core/contract/rows";
import { stripSnippetMarkup } from "@/core/text/snippet";
import { formatCell } from "@/lib/results/format-cell";

export interface HitLabels {
  title: string;
  /** Where it comes from, and its shorter fields. */
  details: string[];
}

const maxDetails = 6;
const maxDetailChars = 40;

/** `table` is the one that was searched. Without it, each hit names its own source. */
export function getHitLabels({ score, snippet, ...fields }: Record<string, Cell>, table?: string): HitLabels {
  const nonEmptyFields = Object.entries(fields).filter(([, cell]) => cell !== null && cell !== "");
  const [titleField, titleCell = ""] = nonEmptyFields.find(([name]) => isTitleField(name)) ?? [];
  const title = formatCell(titleCell);
  if (table === undefined) {
    const { source, id, page } = fields;
    const details = [source !== title && source, id !== undefined && `id ${formatCell(id)}`, page && `page ${page}`];
    return { title, details: details.filter(Boolean).map(String) };
  }
  const snippetText = stripSnippetMarkup(String(snippet));
  const details = nonEmptyFields
    .filter(([name, cell]) => name !== titleField && formatCell(cell).length <= maxDetailChars && cell !== snippetText)
    .map(([name, cell]) => `${name} ${formatCell(cell)}`);
  return { title, details: [table, ...details.slice(0, maxDetails)] };
}
