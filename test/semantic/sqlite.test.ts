import { test } from "vitest";
import { sqliteDialect } from "@/core/sql/dialects/sqlite";
import { createSqliteConnection } from "../sqlite-connection";
import { checkRandomQueries } from "./check-queries";
import { generateDataset } from "./dataset";
import { listLoadStatements } from "./load-statements";
import { storageCases } from "./time-storages";

test.each(storageCases)(
  "random queries give the naive evaluator's rows, with times as $storage",
  async ({ storage, seed }) => {
    const dataset = await generateDataset(seed, storage);
    await using connection = await createSqliteConnection(listLoadStatements(dataset, sqliteDialect).join(";"));
    await checkRandomQueries(connection, dataset, { seed, numRuns: 80 });
  },
);
