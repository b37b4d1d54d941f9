import { defineJob } from "../runner-pool/job";

export const exportRowsToFileJob = defineJob(
  "exportRowsToFile",
  async () => (await import("./export-rows")).exportRowsToFile,
  { isBackground: true },
);
export const copyDatabaseJob = defineJob(
  "copyDatabase",
  async () => (await import("../connectors/sqlite/copy-database")).copyDatabase,
  {
    isBackground: true,
  },
);
