import { Temporal } from "temporal-polyfill";
import type { z } from "zod";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import type { ColumnProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import {
  canDrillDown,
  createGroupTest,
  expandForDrillDown,
  fixPeriods,
  planDrillDown,
} from "@/core/semantic/drill-down";
import type { FieldReference } from "@/core/semantic/semantic-query";
import type { semanticTools } from "@/core/semantic/tools";
import { combinePredicates } from "@/core/semantic/traverse-query";
import type { SqlValue } from "@/core/sql/select-query";
import type { Catalog } from "../catalog/catalog";
import { compileSemanticQuery, loadSemanticModel } from "../catalog/semantic/source-model";
import { createTableFinder } from "../checks/check-result";
import { buildGroupRowsSql } from "../checks/list-group-rows";
import { parseStatement, type Select } from "../checks/statement/parse-statement";
import { joinTokens } from "../checks/statement/tokens";
import { selectWithCache } from "../query/result-cache";
import type { ToolContext } from "./context";

type DrillDownTool = (typeof semanticTools)["plan_drill_down"];
type Group = Record<string, SqlValue>;

const maxReadableValues = 50;

export function findFieldProfile({ tables }: Catalog, { entity, name }: FieldReference): ColumnProfile | undefined {
  return findByName(findByName(tables, entity)?.columns ?? [], name);
}

/** The types of the result columns, on the engines that need a literal to have its operand's type. */
async function readResultTypes(context: ToolContext, { dialect, source }: Catalog, select: Select): Promise<string[]> {
  if (!select.clauses.GROUP || dialect.name === "sqlite" || dialect.name === "duckdb") return [];
  const sql = `${select.prefix} SELECT * FROM (${joinTokens(select.tokens)}) AS result LIMIT 0`;
  try {
    const { columns } = await selectWithCache({ location: source.location, sql, limit: 1 }, context);
    return columns.map(({ type }) => type);
  } catch (error) {
    // MySQL refuses a subquery with two columns of one name, and needs the types only for a FLOAT.
    if (dialect.name === "mysql" && isAskliteError(error)) return [];
    throw error;
  }
}

export async function planPointQueries(
  context: ToolContext,
  catalog: Catalog,
  { query: source, names, rows, column, timeZone, today }: z.infer<DrillDownTool["input"]>,
): Promise<z.infer<DrillDownTool["output"]>> {
  const emptyPlan = { filters: [], breakdowns: [] };
  const dialect = catalog.dialect.name;
  if ("sql" in source) {
    const [select] = parseStatement(source.sql, createTableFinder(catalog), dialect).selects;
    if (!select) return emptyPlan;
    const types = await readResultTypes(context, catalog, select);
    return { ...emptyPlan, rowsSql: buildGroupRowsSql(select, { groups: rows, column, types }, catalog.dialect) };
  }
  const isReadToday = today === Temporal.Now.plainDateISO(timeZone).toString();
  const query = isReadToday ? source.semantic : fixPeriods(source.semantic, today);
  if (!canDrillDown(query) || rows.flat().some((cell) => cell !== null && typeof cell === "object")) return emptyPlan;
  const { model } = await loadSemanticModel(context.services, catalog);
  const { dimensions, measures } = expandForDrillDown(model, query);
  const toGroup = (columnNames: string[], row: unknown[]): Group =>
    Object.fromEntries(columnNames.map((name, index) => [name, row[index] as SqlValue]));
  let groups = rows.map((row) => toGroup(names, row));

  // Customers are grouped by a hidden id and shown by name, so the ids are read again.
  if (dimensions.some(({ hidden }) => hidden)) {
    const tests = dimensions
      .filter(({ hidden }) => !hidden)
      .map(({ name, expression }) =>
        createGroupTest(expression, [...new Set(groups.map((group) => group[name] ?? null))]),
      );
    const outputs = { dimensions: dimensions.map((output) => ({ ...output, hidden: false })), stages: [] };
    const keyQuery = { ...query, ...outputs, filter: combinePredicates([query.filter, ...tests]) };
    const { sql, columns } = await compileSemanticQuery(context, catalog, keyQuery, { timeZone, today });
    const result = await selectWithCache(
      { location: catalog.source.location, sql, limit: context.limits.maxRows },
      context,
    );
    const candidates = new Set(
      result.rows.map((row) =>
        toGroup(
          columns.map(({ name }) => name),
          row,
        ),
      ),
    );
    const isSame = (outputs: typeof dimensions, left: Group, right: Group): boolean =>
      outputs.every(({ name, hidden }) => hidden || left[name] === right[name]);
    groups = groups.map((group) => {
      const sameLabel = [...candidates].filter((candidate) => isSame(dimensions, candidate, group));
      const match =
        sameLabel.length === 1 ? sameLabel[0] : sameLabel.find((candidate) => isSame(measures, candidate, group));
      if (!match)
        throw new AskliteError("conflict", "The data has changed since this result was read.", "Run the query again.");
      candidates.delete(match);
      return match;
    });
  }

  // Fields with few values make the most readable breakdowns, and one with a single value makes none.
  function rankField(field: FieldReference): number | undefined {
    const { distinct, secret, meanLength = 0 } = findFieldProfile(catalog, field) ?? {};
    if (secret || meanLength > 60 || (distinct !== undefined && distinct < 2)) return undefined;
    return distinct !== undefined && distinct <= maxReadableValues ? 0 : 1;
  }
  return planDrillDown(model, query, { measure: names[column] ?? "", groups }, rankField);
}
