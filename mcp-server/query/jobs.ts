import { defineJob } from "../runner-pool/job";

export const runSelectJob = defineJob("runSelect", async () => (await import("./select")).runSelect);
export const previewTableJob = defineJob("previewTable", async () => (await import("./select")).previewTable);
export const explainQueryJob = defineJob("explainQuery", async () => (await import("./inspect")).explainQuery);
export const traceStatementsJob = defineJob("traceStatements", async () => (await import("./inspect")).traceStatements);
export const isRepeatableJob = defineJob("isRepeatable", async () => (await import("./inspect")).isRepeatable);
export const listTableNamesJob = defineJob("listTableNames", async () => (await import("./inspect")).listTableNames);
