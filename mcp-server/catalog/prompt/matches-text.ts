import type { ValueMatch } from "@/core/contract/schema";
import type { NameQuoter } from "./name-quoter";
import { formatPromptLiteral } from "./table-text";

const labels: Record<ValueMatch["match"], string> = { exact: "is", plural: "is", partial: "is in", typo: "is near" };

/** One line for each phrase and column, for as many as fit: `-- "nolan" is in directors.name: 'Christopher Nolan'`. */
export function formatValueMatches(matches: ValueMatch[], maxBytes: number, quoter: NameQuoter): string {
  const groups = new Map<string, string[]>();
  for (const { phrase, table, column, value, match } of matches) {
    const prefix = `-- ${JSON.stringify(phrase)} ${labels[match]} ${quoter.quoteTable(table)}.${quoter.quoteColumns(column)}: `;
    groups.getOrInsert(prefix, []).push(formatPromptLiteral(value));
  }
  const lines = [...groups].map(([prefix, values]) => prefix + values.join(", "));
  const includedLines = takeWithinBytes(lines, maxBytes);
  return includedLines.length === 0
    ? ""
    : ["-- Stored values that match words of the question:", ...includedLines].join("\n");
}

/** Returns the leading `texts` that fit in `maxBytes`, counting a separator after each. */
export function takeWithinBytes(texts: string[], maxBytes: number): string[] {
  let remainingBytes = maxBytes;
  return texts.filter((text) => {
    remainingBytes -= Buffer.byteLength(text) + 2;
    return remainingBytes >= 0;
  });
}
