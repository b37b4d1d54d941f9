import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findFreePort } from "../../e2e/free-port";
import { findProgram, trinoHome } from "./programs";
import { createServerDirectory, removeServerDirectory, spawnServer } from "./server-process";

interface TrinoOptions {
  /** Starts a worker of the coordinator on this port. */
  coordinatorPort?: number;
  /** Whether a coordinator also processes data. */
  isWorker?: boolean;
  heapMegabytes?: number;
}

/** One Trino node with the `memory` and `tpch` catalogs. */
export async function startTrino({ coordinatorPort, isWorker = true, heapMegabytes = 768 }: TrinoOptions = {}) {
  const directory = createServerDirectory("trino");
  const port = await findFreePort();
  for (const name of ["plugin", "etc/catalog"]) mkdirSync(join(directory, name), { recursive: true });
  for (const name of ["memory", "tpch"]) {
    symlinkSync(join(trinoHome, "plugin", name), join(directory, "plugin", name));
    writeFileSync(join(directory, `etc/catalog/${name}.properties`), `connector.name=${name}\n`);
  }
  const properties = {
    coordinator: coordinatorPort === undefined,
    ...(coordinatorPort === undefined && {
      "node-scheduler.include-coordinator": isWorker,
      "query.remote-task.max-error-duration": "5s",
    }),
    "node.environment": "test",
    "node.bind-ip": "127.0.0.1",
    "node.internal-address": "127.0.0.1",
    "http-server.http.port": port,
    "http-server.log.enabled": false,
    "discovery.uri": `http://127.0.0.1:${coordinatorPort ?? port}`,
  };
  const lines = Object.entries(properties).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(join(directory, "etc/config.properties"), lines.join(""));
  const args = [
    `-Xmx${heapMegabytes}m`,
    // The optimizing compiler costs more CPU than it saves in a short run.
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=256m",
    "-Djdk.attach.allowAttachSelf=true",
    "-Dconfig=etc/config.properties",
    ...["-cp", join(trinoHome, "lib/*"), "io.trino.server.TrinoServer"],
  ];
  const stopServer = await spawnServer(findProgram("java") as string, args, directory, "SERVER STARTED");
  return {
    url: `trino://asklite@127.0.0.1:${port}`,
    port,
    async [Symbol.asyncDispose]() {
      await stopServer();
      removeServerDirectory(directory);
    },
  };
}
