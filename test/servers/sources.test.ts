import { existsSync, globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findFreePort } from "@/e2e/free-port";
import { startTestServer, type TestServer } from "../mcp-server";
import { listChildPids } from "../processes";
import { createTempDirectory, makeDatabase } from "../temp-files";
import { connectToServer, describeServer } from "./conformance";
import { createDatabase, createServerDatabase, executeAsSuperuser, getServerUrl } from "./databases";
import { startPostgres } from "./postgres";
import { serverNames } from "./programs";
import { superuserPassword } from "./server-process";

const selectOne = { sql: "SELECT 1" };
const getConnectError = async (url: string) => (await connectToServer(url)).getVersion().catch((error) => error);

for (const engine of serverNames) {
  describeServer(engine, () => {
    test("an error names the host, the password or the database, and never holds the password", async () => {
      const serverUrl = await getServerUrl(engine);
      const url = await createDatabase(serverUrl);
      const closedPort = await findFreePort();
      const cases = [
        [url.replace(/:\d+\//, `:${closedPort}/`), `127.0.0.1:${closedPort}: the host refused`],
        [`${url}_missing`, `named ${url.split("/").at(-1)}_missing`],
        engine === "trino"
          ? [`${serverUrl}/missing/default`, "no catalog named missing"]
          : [url.replace(superuserPassword, `${superuserPassword}x`), "rejected the password"],
      ];
      for (const [wrongUrl, expected] of cases) {
        const { code, message, hint } = await getConnectError(wrongUrl);
        expect({ code, message }).toEqual({ code: "unavailable", message: expect.stringContaining(expected) });
        expect(message + hint).not.toContain(superuserPassword);
      }
    });
  });
}

describeServer("mysql", () => {
  test("a self-signed certificate is rejected", async () => {
    const { message } = await getConnectError(`${await createServerDatabase("mysql")}?sslmode=require`);
    expect(message).toContain("could not be verified");
  });
});

describeServer("postgres", () => {
  let url: string;
  let sharedServer: TestServer;

  beforeAll(async () => {
    url = await createServerDatabase("postgres", 'CREATE SCHEMA sales; CREATE TABLE sales."Deal" ("closedAt" date)');
    sharedServer = await startTestServer({ files: [url] });
  });

  test("the schema text names the dialect, and quotes names as it requires", async () => {
    const text = await sharedServer.text("get_schema");
    expect(text).toMatch(/^-- PostgreSQL\..*CREATE TABLE sales\."Deal"\(\s*"closedAt" date/s);
  });

  test.runIf(process.platform === "linux")(
    "a URL is in no process's arguments, runner's environment or db_path",
    async () => {
      const servers = [sharedServer, await startTestServer({ files: ["env:SHOP_URL"], env: { SHOP_URL: url } })];
      for (const server of servers) {
        expect((await server.call("run_select", selectOne)).rows).toEqual([[1]]);
        const runnerFiles = listChildPids(server.pid).flatMap((pid) => [
          `/proc/${pid}/cmdline`,
          `/proc/${pid}/environ`,
        ]);
        const texts = [`/proc/${server.pid}/cmdline`, ...runnerFiles].map((path) => readFileSync(path, "utf8"));
        expect(texts.join() + JSON.stringify(await server.call("db_path"))).not.toContain(superuserPassword);
      }
    },
  );

  test("a source keeps its key with other credentials, and gets another when it is repointed", async () => {
    const getKey = async (server: TestServer) => (await server.call("db_path")).databases[0].key;
    const startWith = (file: string) => startTestServer({ files: [file], dataDir: sharedServer.dataDir });
    const key = await getKey(sharedServer);
    expect(await getKey(await startWith(url.replace(superuserPassword, "rotated")))).toBe(key);
    expect(await getKey(await startWith(url.replace("127.0.0.1", "localhost")))).not.toBe(key);
  });

  test("an added connection is stored encrypted, and has to be added again under another secret", async () => {
    const url = await createServerDatabase(
      "postgres",
      "CREATE SCHEMA sales; CREATE TABLE sales.deals (id int); CREATE TABLE notes ()",
    );
    const options = { forApp: true, files: [makeDatabase("CREATE TABLE t (a)")], dataDir: createTempDirectory() };
    const { source } = await (await startTestServer(options)).call("add_connection", { url, schemas: ["sales"] });
    const files = globSync(join(options.dataDir, "**")).filter((path) => statSync(path).isFile());
    expect(files.filter((path) => readFileSync(path).includes(superuserPassword))).toEqual([]);

    const request = { database: source.id };
    const { tables } = await (await startTestServer(options)).call("list_tables", request);
    expect(tables.map(({ name }) => name)).toEqual(["deals"]);

    const rekeyed = await startTestServer({ ...options, env: { ASKLITE_CREDENTIALS_KEY: "k".repeat(32) } });
    expect((await rekeyed.fail("list_tables", request)).message).toContain("cannot be decrypted");
    expect((await rekeyed.call("add_connection", { url })).source.key).toBe(source.key);
    expect((await rekeyed.call("run_select", { ...request, ...selectOne })).rows).toEqual([[1]]);
  });
});

describeServer("postgres", () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  let url: string;
  let server: TestServer;
  const pollSessionCount = (condition: string) => {
    const sql = `SELECT count(*)::int FROM pg_stat_activity WHERE application_name = 'asklite' AND ${condition}`;
    return expect.poll(async () => (await executeAsSuperuser(url, sql))[0][0], { timeout: 30_000 });
  };

  beforeAll(async () => {
    postgres = await startPostgres({ hasTls: true });
    url = await createDatabase(postgres.url, "restarted");
    server = await startTestServer({ files: [url], forApp: true });
  });
  afterAll(() => postgres?.[Symbol.asyncDispose]());

  test("TLS verifies the certificate and its host name", async () => {
    const trustedUrl = `${url}?sslrootcert=${postgres.certificatePath}`;
    expect(await getConnectError(trustedUrl)).toEqual({ schema: expect.any(String) });
    for (const untrustedUrl of [`${url}?sslmode=require`, trustedUrl.replace("127.0.0.1", "localhost")]) {
      expect((await getConnectError(untrustedUrl)).message).toContain("could not be verified");
    }
  });

  test("a server that is down at launch leaves other sources working, and works when it returns", async () => {
    await postgres.stop();
    const server = await startTestServer({ files: [url, makeDatabase("CREATE TABLE t (a)")] });
    expect((await server.fail("run_select", { database: "restarted", ...selectOne })).code).toBe("unavailable");
    expect((await server.call("preview", { table: "t" })).rows).toEqual([]);
    await postgres.start();
    expect((await server.call("run_select", { database: "restarted", ...selectOne })).rows).toEqual([[1]]);
    await server.close();
  });

  test.each(["run_select", "export_rows"])("a restart during %s is an error, and leaks nothing", async (tool) => {
    const path = join(createTempDirectory(), "partial.csv");
    const request =
      tool === "run_select"
        ? { sql: "SELECT pg_sleep(600)" }
        : {
            sql: "SELECT n, CASE WHEN n = 50000 THEN pg_sleep(600) END FROM generate_series(1, 50000) n",
            format: "csv",
            path,
          };
    const failure = server.fail(tool, request);
    await pollSessionCount("wait_event = 'PgSleep'").toBe(1);
    await postgres.stop();
    expect(await failure).toMatchObject({ code: "unavailable", message: expect.stringContaining("was lost") });
    expect(existsSync(path)).toBe(false);

    await postgres.start();
    expect((await server.call("run_select", selectOne)).rows).toEqual([[1]]);
    await pollSessionCount("state <> 'idle'").toBe(0);
  });

  test("no session outlives Asklite", async () => {
    await server.call("run_select", selectOne);
    await server.close();
    await pollSessionCount("TRUE").toBe(0);
  });

  test("the time limit ends a query on the server", async () => {
    const server = await startTestServer({ files: [url], env: { ASKLITE_QUERY_TIMEOUT_MS: "1000" } });
    expect((await server.fail("run_select", { sql: "SELECT pg_sleep(600)" })).code).toBe("timeout");
    await pollSessionCount("state <> 'idle'").toBe(0);
  });
});
