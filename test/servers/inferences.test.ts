import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "../mcp-server";
import { createAggregate, createField } from "../semantic-server";
import { describeServer } from "./conformance";
import { createServerDatabase, serverStartTimeoutMs } from "./databases";

for (const serverName of ["postgres", "mysql", "mariadb", "trino"]) {
  describeServer(serverName, () => {
    let server: TestServer;

    beforeAll(async () => {
      const url = await createServerDatabase(
        serverName,
        "CREATE TABLE payments (team varchar(20), amount_cents integer, status varchar(20))",
        `INSERT INTO payments VALUES ('sales', 150, 'paid'), ('Sales', 200, 'paid'), ('Sales', 400, 'failed'),
          ('Legal', 825, 'paid')`,
      );
      server = await startTestServer({ files: [url], forApp: true });
    }, serverStartTimeoutMs);

    test("a total merges letter case, divides cents and leaves out failed payments", async () => {
      const query = {
        dimensions: [{ name: "team", expression: createField("payments", "team") }],
        measures: [{ name: "total", expression: createAggregate("sum", "payments", "amount") }],
        stages: [{ type: "sort", keys: [{ name: "team" }] }],
      };
      const { sql } = await server.call("compile_query", { query, timeZone: "UTC", today: "2026-06-15" });
      expect((await server.call("run_select", { sql })).rows).toEqual([
        ["Legal", 8.25],
        ["Sales", 3.5],
      ]);
    });
  });
}
