import pluralize from "pluralize";
import { z } from "zod";
import { getDefinitionKey } from "@/core/semantic/definitions/definition-key";
import type { Entity, SemanticModel } from "@/core/semantic/semantic-model";
import { foldText } from "@/core/text/words";
import type { Actor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";
import { canEditRecord, type SourceIdentity } from "./access";
import {
  createColumnRow,
  createFilterRow,
  createJoinRow,
  createMetricRow,
  createSavedRow,
  type DefinitionRow,
  listDerivedRows,
} from "./definition-rows";
import { convertFormulaNotes } from "./formula-notes";

const optionalText = z.string().optional().catch(undefined);

/** The page's query string. `table`, `column` and `metric` name the item to open. */
export const viewRequestSchema = z.object({
  search: z.string().trim().catch(""),
  page: z.coerce.number().int().min(1).optional().catch(undefined),
  table: optionalText,
  column: optionalText,
  metric: optionalText,
});

export interface TableView {
  name: string;
  /** What one row is. */
  summary: string;
  isOpen: boolean;
  rows: DefinitionRow[];
}

export interface DefinitionsView {
  problems: DefinitionRow[];
  metrics: DefinitionRow[];
  synonyms: DefinitionRow[];
  /** The grains and lists that users rejected. */
  rejections: DefinitionRow[];
  /** One page of the tables that match the search. */
  tables: TableView[];
  page: number;
  pageCount: number;
  /** The key of the row that the URL names. */
  focusKey?: string;
}

const tablesPerPage = 20;
const maxOpenTableCount = 3;
const roleOrder = ["time", "measure", "dimension", "identifier"];

/** The entity of the stored table that a grain or a list was inferred in. */
function findOwnerName({ joins }: SemanticModel, { name, source }: Entity): string {
  if (source.type === "table") return name;
  const join = joins.find(({ from, to }) => from.table === name || to.table === name);
  return (join?.from.table === name ? join.to.table : join?.from.table) ?? name;
}

function summarizeTable({ key, fields, label, name }: Entity, derived: Entity[]): string {
  const grain = derived.find(({ source }) => source.type === "grouped");
  if (grain)
    return `One row is a line; the lines with the same ${grain.key.join(" and ")} make up one ${pluralize.singular(grain.label ?? "group")}.`;
  const isStoredKey = key.length > 0 && key.every((column) => fields.some((field) => field.name === column));
  return isStoredKey ? `One row for each ${key.join(" and ")}.` : `One row is one record of ${label ?? name}.`;
}

export async function loadDefinitionsView(
  actor: Actor,
  source: SourceIdentity,
  request: z.output<typeof viewRequestSchema>,
): Promise<DefinitionsView> {
  await convertFormulaNotes(actor, source);
  const database = source.key;
  const [output, { definitions }] = await Promise.all([
    callTool(actor, "semantic_model", { database }),
    callTool(actor, "list_definitions", { database }),
  ]);
  const model = output.model as SemanticModel;
  const savedByKey = new Map(
    definitions.map((saved) => [
      getDefinitionKey(saved.definition),
      { ...saved, isEditable: canEditRecord(actor, saved) },
    ]),
  );
  const savedRows = [...savedByKey.values()].map((saved) => createSavedRow(saved));

  /** Merges each row with its saved definition, and appends the saved definitions that have no row. */
  function mergeSaved(rows: DefinitionRow[], isIncluded: (row: DefinitionRow) => boolean): DefinitionRow[] {
    const keys = new Set(rows.map(({ key }) => key));
    const merged = rows.map((row) => {
      const saved = savedByKey.get(row.key);
      return saved ? createSavedRow(saved, row) : row;
    });
    return [...merged, ...savedRows.filter((row) => !keys.has(row.key) && isIncluded(row))].filter(
      ({ saved }) => !saved?.problem,
    );
  }
  const matchesSearch = (...texts: (string | undefined)[]): boolean =>
    texts.some((text) => text !== undefined && foldText(text).includes(foldText(request.search)));
  const listRows = (type: string, rows: DefinitionRow[]): DefinitionRow[] =>
    mergeSaved(rows, ({ saved }) => saved?.definition.type === type).filter((row) =>
      matchesSearch(row.title, row.formula, row.detail),
    );

  const groups = Map.groupBy(model.entities, (entity) => findOwnerName(model, entity));
  const matching = model.entities.filter(
    ({ name, source, fields }) => source.type === "table" && matchesSearch(name, ...fields.map((field) => field.name)),
  );
  const focused = model.entities.find(({ name }) => name === request.table);
  const focusedTable = focused && findOwnerName(model, focused);
  const focusedIndex = matching.findIndex(({ name }) => name === focusedTable);
  const focusedPage = Math.floor(Math.max(0, focusedIndex) / tablesPerPage) + 1;
  const pageCount = Math.max(1, Math.ceil(matching.length / tablesPerPage));
  const page = Math.min(request.page ?? focusedPage, pageCount);
  const derivedNames = new Set(model.entities.filter(({ source }) => source.type !== "table").map(({ name }) => name));

  const tables = matching.slice((page - 1) * tablesPerPage, page * tablesPerPage).map((entity): TableView => {
    const { name } = entity;
    const derived = (groups.get(name) ?? []).filter((other) => other !== entity);
    const fields = entity.fields
      .filter((field) => matchesSearch(name, field.name))
      .toSorted((first, second) => roleOrder.indexOf(first.role) - roleOrder.indexOf(second.role));
    const joins = model.joins.filter(({ from, to }) => from.table === name && !derivedNames.has(to.table));
    const isJoinOfTable = ({ saved }: DefinitionRow): boolean =>
      saved?.definition.type === "join" && saved.definition.from.table === name;
    const rows = [
      ...listDerivedRows(model, entity, derived),
      ...mergeSaved([createFilterRow(entity), ...joins.map(createJoinRow)], isJoinOfTable),
      ...mergeSaved(
        fields.map((field) => createColumnRow(entity, field)),
        () => false,
      ),
    ];
    return {
      name,
      summary: summarizeTable(entity, derived),
      isOpen: matching.length <= maxOpenTableCount || name === focusedTable,
      rows,
    };
  });

  return {
    problems: savedRows.filter(({ saved }) => saved?.problem),
    metrics: listRows("metric", model.metrics.map(createMetricRow)),
    synonyms: listRows("synonym", []),
    rejections: listRows("rejection", []),
    tables,
    page,
    pageCount,
    focusKey: getFocusKey(request, focused, focusedTable),
  };
}

function getFocusKey(
  { metric, column }: z.output<typeof viewRequestSchema>,
  entity?: Entity,
  table?: string,
): string | undefined {
  if (metric !== undefined) return getDefinitionKey({ type: "metric", name: metric, formula: null });
  if (!entity || table === undefined) return undefined;
  if (column !== undefined && entity.source.type !== "elements")
    return getDefinitionKey({ type: "column", table, column });
  return getDefinitionKey(
    entity.name === table ? { type: "filter", table, formula: null } : { type: "rejection", table: entity.name },
  );
}
