import { beforeAll, describe, test } from "vitest";
import { readLimits } from "@/core/contract/limits";
import { parseServerUrl } from "@/core/contract/server-address";
import type { ConformanceEngine } from "@/mcp-server/connectors/conformance/engine";
import { describeConformance } from "@/mcp-server/connectors/conformance/suite";
import { openConnection } from "@/mcp-server/connectors/registry";
import { checkRandomQueries } from "../semantic/check-queries";
import { generateDataset } from "../semantic/dataset";
import { listLoadStatements } from "../semantic/load-statements";
import { storageCases } from "../semantic/time-storages";
import { createServerDatabase, executeAsSuperuser, getServerUrl, serverStartTimeoutMs } from "./databases";
import { isServerMissing, type ServerName } from "./programs";

/** A connection as a job gets it. */
export function connectToServer(url: string, signal = new AbortController().signal, env = {}) {
  const options = { dataDir: "", allowWrites: false, limits: readLimits(env), signal };
  return openConnection({ engine: parseServerUrl(url).engine, url }, options);
}

/** Declares tests that need `server`, and skips them if it is not installed. */
export function describeServer(server: ServerName, declareTests: () => void) {
  describe.skipIf(isServerMissing(server))(server, () => {
    beforeAll(async () => void (await getServerUrl(server)), serverStartTimeoutMs);
    declareTests();
  });
}

/** The conformance suite, and `queryCount` random semantic queries for each way of storing a time. */
export function describeServerConformance(
  server: ServerName,
  engine: Omit<ConformanceEngine, "createDatabase">,
  queryCount: number,
) {
  describeServer(server, () => {
    describeConformance({
      ...engine,
      async createDatabase() {
        const url = await createServerDatabase(server);
        return {
          execute: async (sql) => void (await executeAsSuperuser(url, sql)),
          withConnection: async (use, signal) => use(await connectToServer(url, signal)),
        };
      },
    });

    test.each(storageCases)(
      "random semantic queries give the expected rows, with times as $storage",
      async ({ storage, seed }) => {
        const dataset = await generateDataset(seed, storage);
        const url = await createServerDatabase(server);
        const connection = await connectToServer(url);
        await executeAsSuperuser(url, ...listLoadStatements(dataset, connection.dialect));
        await checkRandomQueries(connection, dataset, { seed, numRuns: queryCount });
      },
      serverStartTimeoutMs,
    );
  });
}
