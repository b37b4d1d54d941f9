import { tabulateResults } from "@/core/contract/hits";
import type { Results } from "@/core/contract/tools/search";
import { truncateCellText } from "../query/cells";
import { formatRowsForModel } from "../query/rows-text";

/** `passageTexts` has the full text of each document hit, since a snippet is too short for a model to answer from. */
export type ResultsWithPassages = Results & { passageTexts?: (string | null)[] };

/** These keep the text of a reply under 16 KB. */
const maxTableBytes = 14_000;
const maxTableBytesWithPassages = 4_000;
const maxSkippedChars = 400;

/** Results as a compact table for a model. */
export function formatResults(results: ResultsWithPassages): string {
  const { total, skipped, assumptions, passageTexts = [] } = results;
  const hasPassages = passageTexts.some(Boolean);
  const lines = [
    formatRowsForModel(tabulateResults(results), hasPassages ? maxTableBytesWithPassages : maxTableBytes).trimStart(),
  ];
  if (total !== undefined) lines.push(`Matching in all: ${total}`);
  if (assumptions) lines.push(`Assumptions: ${assumptions.join(" ")}`);
  if (skipped) {
    const reasons = skipped.map(({ source, reason }) => `${source}: ${reason}`).join(" ");
    lines.push(
      `Not searched: ${reasons.length > maxSkippedChars ? truncateCellText(reasons, maxSkippedChars) : reasons}`,
    );
  }

  let remainingBytes = maxTableBytes - maxTableBytesWithPassages;
  for (const [index, passage] of passageTexts.entries()) {
    if (!passage) continue;
    const line = `Result ${index + 1} in full: ${JSON.stringify(passage)}`;
    remainingBytes -= Buffer.byteLength(line) + 1;
    if (remainingBytes < 0) break;
    lines.push(line);
  }
  return lines.join("\n");
}
