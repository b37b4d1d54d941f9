import { startMysql } from "@/test/servers/mysql";
import { startPostgres } from "@/test/servers/postgres";
import { isServerMissing, type ServerName } from "@/test/servers/programs";
import type { DatabaseServer } from "@/test/servers/server-process";
import { startTrino } from "@/test/servers/trino";
import { MissingDependencyError } from "../harness/missing-dependency";
import type { BenchmarkContext } from "../harness/suite";

export function requireServer(name: ServerName): void {
  if (isServerMissing(name))
    throw new MissingDependencyError(`${name} is not installed; .ci/run shows how to install it.`);
}

/** Starts a database server that stops when the suite ends. */
export async function startServer(bench: BenchmarkContext, name: ServerName): Promise<DatabaseServer> {
  requireServer(name);
  const server = await (name === "postgres" ? startPostgres() : name === "trino" ? startTrino() : startMysql(name));
  bench.onEnd(() => server[Symbol.asyncDispose]());
  return server;
}
