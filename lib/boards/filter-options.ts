import { findSource } from "@/core/contract/federation";
import type { Source } from "@/core/contract/sources";
import { getModelIndex, type ModelIndex } from "@/core/semantic/model-index";
import type { FieldReference, SemanticQuery } from "@/core/semantic/semantic-query";
import type { Actor } from "@/lib/auth/actor";
import { getFieldKey } from "./filters/board-filters";
import { findFilterField, getQueryScope } from "./filters/query-scope";
import { loadBoard } from "./load-board";
import { loadModel } from "./load-model";
import { TileRunner } from "./run-tile";

interface SourceScope {
  source: Source;
  index: ModelIndex;
  /** The entities that can filter a semantic tile, nearest first. */
  entities: string[];
}

export interface FilterValues {
  values: (string | null)[];
  hasMore: boolean;
}

const maxValueCount = 100;

async function listSourceScopes(actor: Actor, boardId: string, signal?: AbortSignal): Promise<SourceScope[]> {
  const { board, sources } = await loadBoard(actor, boardId);
  const scopes: SourceScope[] = [];
  for (const [sourceKey, sourceTiles] of Map.groupBy(board.tiles, (tile) => tile.sourceKey)) {
    const source = findSource(sources, sourceKey);
    if (source?.kind !== "database") continue;
    const index = getModelIndex(await loadModel(actor, source, signal));
    const entities = sourceTiles.flatMap(({ query }) => {
      try {
        const scope = "semantic" in query ? getQueryScope(index, query.semantic) : undefined;
        return scope ? [...scope.direct, ...scope.related] : [];
      } catch {
        // The query names something that the model no longer has, which its tile reports.
        return [];
      }
    });
    scopes.push({ source, index, entities: [...new Set(entities)] });
  }
  return scopes;
}

/** The keys of the columns that reach at least one semantic tile. */
export async function listFilterKeys(actor: Actor, boardId: string, signal?: AbortSignal): Promise<string[]> {
  const keys = (await listSourceScopes(actor, boardId, signal)).flatMap(({ index, entities }) =>
    entities
      .map((name) => index.getEntity(name))
      // A grain's columns are also columns of its table.
      .filter(({ source }) => source.type !== "grouped")
      .flatMap(({ name: entity, fields }) =>
        fields
          .filter(({ role, valueType }) => (role === "dimension" || role === "identifier") && valueType !== "binary")
          .toSorted((first, second) => first.role.localeCompare(second.role))
          .map(({ name }) => getFieldKey({ entity, name })),
      ),
  );
  return [...new Set(keys)];
}

function buildValuesQuery(field: FieldReference, text: string): SemanticQuery {
  return {
    dimensions: [{ name: "value", expression: field }],
    measures: [{ name: "row_count", expression: { type: "aggregate", name: "count", args: [], entity: field.entity } }],
    filter: text ? { type: "matchText", pattern: { text, position: "anywhere" }, args: [field] } : undefined,
    stages: [
      { type: "sort", keys: [{ name: "value" }] },
      { type: "limit", count: maxValueCount + 1 },
    ],
  };
}

/** The first values, in order, that contain `text`. Empty for a SQL parameter that is named after no column. */
export async function listFilterValues(
  actor: Actor,
  boardId: string,
  { key, text }: { key: string; text: string },
  signal?: AbortSignal,
): Promise<FilterValues> {
  for (const { source, index, entities } of await listSourceScopes(actor, boardId, signal)) {
    const field = findFilterField(index, [...entities, ...index.model.entities.map(({ name }) => name)], key);
    if (!field) continue;
    if (index.getField(field).valueType === "boolean") return { values: ["true", "false"], hasMore: false };
    const tile = { sourceId: source.id, sourceKey: source.key, query: { semantic: buildValuesQuery(field, text) } };
    const { rows } = await new TileRunner(actor, [source], {}, signal).readRows(tile);
    const values = rows
      .slice(0, maxValueCount)
      .map(([value]) => (value === null || value === "" ? null : String(value)));
    return { values: [...new Set(values)], hasMore: rows.length > maxValueCount };
  }
  return { values: [], hasMore: false };
}
