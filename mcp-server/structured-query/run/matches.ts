import type { Cell } from "@/core/contract/rows";
import type { OpenSearchIndex } from "../../search/index/open-index";
import type { Ranker } from "../../search/rank/ranker";
import type { Pagination } from "../plan/page";
import type { TableSearchPlan } from "../plan/search-plan";
import { restrictToKeys, type Statement } from "../plan/statement";
import { findCandidateDocs } from "./prefilter";
import type { StatementReader } from "./select";

interface MatchedRow {
  key: string;
  score: number;
  cells: Cell[];
}

/** Factor by which the candidate count grows when filters leave too few rows. */
const candidateGrowthFactor = 8;

/** The docs of one table that match a query, with lookup of their rows. */
export class TableMatches {
  private hasTriedPrefilter = false;

  constructor(
    private readonly index: OpenSearchIndex,
    private ranker: Ranker,
    private readonly plan: TableSearchPlan,
    private readonly reader: StatementReader,
  ) {}

  /** The plan's statement over every matching row. */
  async buildFullStatement(): Promise<Statement> {
    await this.applyPrefilter();
    // Identical rows of a view share a key, and one key selects all of them.
    const keys = [...new Set(this.getKeys(this.ranker.getMatchingDocs()))];
    return { ...this.plan.statement, query: this.restrictQuery(this.plan.statement.query, keys) };
  }

  async count(): Promise<number> {
    await this.applyPrefilter();
    const { length } = this.ranker.getMatchingDocs();
    if (this.plan.isOneResultPerMatch || length === 0) return length;
    return this.reader.countRows(this.plan.location, (await this.buildFullStatement()).query);
  }

  /** Fetches the top candidates, increasing their number until a full page passes the filters. */
  async readPage(page: Pagination, shouldReadAllMatches = false): Promise<{ rows: MatchedRow[]; truncated: boolean }> {
    const { location, statement, isOneResultPerMatch } = this.plan;
    const initialCount = (page.offset + page.limit + 1) * (isOneResultPerMatch ? 1 : candidateGrowthFactor);
    for (
      let candidateCount = shouldReadAllMatches ? Infinity : initialCount;
      ;
      candidateCount *= candidateGrowthFactor
    ) {
      if (candidateCount > initialCount) {
        await this.applyPrefilter();
        this.ranker.scoreAll();
      }
      const hits = this.ranker.getTopHits(candidateCount);
      if (hits.length === 0) return { rows: [], truncated: false };
      const hitKeys = this.getKeys(hits.map(({ doc }) => doc));
      const candidates = new Map(hits.map(({ score }, position) => [hitKeys[position] ?? "", score]));
      const [keys, scores] = [[...candidates.keys()], [...candidates.values()]];
      const query = this.restrictQuery(statement.query, keys, scores);
      const { rows, truncated } = await this.reader.readPage(location, query, page);
      if (!truncated && hits.length === candidateCount) continue;
      const matchedRows = rows.map(([position, ...cells]) => {
        return { key: keys[Number(position)] as string, score: scores[Number(position)] as number, cells };
      });
      return { rows: matchedRows, truncated };
    }
  }

  /** Reads the full searched texts for `keys`; result cells may be truncated or not selected. */
  async readTexts(keys: string[]): Promise<string[][]> {
    if (keys.length === 0) return [];
    const rows = await this.reader.readAll(this.plan.location, this.restrictQuery(this.plan.textQuery, keys));
    const texts = new Map(rows.map(([position, ...row]) => [Number(position), row.map((text) => String(text ?? ""))]));
    return keys.map((_, position) => texts.get(position) ?? []);
  }

  /** Restricts ranking to rows that pass the filter. Looking up many matches is slow when few of them pass. */
  private async applyPrefilter(): Promise<void> {
    if (this.hasTriedPrefilter) return;
    this.hasTriedPrefilter = true;
    const docs = await findCandidateDocs(this.index, this.plan, this.reader);
    if (docs) this.ranker = this.ranker.restrictTo(docs);
  }

  private getKeys(docs: ArrayLike<number>): string[] {
    const { reader } = this.index;
    // Rowids are already in memory as tiebreaks, and are exact up to 2^53.
    const { tiebreaks } = reader.getStatistics();
    const rowids = this.index.rowKey.isRowId ? Array.from(docs, (doc) => tiebreaks[doc]) : undefined;
    return rowids?.every(Number.isSafeInteger) ? rowids.map(String) : reader.getKeys(docs);
  }

  private restrictQuery(query: Statement["query"], keys: string[], scores?: number[]): Statement["query"] {
    return restrictToKeys(query, { key: this.index.rowKey, keys, scores, columnTypes: this.plan.columnTypes });
  }
}

/** Six significant digits distinguish hits; more would waste model tokens. */
export function roundScore(score: number): number {
  return Number(score.toPrecision(6));
}
