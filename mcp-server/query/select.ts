import type { Rows } from "@/core/contract/rows";
import { getByName } from "@/core/contract/similar-names";
import { compileQuery } from "@/core/sql/compile-query";
import { connectWithCache } from "../columnar-cache/connect";
import type { DatabaseLocation } from "../connectors/connection";
import type { DatabaseJobContext } from "../connectors/job-context";
import { type LimitedQuery, readRows } from "./read-rows";

export interface SelectRequest extends LimitedQuery {
  location: DatabaseLocation;
}

interface PreviewRequest {
  location: DatabaseLocation;
  table: string;
  limit?: number;
  offset?: number;
}

const previewRows = 20;

export async function runSelect({ location, ...query }: SelectRequest, job: DatabaseJobContext): Promise<Rows> {
  return readRows(await connectWithCache(job, location), query, job.limits);
}

export async function previewTable(request: PreviewRequest, job: DatabaseJobContext): Promise<Rows> {
  const { offset, limit = Math.min(previewRows, job.limits.maxRows) } = request;
  const connection = await job.connect(request.location);
  const table = getByName("table", await connection.listTableNames(), request.table);
  const sql = compileQuery(
    {
      select: [{ expression: { type: "allColumns" } }],
      from: { type: "table", table: table.id },
      limit: limit + 1,
      offset,
    },
    connection.dialect,
  );
  return readRows(connection, { sql, limit }, job.limits);
}
