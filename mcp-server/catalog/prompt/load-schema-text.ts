import type { Services } from "../../services";
import type { Catalog } from "../catalog";
import { loadSemanticModel } from "../semantic/source-model";
import { SchemaFormatter } from "./schema-formatter";
import { SemanticNoteWriter } from "./semantic-notes";

/** Successive catalogs share `joins` while only rows change. */
const formatters = new WeakMap<
  Catalog["joins"],
  { version: string; tables: Catalog["tables"]; formatter: SchemaFormatter }
>();

/** A catalog's tables as text for a language model, with what the semantic model says about them. */
export async function loadSchemaFormatter(services: Services, catalog: Catalog): Promise<SchemaFormatter> {
  const { version, model } = await loadSemanticModel(services, catalog);
  const cached = formatters.get(catalog.joins);
  const previous = cached?.version === version ? cached.formatter : undefined;
  if (previous && cached?.tables === catalog.tables) return previous;
  const writer = new SemanticNoteWriter(model, catalog.dialect);
  const formatter = new SchemaFormatter(
    catalog.tables,
    catalog.joins,
    catalog.dialect,
    (table) => writer.describeTable(table),
    previous,
  );
  formatters.set(catalog.joins, { version, tables: catalog.tables, formatter });
  return formatter;
}
