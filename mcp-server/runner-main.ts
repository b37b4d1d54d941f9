import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { Worker } from "node:worker_threads";
import { toErrorBody } from "@/core/contract/errors";
import { createLineSplitter } from "@/core/text/lines";
import * as catalogJobs from "./catalog/jobs";
import * as checksJobs from "./checks/jobs";
import * as columnarCacheJobs from "./columnar-cache/jobs";
import { type DatabaseJobContext, runWithConnections } from "./connectors/job-context";
import {
  closeConnections,
  releaseWalFiles,
  runWithConsistentReads,
  verifyReads,
} from "./connectors/sqlite/connection-cache";
import { warmUpDriver } from "./connectors/sqlite/connector";
import { translateSqliteError } from "./connectors/sqlite/sqlite-errors";
import * as exportJobs from "./export/jobs";
import * as importJobs from "./import/jobs";
import * as queryJobs from "./query/jobs";
import { frameTags, type Job, type JobRequest, pipeDescriptors, type RunnerSetup } from "./runner-pool/job";
import { exitAfterCleanup } from "./runner-pool/shutdown";
import * as searchJobs from "./search/jobs";
import * as sourcesJobs from "./sources/jobs";
import * as structuredQueryJobs from "./structured-query/jobs";
import * as writesJobs from "./writes/jobs";

type RegisteredJob = Job<never, unknown, DatabaseJobContext>;

const jobModules: Record<string, RegisteredJob>[] = [
  catalogJobs,
  checksJobs,
  columnarCacheJobs,
  exportJobs,
  importJobs,
  queryJobs,
  searchJobs,
  sourcesJobs,
  structuredQueryJobs,
  writesJobs,
];
const jobs = new Map(jobModules.flatMap((module) => Object.values(module)).map((job) => [job.name, job]));

/** Close connections after `idleCloseMs`: Windows cannot rename or delete an open file. */
const idleCloseMs = 1_000;
/** A burst of jobs shares one `-wal` and `-shm`, instead of creating and deleting them for each. */
const walReleaseMs = 20;

const watchdog = new Worker(new URL("./watchdog.js", import.meta.url));
/** Encoding into a reused buffer is several times faster than writing a string. */
const frameBuffer = Buffer.allocUnsafe(2 * 1024 * 1024);
let context: Omit<DatabaseJobContext, "connect">;
let isBusy = false;
const idleTimer = setTimeout(() => isBusy || closeConnections(), idleCloseMs).unref();
const walTimer = setTimeout(() => isBusy || releaseWalFiles(context), walReleaseMs).unref();

function sendFrame(tag: string, value: unknown): void {
  const json = JSON.stringify(value ?? null);
  // A character takes at most three bytes.
  const frame =
    json.length * 3 + 2 <= frameBuffer.length ? frameBuffer : Buffer.allocUnsafe(Buffer.byteLength(json) + 2);
  let length = frame.write(tag);
  length += frame.write(json, length);
  length += frame.write("\n", length);
  try {
    writeFileSync(pipeDescriptors.frames, frame.subarray(0, length));
  } catch {
    exitRunner();
  }
}

/** Called when the server has exited. */
function exitRunner(): void {
  if (!isBusy) releaseWalFiles(context);
  void exitAfterCleanup();
}

function createJobContext(setup: RunnerSetup): typeof context {
  watchdog.postMessage(setup.limits.queryMemoryBytes);
  return {
    ...setup,
    verifyReads,
    // A runner is cancelled by SIGKILL.
    signal: new AbortController().signal,
    setCancellable: (isCancellable) => sendFrame(frameTags.cancellable, isCancellable),
    progress: (progress) => sendFrame(frameTags.progress, progress),
  };
}

async function runJob({ name, input, setup }: JobRequest): Promise<void> {
  if (setup) context = createJobContext(setup);
  isBusy = true;
  try {
    const job = jobs.get(name);
    if (!job) throw new Error(`The job ${name} is not registered in runner-main.ts.`);
    const run = await job.load();
    sendFrame(frameTags.output, await runWithConsistentReads(() => runWithConnections(run, input as never, context)));
  } catch (error) {
    sendFrame(frameTags.error, toErrorBody(translateSqliteError(error, context.limits)));
  }
  isBusy = false;
  idleTimer.refresh();
  walTimer.refresh();
}

// Reading into one buffer avoids stream overhead and a 64 KB allocation per request.
const buffer = Buffer.alloc(64 * 1024);
const receive = createLineSplitter((line) => runJob(JSON.parse(line.toString())));
const callback = (length: number): boolean => {
  receive(Buffer.from(buffer.subarray(0, length)));
  return true;
};
new Socket({ fd: pipeDescriptors.requests, onread: { buffer, callback } })
  .on("end", exitRunner)
  .on("error", exitRunner);

process.once("SIGTERM", exitAfterCleanup);

await queryJobs.runSelectJob.load();
warmUpDriver();
sendFrame(frameTags.ready, true);
