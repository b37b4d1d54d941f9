import type { Cell, Rows } from "@/core/contract/rows";
import type { Results } from "@/core/contract/tools/search";
import { compileQuery } from "@/core/sql/compile-query";
import { createLiteral } from "@/core/sql/expressions";
import type { SelectQuery } from "@/core/sql/select-query";
import { connectWithCache } from "../../columnar-cache/connect";
import type { DatabaseLocation, EngineValue, RowBatch } from "../../connectors/connection";
import type { DatabaseJobContext } from "../../connectors/job-context";
import { RowCollector } from "../../query/read-rows";
import type { Pagination } from "../plan/page";
import type { Statement } from "../plan/statement";

/** Compiles and runs the queries of one job. */
export class StatementReader {
  constructor(private readonly job: DatabaseJobContext) {}

  async readResults(location: DatabaseLocation, { query, names }: Statement, page: Pagination): Promise<Results> {
    const { rows, truncated } = await this.readPage(location, query, page);
    const total = page.count ? await this.countRows(location, query) : undefined;
    return { results: rows.map((cells) => toRecord(names, cells)), truncated, total };
  }

  async readPage(
    location: DatabaseLocation,
    query: SelectQuery,
    { limit, offset }: Pagination,
  ): Promise<Omit<Rows, "elapsed_ms">> {
    const collector = new RowCollector(limit, this.job.limits);
    // One extra row shows that the result is truncated.
    for await (const batch of await this.execute(location, { ...query, limit: limit + 1, offset })) {
      if (!collector.add(batch)) break;
    }
    return collector.getRows();
  }

  async readAll(location: DatabaseLocation, query: SelectQuery): Promise<EngineValue[][]> {
    return (await Array.fromAsync(await this.execute(location, query))).flatMap(({ rows }) => rows);
  }

  async countRows(location: DatabaseLocation, query: SelectQuery): Promise<number> {
    // An aggregate has aliases, and needs its select list. The columns of a join may share names.
    const select = query.select[0]?.alias ? query.select : [{ expression: createLiteral(1), alias: "one" }];
    const [row] = await this.readAll(location, {
      select: [{ expression: { type: "aggregate", name: "count", args: [] } }],
      from: { type: "query", alias: "results", query: { ...query, select, orderBy: [] } },
    });
    return Number(row?.[0] ?? 0);
  }

  async isIndexSearch(location: DatabaseLocation, query: SelectQuery): Promise<boolean> {
    const connection = await this.job.connect(location);
    const sql = compileQuery(query, connection.dialect);
    if (Buffer.byteLength(sql) > this.job.limits.sqlBytes) return false;
    const { plan, full_scans } = await connection.explainQuery({ sql });
    return full_scans.length === 0 && !plan.some((line) => /^\W*SCAN /.test(line));
  }

  private async execute(location: DatabaseLocation, query: SelectQuery): Promise<AsyncIterable<RowBatch>> {
    const connection = await connectWithCache(this.job, location);
    return connection.executeRead({ sql: compileQuery(query, connection.dialect) }, { isGenerated: true });
  }
}

export function queryTable(
  { location, statement, page }: { location: DatabaseLocation; statement: Statement; page: Pagination },
  job: DatabaseJobContext,
): Promise<Results> {
  return new StatementReader(job).readResults(location, statement, page);
}

export function toRecord(names: string[], cells: Cell[]): Record<string, Cell> {
  return Object.fromEntries(names.map((name, index) => [name, cells[index] ?? null]));
}
