import { isAskliteError } from "@/core/contract/errors";
import type { DefinitionOf } from "@/core/semantic/definitions/definition";
import type { Actor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";
import { prepareStatement } from "@/lib/platform/history/database";
import { requireSourceAccess, type SourceIdentity } from "./access";
import type { NoteRow } from "./notes";

const notePattern =
  /^(?:(?:an?|the) )?["'“‘]?([\p{L}_][\p{L}\p{N}_ -]{0,59}?)["'”’]?(?:\s*[=:：]\s*|\s+(?:means|equals|is(?: (?:defined|calculated|computed) as)?)\s+)(.+?)[.。]?$/iu;
/** A formula has an operator or a call. "Sales means amount" names a column, and stays a note. */
const formulaPattern = /[+*/×÷−]| - |\w\(|^\S+-\S+$/;
/** The errors that mean that the text is not a formula for this database, or that the metric exists. */
const rejectionCodes = ["invalid_request", "unknown_column", "unknown_table", "conflict"];

function toMetric({ text, table_name: table }: NoteRow): DefinitionOf<"metric"> | undefined {
  const [, name, formula] = notePattern.exec(text) ?? [];
  if (!name || !formula || !formulaPattern.test(formula)) return undefined;
  return { type: "metric", name: name.trim(), table: table ?? undefined, formula, note: text };
}

/** Replaces each note such as "revenue means quantity * unit_price" by a metric that keeps its text and its author. */
export async function convertFormulaNotes(actor: Actor, source: SourceIdentity): Promise<void> {
  requireSourceAccess(actor, source);
  const query = prepareStatement<NoteRow>(
    "SELECT * FROM notes WHERE source_key = ? AND column_name IS NULL ORDER BY id",
  );
  for (const note of query.all(source.key)) {
    const next = toMetric(note);
    if (!next) continue;
    try {
      await callTool(actor, "change_definition", { database: source.key, next, owner: note.owner, isAdmin: false });
      // Saving the same metric again succeeds, so a crash before this line loses nothing.
      prepareStatement("DELETE FROM notes WHERE id = ? AND text = ?").run(note.id, note.text);
    } catch (error) {
      if (!isAskliteError(error) || !rejectionCodes.includes(error.code)) throw error;
    }
  }
}
