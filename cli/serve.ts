import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type next from "next";
import { AskliteError } from "@/core/contract/errors";
import { launchEnvVariable } from "@/core/contract/launch";
import { printSetupLink } from "@/lib/auth/accounts/setup-link";
import { localActor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";
import { getHistoryDatabase } from "@/lib/platform/history/database";
import { installRequestFilter } from "@/lib/platform/http/request-filter";
import { getBaseUrl, getSettings, readSettings, type Settings } from "@/lib/platform/settings";
import { withFileLock } from "@/mcp-server/sources/lock";
import { recordServedUrl } from "./served-url";
import { runUntilSignal } from "./shutdown";
import { resolveSourceArguments } from "./source-arguments";

interface ServeOptions {
  port?: string;
  host?: string;
  allowWrites?: boolean;
  encoding?: string;
}

export async function runServeCommand(
  files: string[],
  { port, host, allowWrites = false, encoding }: ServeOptions,
): Promise<void> {
  // Options are settings too, and are checked by the same schema.
  Object.assign(process.env, port && { PORT: port }, host && { ASKLITE_HOST: host }, {
    NODE_ENV: "production",
    NEXT_TELEMETRY_DISABLED: "1",
    ASKLITE_APP_ROOT: join(import.meta.dirname, ".."),
    [launchEnvVariable]: JSON.stringify({ files: resolveSourceArguments(files), allowWrites, encoding }),
  });
  // A volume's directory is often world-readable, so create files with owner-only permissions.
  process.umask(0o077);

  // No request timeout, since uploads can be slow. `keepAliveTimeout` exceeds a proxy's idle timeout to avoid
  // connection resets.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: 120_000 });
  await startListening(server, readSettings(process.env));
  process.env.PORT = String((server.address() as AddressInfo).port);
  // Refuses a newer version's data directory before anything is written to it.
  getHistoryDatabase();
  await runWithServerLock(async () => {
    recordServedUrl();
    await startApp(server);
    await runUntilSignal(server);
  });
  process.exit();
}

async function startListening(server: Server, { host, port }: Settings): Promise<void> {
  // With no host, Node takes all interfaces, of IPv6 too where the machine has it.
  server.listen(port, host === "::" ? undefined : host);
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    throw new AskliteError("conflict", `Port ${port} is in use.`, "Stop what uses it, or choose another with --port.");
  });
}

async function runWithServerLock(callback: () => Promise<void>): Promise<void> {
  const { dataDir } = getSettings();
  await withFileLock(join(dataDir, "server.lock"), callback, AbortSignal.abort()).catch((error: Error) => {
    if (error.name !== "AbortError") throw error;
    const hint = "Stop it first, or give this one its own ASKLITE_DATA_DIR.";
    throw new AskliteError("conflict", `Another Asklite is already serving from ${dataDir}.`, hint);
  });
}

async function startApp(server: Server): Promise<void> {
  installRequestFilter();
  // The MCP server opens the files while Next loads. It reports an invalid file on standard error itself.
  const sourcesOpened = callTool(localActor, "db_path", {}).catch(() => process.exit(1));
  const handler = loadNext();
  const { deployed } = getSettings();
  server.on("request", async (request, response) => {
    // Within one machine, compressing a large reply takes many times as long as sending it.
    if (!deployed && !request.url?.startsWith("/_next/")) delete request.headers["accept-encoding"];
    (await handler)(request, response);
  });
  const [{ databases }] = await Promise.all([sourcesOpened, handler]);
  // The first page and question are about the first source, so a local one is profiled while their code loads.
  const [source] = databases;
  if (source?.kind === "database" && source.origin !== "url")
    callTool(localActor, "semantic_model", { database: source.id }).catch(() => {});
  printSetupLink();
  console.log(`Asklite is at ${getBaseUrl()}`);
}

async function loadNext(): Promise<RequestListener> {
  const { appRoot, host, port } = getSettings();
  // As in Next's standalone output, use the configuration that the build resolved from next.config.ts. Loading that
  // file again would start a TypeScript compiler on every launch.
  const { config } = JSON.parse(readFileSync(join(appRoot, ".next", "required-server-files.json"), "utf8"));
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  const createApp = createRequire(import.meta.url)("next") as typeof next;
  const app = createApp({ dir: appRoot, hostname: host === "::" ? "localhost" : host, port });
  // Next logs its config load time and has no option to disable that.
  const originalLog = console.log;
  console.log = () => {};
  await app.prepare().finally(() => {
    console.log = originalLog;
  });
  return app.getRequestHandler();
}
