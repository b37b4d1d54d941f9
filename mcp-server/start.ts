import { flushCompileCache } from "node:module";
import { totalmem } from "node:os";
import type { LaunchOptions } from "@/core/contract/launch";
import type { Limits } from "@/core/contract/limits";
import { JobScheduler } from "./connectors/job-scheduler";
import { recoverCopies } from "./import/recover-copies";
import { serveStdio } from "./protocol/stdio";
import type { Runner } from "./runner-pool/runner";
import { exitAfterCleanup } from "./runner-pool/shutdown";
import type { Services } from "./services";
import { serveNamedFiles } from "./sources/named-files";
import { SourceManager } from "./sources/sources";

const compileCacheFlushDelayMs = 500;

/** Serves MCP on stdio until standard input closes. Rejects if a named file cannot be served. */
export async function startServer(
  launch: LaunchOptions,
  configuredLimits: Limits,
  firstRunner?: Runner,
): Promise<void> {
  const limits = {
    ...configuredLimits,
    queryMemoryBytes: Math.min(configuredLimits.queryMemoryBytes, Math.floor(getMemoryLimitBytes() / 3)),
  };
  const setup = { dataDir: launch.dataDir, allowWrites: launch.allowWrites, limits };
  const services: Services = {
    dataDir: launch.dataDir,
    limits,
    launch,
    sources: new SourceManager(launch),
    jobs: new JobScheduler(setup, firstRunner),
  };
  // Runners exit when this process exits, for any reason.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, exitAfterCleanup);

  const shouldServeSamples = launch.forApp && launch.files.length === 0;
  const served = shouldServeSamples
    ? import("./sources/samples").then(({ serveSamples }) => serveSamples(services))
    : serveNamedFiles(launch.files, services, async (path) =>
        (await import("./import/imported-file")).serveImportedFile(path, services),
      );
  const ready = served.then(() => recoverCopies(services));
  // Hosts time out on a slow handshake, so only tool calls wait for `ready`.
  serveStdio(services, ready);
  await ready;
  // An unreachable server is reported at once, but stays a source, since it may come back.
  for (const { id, origin, location } of launch.forApp ? services.sources.list() : []) {
    if (origin === "url") services.jobs.getVersion(location).catch(({ message }) => console.error(`${id}: ${message}`));
  }
  // Node would save its compiled code for the next launch only on exit, and some hosts kill their servers.
  setTimeout(flushCompileCache, compileCacheFlushDelayMs).unref();
}

/** The container's memory, or else the machine's. */
function getMemoryLimitBytes(): number {
  return Math.min(process.constrainedMemory() || Number.POSITIVE_INFINITY, totalmem());
}
