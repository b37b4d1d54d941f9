import { Temporal } from "temporal-polyfill";
import { AskliteError } from "@/core/contract/errors";
import { findSource } from "@/core/contract/federation";
import { toSearchInput, toStructuredQuery } from "@/core/contract/flat-queries";
import { tabulateResults } from "@/core/contract/hits";
import type { Source } from "@/core/contract/sources";
import type { UserCalendar } from "@/core/semantic/lowering-context";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import type { Actor } from "@/lib/auth/actor";
import { callTool, listSources } from "@/lib/mcp";
import {
  attachColumnInfo,
  attachNotices,
  checkRows,
  compileSemanticQuery,
  selectRows,
  selectSemanticRows,
} from "@/lib/sources/checked-select";
import { allSourcesId, type CheckedRows } from "@/lib/threads/chat-message";
import type { BoardRequest } from "./board-request";
import { type BoardFilters, getActiveFilters, listFilterLabels, parseFilters } from "./filters/board-filters";
import { type FilterEffect, filterSemanticQuery, filterSql } from "./filters/filter-query";
import { loadModel } from "./load-model";
import type { Tile } from "./tiles";

export interface TileRows extends CheckedRows {
  /** The statement that ran, with the filters applied. */
  sql?: string;
  /** Total number of search matches, if counted. */
  total?: number;
  filterEffect?: FilterEffect;
}

type RunnableTile = Pick<Tile, "sourceId" | "sourceKey" | "query">;

const emptyModel: SemanticModel = { entities: [], joins: [], metrics: [] };

/** Runs tiles under one set of filters, on one date. Each source's model is loaded at most once. */
export class TileRunner {
  private readonly filters: BoardFilters;
  private readonly calendar: UserCalendar;
  private readonly modelsBySourceKey = new Map<string, Promise<SemanticModel>>();

  constructor(
    private readonly actor: Actor,
    private readonly sources: Source[],
    { search = "", timeZone = Temporal.Now.timeZoneId() }: BoardRequest,
    private readonly signal?: AbortSignal,
  ) {
    this.filters = getActiveFilters(parseFilters(search));
    this.calendar = { timeZone, today: Temporal.Now.plainDateISO(timeZone).toString() };
  }

  async readRows(tile: RunnableTile): Promise<TileRows> {
    const { actor, signal, filters, calendar } = this;
    const { query } = tile;
    if ("text" in query) throw new AskliteError("invalid_request", "A text tile has no rows.");
    const source = this.getSource(tile);
    const context = { actor, source, signal };
    if ("semantic" in query) {
      const { query: filteredQuery, effect } =
        listFilterLabels(filters).length > 0
          ? filterSemanticQuery(query.semantic, { ...calendar, filters, model: await this.getModel(source) })
          : { query: query.semantic, effect: undefined };
      const compiled = await compileSemanticQuery(context, filteredQuery, calendar);
      return { ...(await selectSemanticRows(context, compiled)), sql: compiled.sql, filterEffect: effect };
    }
    if ("sql" in query) {
      const model = filters.dimensions.length > 0 ? await this.getModel(source) : emptyModel;
      const { sql, effect } = filterSql(query.sql, source?.dialect ?? "sqlite", { ...calendar, filters, model });
      return { ...(await attachColumnInfo(context, sql, await selectRows(context, sql))), sql, filterEffect: effect };
    }
    const startedAt = performance.now();
    const results = await ("search" in query
      ? callTool(actor, "search", toSearchInput(query.search, source?.id), { signal })
      : callTool(actor, "context_query", toStructuredQuery(query.form, source?.id), { signal }));
    return {
      ...tabulateResults(results),
      total: results.total,
      elapsed_ms: performance.now() - startedAt,
      readAt: Date.now(),
      filterEffect: { unreached: listFilterLabels(filters) },
    };
  }

  /** Adds the findings of the result checks. Returns `rows` itself if there are none. */
  async checkRows(tile: RunnableTile, rows: TileRows): Promise<TileRows> {
    // Compiled SQL has none of the mistakes that the checks look for, except for a tie at its LIMIT.
    const hasLimit = rows.semantic?.query.stages.some(({ type }) => type === "limit");
    if (rows.sql === undefined || hasLimit === false) return rows;
    const context = { actor: this.actor, source: this.getSource(tile), signal: this.signal };
    return attachNotices(rows, await checkRows(context, rows.sql, rows));
  }

  private async getModel(source: Source | undefined): Promise<SemanticModel> {
    if (!source) return emptyModel;
    return this.modelsBySourceKey.getOrInsertComputed(source.key, () => loadModel(this.actor, source, this.signal));
  }

  /** Finds the source by its key, since another file may have taken its id. */
  private getSource({ sourceId, sourceKey }: RunnableTile): Source | undefined {
    if (sourceKey === allSourcesId) return undefined;
    const source = findSource(this.sources, sourceKey);
    if (source) return source;
    const hint = "It was removed, is not being served, or is no longer shared with you.";
    throw new AskliteError("unknown_database", `The database ${sourceId} is not available.`, hint);
  }
}

export async function runTile(actor: Actor, tile: RunnableTile, request: BoardRequest = {}): Promise<TileRows> {
  const runner = new TileRunner(actor, await listSources(actor), request);
  return runner.checkRows(tile, await runner.readRows(tile));
}
