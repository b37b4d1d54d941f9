import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findFreePort } from "../../e2e/free-port";
import { findProgram } from "./programs";
import {
  createServerDirectory,
  removeServerDirectory,
  runProgram,
  spawnServer,
  superuserPassword,
} from "./server-process";

export async function startPostgres({ hasTls = false } = {}) {
  const initdb = findProgram("initdb") as string;
  const directory = createServerDirectory("postgres");
  writeFileSync(join(directory, "password"), superuserPassword);
  const initArguments = "-D data -U postgres --pwfile=password -A scram-sha-256 -E UTF8 --locale=C.UTF-8 --no-sync";
  await runProgram(initdb, initArguments.split(" "), directory);
  if (hasTls) {
    const files = "-keyout data/server.key -out data/server.crt";
    const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 ${files}`;
    await runProgram("openssl", request.split(" "), directory);
  }
  const port = await findFreePort();
  const options = Object.entries({
    listen_addresses: "127.0.0.1",
    port,
    unix_socket_directories: "",
    fsync: "off",
    // Defaults that the connector has to override.
    timezone: "Asia/Kathmandu",
    datestyle: "German",
    ssl: hasTls,
  }).map(([name, value]) => `--${name}=${value}`);
  const start = () =>
    spawnServer(
      join(dirname(initdb), "postgres"),
      ["-D", "data", ...options],
      directory,
      "ready to accept connections",
    );
  let stopServer = await start();
  return {
    url: `postgres://postgres:${superuserPassword}@127.0.0.1:${port}`,
    certificatePath: join(directory, "data/server.crt"),
    /** A fast shutdown, which terminates every session. */
    stop: () => stopServer("SIGINT"),
    async start() {
      stopServer = await start();
    },
    async [Symbol.asyncDispose]() {
      await stopServer("SIGQUIT");
      removeServerDirectory(directory);
    },
  };
}
