import { describeColumns } from "@/core/semantic/describe-columns";
import type { semanticTools } from "@/core/semantic/tools";
import { loadCatalog } from "../catalog/catalog";
import { compileSemanticQuery, loadSemanticModel } from "../catalog/semantic/source-model";
import { createTableFinder } from "../checks/check-result";
import { describeSqlColumns } from "../checks/describe-sql-columns";
import { parseStatement } from "../checks/statement/parse-statement";
import { findFieldProfile, planPointQueries } from "./drill-down-handler";
import type { ToolHandlers } from "./handlers";
import { createToolResult } from "./tool-result";

export const handlers: ToolHandlers<typeof semanticTools> = {
  semantic_model: async ({ database, knownVersion }, context) => {
    const catalog = await loadCatalog(context.services, await context.resolve(database));
    const { version, model } = await loadSemanticModel(context.services, catalog);
    return createToolResult({ version, model: version === knownVersion ? undefined : model }, "");
  },

  compile_query: async ({ database, query, ...calendar }, context) => {
    const catalog = await loadCatalog(context.services, await context.resolve(database));
    const { sql, columns, assumptions } = await compileSemanticQuery(context, catalog, query, calendar);
    const columnInfo = describeColumns(
      query,
      { columns },
      calendar,
      (field) => String(findFieldProfile(catalog, field)?.max).match(/^\d{4}-\d\d-\d\d/)?.[0],
    );
    return createToolResult({ sql, columns, assumptions, columnInfo }, "");
  },

  describe_columns: async ({ database, sql, names }, context) => {
    const catalog = await loadCatalog(context.services, await context.resolve(database));
    const { model } = await loadSemanticModel(context.services, catalog);
    const [select] = parseStatement(sql, createTableFinder(catalog)).selects;
    return createToolResult({ columnInfo: describeSqlColumns(model, select, names) }, "");
  },

  plan_drill_down: async (input, context) => {
    const catalog = await loadCatalog(context.services, await context.resolve(input.database));
    return createToolResult(await planPointQueries(context, catalog, input), "");
  },
};
