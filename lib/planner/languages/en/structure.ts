import type { DatabaseSchema, TableProfile } from "@/core/contract/schema";
import { formatCount } from "@/core/text/format-text";
import { splitIdentifier } from "@/core/text/words";
import { createToolCall, type ToolCallAction } from "../../action";
import { toNameKey } from "../../schema/column-names";
import { formatList } from "./reading";

const maxListedNames = 40;
const fillerWords =
  /\b(please|what|which|how|many|are|is|there|does|do|the|an?|all|me|show|list|give|tell|of|in|for|this|my|have|has|contain|contains|exist|available|about|i|we|you|can|ask|names?|s)\b/g;

function formatNames(items: string[]): string {
  const more = items.length - maxListedNames;
  return formatList(more > 0 ? [...items.slice(0, maxListedNames), `${more} more`] : items);
}

function formatSize({ rowCount, estimated }: { rowCount: number | null; estimated: boolean }): string {
  return rowCount === null ? "" : ` (${estimated ? "about " : ""}${formatCount(rowCount, "row")})`;
}

/** Answers "What tables are there?" and "Describe the orders table". */
export function createStructureCall(
  question: string,
  schema: DatabaseSchema,
  listSuggestions: () => string[],
): ToolCallAction | undefined {
  const words = splitIdentifier(question).join(" ").replace(fillerWords, " ").replace(/\s+/g, " ").trim();
  const findTable = (text: string): TableProfile | undefined => {
    const key = toNameKey(text);
    return schema.tables.find(({ name }) => toNameKey(name.replace(fillerWords, "")) === key);
  };
  if (
    /^(describe )?((tables|views|sheets|schema|data|database|db|here|structure) ?)+$/.test(words) &&
    !findTable(words)
  ) {
    return createToolCall("list_tables", {}, ({ tables }) => {
      const listOfKind = (kind: string): typeof tables =>
        tables.filter((table) => (table.kind === "view") === (kind === "view"));
      const parts = ["table", "view"]
        .filter((kind) => listOfKind(kind).length > 0)
        .map(
          (kind) =>
            `${formatCount(listOfKind(kind).length, kind)}: ${formatNames(listOfKind(kind).map((table) => table.name + formatSize(table)))}`,
        );
      return { text: `This database has ${parts.join("; and ") || "no tables"}.`, choices: listSuggestions() };
    });
  }
  const cue = /\b(describe|columns|fields|schema|structure)\b/g;
  const rest = words
    .replace(cue, "")
    .replace(/\b(table|view|sheet)\s*$|^\s*table\b/, "")
    .trim();
  if (!words.match(cue)) return undefined;
  const table = rest ? findTable(rest) : schema.tables.length === 1 ? schema.tables[0] : undefined;
  if (!table) return undefined;
  return createToolCall("describe_table", { table: table.name }, (described) => {
    const columns = described.columns.map((column) => column.name);
    const links = described.joins.map(({ from, to }) => (from.table === described.name ? to.table : from.table));
    const linked = links.length > 0 ? ` It is linked to ${formatNames([...new Set(links)])}.` : "";
    return {
      text: `${described.name}${formatSize(described)} has ${formatCount(columns.length, "column")}: ${formatNames(columns)}.${linked}`,
    };
  });
}
