import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { startMysql } from "./mysql";
import { startPostgres } from "./postgres";
import { missingServers, type ServerName } from "./programs";
import type { DatabaseServer } from "./server-process";
import { startTrino } from "./trino";

const starters: Record<ServerName, () => Promise<DatabaseServer>> = {
  postgres: () => startPostgres(),
  mysql: () => startMysql("mysql"),
  mariadb: () => startMysql("mariadb"),
  trino: () => startTrino(),
};

/** Vitest's global setup: starts each database server when a test file first requests it, once for the whole run. */
export default async function setUpServers() {
  if (missingServers.length > 0) {
    const message = `Database servers that are not installed: ${missingServers.join(", ")}.`;
    if (process.env.REQUIRE_TEST_SERVERS) throw new Error(message);
    console.warn(`${message} Their tests are skipped; .ci/run shows how to install them.`);
  }
  const servers = new Map<ServerName, Promise<DatabaseServer>>();
  const launcher = createServer((request, response) => {
    const name = request.url?.slice(1) as ServerName;
    servers.getOrInsertComputed(name, starters[name]).then(
      ({ url }) => response.end(url),
      (error) => response.writeHead(500).end(error.message),
    );
  });
  await once(launcher.listen(0, "127.0.0.1"), "listening");
  process.env.TEST_SERVERS_LAUNCHER = `http://127.0.0.1:${(launcher.address() as AddressInfo).port}`;
  return async () => {
    launcher.close();
    await Promise.allSettled([...servers.values()].map(async (server) => (await server)[Symbol.asyncDispose]()));
  };
}
