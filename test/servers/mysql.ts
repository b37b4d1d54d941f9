import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findFreePort } from "../../e2e/free-port";
import { findProgram, installPrefix } from "./programs";
import {
  createServerDirectory,
  type DatabaseServer,
  removeServerDirectory,
  runProgram,
  spawnServer,
  superuserPassword,
} from "./server-process";

export async function startMysql(flavor: "mysql" | "mariadb"): Promise<DatabaseServer> {
  const directory = createServerDirectory(flavor);
  const common = ["--no-defaults", `--datadir=${directory}/data`, "--innodb-flush-log-at-trx-commit=0"];
  const program = flavor === "mysql" ? join(installPrefix, "bin/mysqld") : (findProgram("mariadbd") as string);
  if (flavor === "mysql") await runProgram(program, [...common, "--initialize-insecure"], directory);
  else
    await runProgram(findProgram("mariadb-install-db") as string, [...common, "--skip-test-db", "--force"], directory);

  const account = "'admin'@'127.0.0.1'";
  writeFileSync(
    join(directory, "init.sql"),
    `CREATE USER ${account} IDENTIFIED BY '${superuserPassword}';\nGRANT ALL ON *.* TO ${account} WITH GRANT OPTION;\n`,
  );
  const port = await findFreePort();
  const options = [
    ...common,
    "--bind-address=127.0.0.1",
    `--port=${port}`,
    `--socket=${directory}/socket`,
    `--init-file=${directory}/init.sql`,
    "--skip-log-bin",
    "--performance-schema=OFF",
    // Defaults that the connector has to override or withstand.
    "--default-time-zone=+05:45",
    "--sql-mode=ANSI_QUOTES,NO_BACKSLASH_ESCAPES",
    "--secure-file-priv=",
    ...(flavor === "mysql" ? ["--loose-mysqlx=OFF"] : []),
  ];
  const stopServer = await spawnServer(program, options, directory, "ready for connections");
  return {
    url: `mysql://admin:${superuserPassword}@127.0.0.1:${port}`,
    async [Symbol.asyncDispose]() {
      await stopServer();
      removeServerDirectory(directory);
    },
  };
}
