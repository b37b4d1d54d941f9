import { getModelIndex } from "@/core/semantic/model-index";
import type { Field, SemanticModel } from "@/core/semantic/semantic-model";
import type { StoredColumn } from "./statement/references";

/** The field of `model` that reads a stored column whole. */
export function findStoredField(model: SemanticModel, { table, column }: StoredColumn): Field | undefined {
  const index = getModelIndex(model);
  const fields = index.hasEntity(table.name) ? index.getEntity(table.name).fields : [];
  return fields.find(({ name, column: storedName = name, jsonPath }) => storedName === column.name && !jsonPath);
}
