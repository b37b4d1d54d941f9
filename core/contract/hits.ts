import { stripSnippetMarkup } from "../text/snippet";
import { splitIdentifier } from "../text/words";
import type { Cell, Rows } from "./rows";
import type { Results } from "./tools/search";

const titleWords = ["title", "subject", "headline", "heading", "topic", "name", "标题", "名称"];

export function isTitleField(field: string): boolean {
  return titleWords.includes(field) || titleWords.includes(splitIdentifier(field).at(-1) ?? "");
}

/** Whether a result came from a search, and not from a FILTER or an AGGREGATE. */
export function isSearchHit({ score, snippet }: Record<string, Cell>): boolean {
  return typeof score === "number" && typeof snippet === "string";
}

/** Converts results to rows and columns, removing `<mark>` tags from snippets. */
export function tabulateResults({ results, truncated }: Results): Omit<Rows, "elapsed_ms"> {
  const names = [...new Set(results.flatMap(Object.keys))];
  const rows = results.map((result) =>
    names.map((name) =>
      name === "snippet" && isSearchHit(result) ? stripSnippetMarkup(String(result.snippet)) : (result[name] ?? null),
    ),
  );
  return { columns: names.map((name) => ({ name, type: "" })), rows, truncated };
}
