import { test } from "vitest";
import { duckdbDialect } from "@/core/sql/dialects/duckdb";
import { connectToDuckdbFile, makeDuckdbFile } from "../duckdb-files";
import { checkRandomQueries } from "./check-queries";
import { generateDataset } from "./dataset";
import { listLoadStatements } from "./load-statements";
import { storageCases } from "./time-storages";

test.each(storageCases)(
  "random queries give the naive evaluator's rows, with times as $storage",
  async ({ storage, seed }) => {
    const dataset = await generateDataset(seed, storage);
    const path = await makeDuckdbFile(listLoadStatements(dataset, duckdbDialect).join(";"));
    await using connection = await connectToDuckdbFile(path);
    await checkRandomQueries(connection, dataset, { seed, numRuns: 25 });
  },
);
