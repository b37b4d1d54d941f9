import { getRequestedId } from "@/core/contract/federation";
import { createLimitError, maxResultTextBytes } from "@/core/contract/limits";
import type { DatabaseSchema, ValueMatch } from "@/core/contract/schema";
import { getByName } from "@/core/contract/similar-names";
import type { schemaTools } from "@/core/contract/tools/schema";
import { type Catalog, listChangedTables, listTableJoins } from "../catalog/catalog";
import { loadDefinedCatalog } from "../catalog/defined-catalog";
import { assessExposure } from "../catalog/exposure";
import { traceForm } from "../catalog/form-lineage";
import { formatTableDescription, formatTableList } from "../catalog/prompt/listing-text";
import { loadSchemaFormatter } from "../catalog/prompt/load-schema-text";
import { createNameQuoter } from "../catalog/prompt/name-quoter";
import { findValueMatches, warmValueIndexes } from "../catalog/value-lookup";
import { countViewRows, profileView } from "../catalog/view-statistics";
import { checkResult } from "../checks/check-result";
import { traceStatementsJob } from "../query/jobs";
import type { ToolContext } from "./context";
import type { ToolHandlers } from "./handlers";
import { findSourceOrFederation } from "./resolve";
import { createToolResult } from "./tool-result";

/** A conservative estimate: DDL takes more tokens than prose. */
const bytesPerToken = 3;

async function openCatalog(context: ToolContext, database?: string, table?: string): Promise<Catalog> {
  return loadDefinedCatalog(context.services, await context.resolve(database, table));
}

/** All callers share a catalog, and each may know its database by another id. */
function identifyDatabase(context: ToolContext, { source }: Catalog): Pick<DatabaseSchema, "database" | "dialect"> {
  return {
    database: findSourceOrFederation(context.sources, source.key).id,
    dialect: context.toPublicSource(source).dialect,
  };
}

async function matchQuestion(context: ToolContext, catalog: Catalog, question = ""): Promise<ValueMatch[]> {
  if (question.length > context.limits.questionChars)
    throw createLimitError("The question", question.length, "questionChars", context.limits);
  return question ? findValueMatches(context.services, catalog, question, context.signal) : [];
}

export const handlers: ToolHandlers<typeof schemaTools> = {
  list_tables: async ({ database }, context) => {
    const catalog = await openCatalog(context, database);
    const profiles = await countViewRows(context, catalog);
    const tables = profiles.map(({ name, kind, rowCount, countEstimated = false, error }) => {
      return { name, kind, rowCount, estimated: countEstimated, error };
    });
    return createToolResult({ tables }, formatTableList(profiles, createNameQuoter(catalog)));
  },

  describe_table: async ({ database, table: name }, context) => {
    const catalog = await openCatalog(context, database, name);
    const profile = getByName("table", catalog.tables, name);
    const table = catalog.unread.includes(profile.name) ? await profileView(context, catalog, profile) : profile;
    const joins = listTableJoins(catalog, table);
    const notes = (await loadSchemaFormatter(context.services, catalog)).describeTable(table);
    return createToolResult(
      { ...table, joins },
      formatTableDescription(table, joins, notes, createNameQuoter(catalog)),
    );
  },

  get_schema: async ({ question = "", ...request }, context) => {
    const catalog = await openCatalog(context, getRequestedId(context.sources, request));
    const matches = await matchQuestion(context, catalog, question);
    const formatter = await loadSchemaFormatter(context.services, catalog);
    const { stable, relevant, omitted } = formatter.fit({ question, matches, maxBytes: maxResultTextBytes });
    const omittedNames = new Set(omitted);
    const tables = catalog.tables.filter(({ name }) => !omittedNames.has(name));
    const joins = catalog.joins.filter(({ from, to }) => !omittedNames.has(from.table) && !omittedNames.has(to.table));
    return createToolResult(
      { ...identifyDatabase(context, catalog), tables, joins, matches, omitted },
      `${stable}\n${relevant}`.trimEnd(),
    );
  },

  full_schema: async ({ database, question, knownVersion }, context) => {
    const catalog = await openCatalog(context, database);
    const matches = await matchQuestion(context, catalog, question);
    // The page requests the schema on load, seconds before the first question, so warm the indexes now.
    if (!question) warmValueIndexes(context.services, catalog);
    const { version } = catalog;
    const changedTables = listChangedTables(catalog, knownVersion);
    const { tables, joins } = changedTables ? { tables: changedTables, joins: [] } : catalog;
    return createToolResult(
      {
        ...identifyDatabase(context, catalog),
        version,
        isDelta: changedTables !== undefined,
        tables,
        joins,
        matches,
        omitted: [],
      },
      "",
    );
  },

  schema_prompt: async ({ database, question, tokens, focus }, context) => {
    const catalog = await openCatalog(context, database);
    const matches = await matchQuestion(context, catalog, question);
    const formatter = await loadSchemaFormatter(context.services, catalog);
    const { stable, relevant } = formatter.fit({ question, matches, focus, maxBytes: tokens * bytesPerToken });
    return createToolResult({ stable, relevant }, "");
  },

  trace_statements: async ({ database, statements }, context) => {
    const { source, tables } = await openCatalog(context, database);
    const lineages = await context.run(traceStatementsJob, { location: source.location, statements });
    return createToolResult({ exposures: lineages.map((lineage) => lineage && assessExposure(lineage, tables)) }, "");
  },

  trace_form: async ({ database, form, names }, context) => {
    const { tables } = await openCatalog(context, database);
    const lineage = traceForm(form, names, tables);
    return createToolResult({ exposure: lineage ? assessExposure(lineage, tables) : null }, "");
  },

  check_result: async ({ database, ...query }, context) => {
    return createToolResult({ findings: await checkResult(context, await openCatalog(context, database), query) });
  },
};
