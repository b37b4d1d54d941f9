import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The conda environment that `.ci/run` creates. */
export const installPrefix = process.env.TEST_SERVERS_PREFIX ?? "/opt/asklite-test-servers";

const searchPath = [join(installPrefix, "bin"), ...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"];

export function findProgram(name: string) {
  return searchPath.map((directory) => join(directory, name)).find(existsSync);
}

export const trinoHome = join(installPrefix, "opt/trino-server");

const installedServers = {
  postgres: Boolean(findProgram("initdb")),
  mysql: existsSync(join(installPrefix, "bin/mysqld")),
  mariadb: Boolean(findProgram("mariadb-install-db")),
  trino: existsSync(trinoHome),
};

export type ServerName = keyof typeof installedServers;
export const serverNames = Object.keys(installedServers) as ServerName[];
export const missingServers = serverNames.filter((name) => !installedServers[name]);

export function isServerMissing(name: ServerName) {
  return !installedServers[name];
}
