import { defineJob } from "../runner-pool/job";

export const getTableVersionsJob = defineJob(
  "getTableVersions",
  async () => (await import("./profile/profile-jobs")).getTableVersions,
);
export const listTablesJob = defineJob("listTables", async () => (await import("./profile/profile-jobs")).listTables);
export const profileTablesJob = defineJob(
  "profileTables",
  async () => (await import("./profile/profile-jobs")).profileTables,
);
export const confirmJoinsJob = defineJob(
  "confirmJoins",
  async () => (await import("./profile/profile-jobs")).confirmJoins,
);
export const confirmMemberJoinsJob = defineJob(
  "confirmMemberJoins",
  async () => (await import("./profile/profile-jobs")).confirmMemberJoins,
);
export const countViewJob = defineJob("countView", async () => (await import("./profile/profile-jobs")).countView);
export const sampleViewJob = defineJob("sampleView", async () => (await import("./profile/profile-jobs")).sampleView);
export const lookUpValuesJob = defineJob(
  "lookUpValues",
  async () => (await import("./values/value-jobs")).lookUpValues,
);
export const buildDeepIndexJob = defineJob(
  "buildDeepIndex",
  async () => (await import("./values/value-jobs")).buildDeepIndex,
  {
    isBackground: true,
  },
);
export const verifyTableJob = defineJob(
  "verifyTable",
  async () => (await import("./inference/verify-table")).verifyTable,
);
