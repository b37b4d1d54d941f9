import { isAskliteError } from "@/core/contract/errors";
import type { Join, TableProfile } from "@/core/contract/schema";
import { applyJoinDefinition } from "@/core/semantic/definitions/apply-joins";
import { readDefinitions } from "./store";

/** A schema's joins with the source's join definitions applied, or undefined if it has none. */
export async function readDefinedJoins(
  source: { directory: string },
  schema: { tables: TableProfile[]; joins: Join[] },
): Promise<Join[] | undefined> {
  let joins: Join[] | undefined;
  for (const { definition } of (await readDefinitions(source)).entries) {
    try {
      if (definition.type === "join") joins = applyJoinDefinition(joins ?? schema.joins, schema.tables, definition);
    } catch (error) {
      // `list_definitions` reports a join whose table or column is missing.
      if (!isAskliteError(error)) throw error;
    }
  }
  return joins;
}
