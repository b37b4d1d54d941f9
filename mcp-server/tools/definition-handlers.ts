import { NameCompleter } from "@/core/semantic/definitions/complete-names";
import { sliceModel } from "@/core/semantic/definitions/slice-model";
import type { definitionTools } from "@/core/semantic/definitions/tools";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import { loadCatalog } from "../catalog/catalog";
import { loadDefinedModel } from "../catalog/definitions/defined-model";
import {
  changeDefinition,
  checkDefinition,
  type EditContext,
  importDefinitions,
} from "../catalog/definitions/edit-definitions";
import { readDefinitions } from "../catalog/definitions/store";
import { formatDefinitionsFile } from "../catalog/definitions/yaml-format";
import { loadInferredModel, loadSemanticModel } from "../catalog/semantic/source-model";
import { findValueMatches } from "../catalog/value-lookup";
import type { ToolContext } from "./context";
import type { ToolHandlers } from "./handlers";
import { createToolResult } from "./tool-result";

const completers = new WeakMap<SemanticModel, NameCompleter>();
/** Only the end of a text can be part of the name being typed. */
const maxLookupChars = 60;

async function openDefinitions(context: ToolContext, database?: string, isAdmin = false): Promise<EditContext> {
  const source = await context.resolve(database);
  const { model } = await loadInferredModel(context.services, await loadCatalog(context.services, source));
  return { source, inferred: model, actor: context.caller.actor, isAdmin };
}

export const handlers: ToolHandlers<typeof definitionTools> = {
  list_definitions: async ({ database }, context) => {
    const { source, inferred } = await openDefinitions(context, database);
    const { entries, problems } = await loadDefinedModel(source, inferred);
    return createToolResult(
      { definitions: entries.map((entry) => ({ ...entry, problem: problems.get(entry.definition) })) },
      "",
    );
  },

  check_definition: async ({ database, definition }, context) => {
    const { source, inferred } = await openDefinitions(context, database);
    return createToolResult(checkDefinition(inferred, (await readDefinitions(source)).entries, definition), "");
  },

  change_definition: async ({ database, isAdmin, owner, ...change }, context) => {
    await changeDefinition(await openDefinitions(context, database, isAdmin), change, owner);
    return createToolResult({});
  },

  complete_names: async ({ database, ...request }, context) => {
    const { services, signal } = context;
    const catalog = await loadCatalog(services, await context.resolve(database));
    const { model } = await loadSemanticModel(services, catalog);
    const completer = completers.getOrInsertComputed(model, () => new NameCompleter(model, catalog.tables));
    const matches = await findValueMatches(
      services,
      catalog,
      request.text.slice(-maxLookupChars).toWellFormed(),
      signal,
    );
    return createToolResult({ completions: completer.listCompletions(request, matches) }, "");
  },

  model_slice: async ({ database, tables, metrics }, context) => {
    const catalog = await loadCatalog(context.services, await context.resolve(database));
    return createToolResult(
      { slice: sliceModel((await loadSemanticModel(context.services, catalog)).model, tables, metrics) },
      "",
    );
  },

  export_definitions: async ({ database }, context) => {
    const { entries } = await readDefinitions(await context.resolve(database));
    return createToolResult({ text: formatDefinitionsFile(entries.map(({ definition }) => ({ definition }))) }, "");
  },

  import_definitions: async ({ database, isAdmin, text, removesOthers }, context) => {
    const editContext = await openDefinitions(context, database, isAdmin);
    const definitionCount = await importDefinitions(editContext, text, removesOthers);
    const { problems } = await loadDefinedModel(editContext.source, editContext.inferred);
    return createToolResult({ definitionCount, problemCount: problems.size });
  },
};
