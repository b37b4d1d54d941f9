import type { Expression, SemanticQuery } from "@/core/semantic/semantic-query";
import { writeTempFile } from "./import-file";
import { startTestServer } from "./mcp-server";
import { makeDatabase } from "./temp-files";

interface AskOptions extends Omit<Partial<SemanticQuery>, "dimensions" | "measures"> {
  by?: Expression[];
  timeZone?: string;
}

export const createField = (entity: string, name: string) => ({ type: "field", entity, name }) as const;
export const createCount = (entity: string): Expression => ({ type: "aggregate", name: "count", args: [], entity });
export const createMetric = (name: string): Expression => ({ type: "metric", name });
export const createAggregate = (name, entity: string, field: string): Expression => ({
  type: "aggregate",
  name,
  args: [createField(entity, field)],
});
export const createBucket = (unit, entity: string, field: string): Expression => ({
  type: "timeBucket",
  unit,
  args: [createField(entity, field)],
});
export const buildSeriesCte = (rowCount: number) =>
  `WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < ${rowCount})`;

/** Serves each source: SQL for a name that ends in `.db`, and otherwise a file's content. */
export async function startSemanticServer(sources: Record<string, string | Buffer>) {
  const paths = Object.fromEntries(
    Object.entries(sources).map(([name, content]) => [
      name,
      name.endsWith(".db") ? makeDatabase(String(content), name) : writeTempFile(name, content).path,
    ]),
  );
  const server = await startTestServer({ files: Object.values(paths), forApp: true });
  const getModel = async (database: string) => (await server.call("semantic_model", { database })).model;
  const getEntity = async (database: string, entity: string) =>
    (await getModel(database)).entities.find(({ name }) => name === entity);
  return {
    ...server,
    paths,
    getModel,
    getEntity,
    getField: async (database: string, entity: string, field: string) =>
      (await getEntity(database, entity)).fields.find(({ name }) => name === field),
    /** Compiles and runs one measure, sorted by its dimensions. */
    async ask(database: string, measure: Expression, { by = [], timeZone = "UTC", ...options }: AskOptions = {}) {
      const dimensions = by.map((expression, index) => ({ name: `dimension_${index}`, expression }));
      const stages = by.length > 0 ? [{ type: "sort", keys: dimensions.map(({ name }) => ({ name })) }] : [];
      const query = { dimensions, measures: [{ name: "result", expression: measure }], stages, ...options };
      const compiled = await server.call("compile_query", { database, query, timeZone, today: "2026-06-15" });
      const { rows } = await server.call("run_select", { database, sql: compiled.sql, limit: 100 });
      const listMessages = (isWarning: boolean) =>
        compiled.assumptions.filter((item) => Boolean(item.isWarning) === isWarning).map(({ message }) => message);
      return { ...compiled, rows, remarks: listMessages(false), warnings: listMessages(true) };
    },
  };
}

export type SemanticServer = Awaited<ReturnType<typeof startSemanticServer>>;
