import { defineJob } from "../runner-pool/job";

export const importTablesJob = defineJob("importTables", async () => (await import("./run-import")).importTables, {
  isBackground: true,
});
export const restorePreviousVersionJob = defineJob(
  "restorePreviousVersion",
  async () => (await import("./previous-version")).restorePreviousVersion,
  { isBackground: true },
);
export const adoptDatabaseJob = defineJob("adoptDatabase", async () => (await import("./run-import")).adoptDatabase, {
  isBackground: true,
});
export const previewTablesJob = defineJob("previewTables", async () => (await import("./run-import")).previewTables, {
  isBackground: true,
});
export const scoreDestinationsJob = defineJob(
  "scoreDestinations",
  async () => (await import("./match-destinations")).scoreDestinations,
  { isBackground: true },
);
export const previewRefreshJob = defineJob(
  "previewRefresh",
  async () => (await import("./refresh-database")).previewRefresh,
  { isBackground: true },
);
export const refreshDatabaseJob = defineJob(
  "refreshDatabase",
  async () => (await import("./refresh-database")).refreshDatabase,
  { isBackground: true },
);
