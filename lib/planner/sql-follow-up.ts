import { isStoredOnEveryRow } from "@/core/semantic/flat-table";
import { getModelIndex } from "@/core/semantic/model-index";
import type { Entity } from "@/core/semantic/semantic-model";
import { isDerivedField } from "@/core/semantic/semantic-model";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import { isReservedWord } from "@/core/sql/quote-if-needed";
import { getKeyword, isIdentifier, type SqlToken, tokenizeSql, unquoteToken } from "@/core/sql/sql-tokens";
import { createToolCall, type PlannerAction } from "./action";
import { maxRisk } from "./confidence";
import { interpretQuestion, type QuestionContext } from "./interpret";
import { describeFilters } from "./languages/en/reading";
import { describePlainResult } from "./languages/en/sentence";
import type { QueryRequest } from "./request";
import { createEmptyRequest } from "./request";

interface TableMention {
  entity: Entity;
  token: SqlToken;
  hasAlias: boolean;
}

/** The parts of a request that a follow-up to SQL must leave unchanged. */
const shapeKeys = ["sql", "outputs", "groups", "order", "limit", "share", "change", "running", "about"] as const;

/** The unqualified table names that follow FROM or JOIN. */
function listTableMentions(sql: string, entities: Entity[]): TableMention[] {
  const tokens = tokenizeSql(sql);
  return tokens.flatMap((token, index) => {
    const next = tokens[index + 1];
    if (!isIdentifier(token) || !/^(?:FROM|JOIN)$/.test(getKeyword(tokens[index - 1])) || next?.text === ".") return [];
    const entity = entities.find(
      ({ name, source }) => source.type === "table" && name.toLowerCase() === unquoteToken(token).toLowerCase(),
    );
    const keyword = getKeyword(next);
    const hasAlias =
      keyword === "AS" ||
      (isIdentifier(next) && !isReservedWord(keyword) && !/^(?:LEFT|RIGHT|FULL|INNER|CROSS|NATURAL)$/.test(keyword));
    return entity ? { entity, token, hasAlias } : [];
  });
}

/**
 * Answers a follow-up to SQL that the planner did not write, if it only asks for a chart or adds a filter. A filter
 * replaces the statement's finest table with a subquery of its matching rows, so it applies before any aggregation.
 */
export function answerSqlFollowUp(sql: string, context: QuestionContext): PlannerAction | undefined {
  const index = getModelIndex(context.schema.model);
  const mentions = listTableMentions(sql, index.model.entities);
  const finest = index.findFinestEntity(mentions.map(({ entity }) => entity.name));
  const table = finest ?? index.model.entities[0]?.name ?? "";
  const base: QueryRequest = { ...createEmptyRequest(), subject: table, outputs: [{ table }], sql };
  const reading = interpretQuestion({ ...context, previous: context.previous ?? base });
  if (!("query" in reading) || reading.risk > maxRisk) return undefined;
  const { request, catalog, query } = reading;
  const serializeShape = (source: QueryRequest): string => JSON.stringify(shapeKeys.map((key) => source[key]));
  if (serializeShape(request) !== serializeShape(base) || query.measures.length > 0) return undefined;

  const scope =
    request.filters.length > 0 ? `, on the rows of ${table}${describeFilters(request.filters, catalog, table)}` : "";
  const action = createToolCall("run_select", { sql, chart: request.chart }, (result) => ({
    text: `${describePlainResult(result)}\n\nI ran the previous query again${scope}.`,
    plan: request,
  }));
  if (request.filters.length === 0) return action;

  const [mention, ...repeats] = mentions.filter(({ entity }) => entity.name === finest);
  const fields = mention?.entity.fields.filter((field) => !isDerivedField(field)) ?? [];
  // A column that a flat table fills once for each group would be read from the group, and so differ from the stored one.
  const hasGroupColumn = fields.some(
    ({ name, grainEntity }) => grainEntity && !isStoredOnEveryRow(index.getEntity(grainEntity), name),
  );
  if (!mention || repeats.length > 0 || hasGroupColumn) return undefined;
  const rows: SemanticQuery = {
    ...query,
    entity: table,
    dimensions: fields.map(({ name, column = name }) => ({
      name: column,
      expression: { type: "field", entity: table, name },
      asStored: true,
    })),
    stages: [],
    distinct: false,
    ignoreDefaultFilters: true,
  };
  const { token, hasAlias } = mention;
  const embedSql = (rowsSql: string): string =>
    `${sql.slice(0, token.start)}(\n${rowsSql}\n)${hasAlias ? "" : ` AS ${token.text}`}${sql.slice(token.end)}`;
  return { ...action, query: rows, embedSql };
}
