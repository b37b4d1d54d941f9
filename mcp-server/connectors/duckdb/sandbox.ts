import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { quoteText } from "@/core/sql/quote";
import type { ConnectOptions } from "../connection";
import { isProcessRunning } from "../is-process-running";

/** DuckDB's limit covers only its buffers, and the runner is killed when the whole process passes `queryMemoryBytes`. */
const bufferMemoryShare = 0.6;
/** The disk space that one instance may spill into, as a multiple of `queryMemoryBytes`. */
const spillFactor = 16;

let instanceCount = 0;

/** An in-memory DuckDB instance. Disposing of it closes its files and releases their locks. */
export interface Sandbox extends Disposable {
  connection: DuckDBConnection;
}

/**
 * Opens an instance that downloads nothing and spills only into the data directory. `attachSources` runs first. After
 * it, the instance can open no file but `allowedPaths`, and no setting can change.
 */
export async function openSandbox(
  { dataDir, limits }: Pick<ConnectOptions, "dataDir" | "limits">,
  allowedPaths: string[],
  attachSources?: (connection: DuckDBConnection) => Promise<unknown>,
): Promise<Sandbox> {
  using resources = new DisposableStack();
  const instance = resources.use(
    await DuckDBInstance.create(":memory:", {
      autoinstall_known_extensions: "false",
      autoload_known_extensions: "false",
      allow_persistent_secrets: "false",
      memory_limit: `${Math.floor(limits.queryMemoryBytes * bufferMemoryShare)}B`,
      temp_directory: allocateSpillDirectory(dataDir),
      max_temp_directory_size: `${limits.queryMemoryBytes * spillFactor}B`,
    }),
  );
  const connection = resources.use(await instance.connect());
  await attachSources?.(connection);
  await connection.run(`
    SET TimeZone = 'UTC';
    SET allowed_paths = [${allowedPaths.map(quoteText)}];
    SET enable_external_access = false;
    SET lock_configuration = true`);
  const heldResources = resources.move();
  return { connection, [Symbol.dispose]: () => heldResources.dispose() };
}

/** DuckDB creates the directory when it first spills, and deletes it on close. A killed runner leaves it behind. */
function allocateSpillDirectory(dataDir: string): string {
  const parent = join(dataDir, "spill");
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(parent)) {
    if (!isProcessRunning(Number.parseInt(name, 10))) rmSync(join(parent, name), { recursive: true, force: true });
  }
  return join(parent, `${process.pid}-${++instanceCount}`);
}
