import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "../mcp-server";
import { createAggregate, createField } from "../semantic-server";
import { describeServer } from "./conformance";
import { createServerDatabase, serverStartTimeoutMs } from "./databases";

const mysqlColumns = {
  ratio: "CAST(g / 10 AS FLOAT)",
  // The two values are equal in their first seven digits.
  weight: "CAST(16777210 + g AS FLOAT)",
  amount: "g / 3",
  day: "DATE '2026-01-01' + INTERVAL g DAY",
  label: "concat('it''s \\\\', g)",
};

/** For each server, column expressions that differ between the rows `g` = 1 and `g` = 2. */
const columnsByServer = {
  postgres: {
    flag: "g = 1",
    day: "date '2026-01-01' + g",
    ratio: "(g / 10.0)::real",
    local_time: "timestamp '2026-01-01' + g * interval '1.000123 s'",
    fee: "g::money",
    amount: "g / 3.0",
    instant: "timestamptz '2026-01-01Z' + g * interval '1.000123 s'",
    uid: "md5(g::text)::uuid",
    state: "(enum_range(NULL::state))[g]",
    tags: "ARRAY['a, [b]', 'null', NULL, E'\"\\\\\\n' || g]",
    matrix: "ARRAY[[9007199254740993, g], [NULL, 4]]",
    documents: "ARRAY[jsonb_build_object('n', ARRAY[9007199254740993, g]), NULL]",
  },
  mysql: mysqlColumns,
  mariadb: mysqlColumns,
  trino: {
    flag: "g = 1",
    day: "date_add('day', g, DATE '2026-01-01')",
    ratio: "CAST(g / 10e0 AS real)",
    uid: "CAST(format('12151fd2-7586-11e9-8f9e-2a86e4085a5%d', g) AS uuid)",
    address: "CAST(format('10.0.0.%d', g) AS ipaddress)",
    clock: "date_add('minute', g, TIME '09:00:00')",
    tags: "ARRAY['a', CAST(g AS varchar)]",
  },
};

for (const [serverName, columns] of Object.entries(columnsByServer)) {
  describeServer(serverName, () => {
    let server: TestServer;

    beforeAll(async () => {
      const selectList = Object.entries(columns).map(([name, expression]) => `${expression} AS ${name}`);
      const url = await createServerDatabase(
        serverName,
        ...(serverName === "postgres" ? ["CREATE TYPE state AS ENUM ('open', 'paid')"] : []),
        `CREATE TABLE events AS SELECT g AS quantity, ${selectList} FROM (SELECT 1 AS g UNION ALL SELECT 2) AS series`,
      );
      server = await startTestServer({ files: [url], forApp: true });
    }, serverStartTimeoutMs);

    /** The first value of each row behind the group whose total is 2. Undefined if no rows are offered. */
    async function drillDown(query, name: string, timeZone = "UTC") {
      const calendar = { timeZone, today: "2026-06-15" };
      async function readRows(sql, semantic) {
        sql ??= (await server.call("compile_query", { ...calendar, query: semantic })).sql;
        return (await server.call("run_select", { sql })).rows;
      }
      const rows = (await readRows(query.sql, query.semantic)).filter(([, total]) => total === 2);
      const plan = await server.call("plan_drill_down", {
        ...calendar,
        query,
        names: [name, "total"],
        rows,
        column: 1,
      });
      if (!plan.rowsSql && !plan.rows) return undefined;
      return (await readRows(plan.rowsSql, plan.rows)).map(([quantity]) => quantity);
    }

    test.each(Object.keys(columns))("a group of the column %s drills down to its row in SQL text", async (name) => {
      expect(await drillDown({ sql: `SELECT ${name}, sum(quantity) FROM events GROUP BY 1;` }, name)).toEqual([2]);
    });

    test.each(Object.keys(columns))("a group of the field %s drills down to its row", async (name) => {
      const dimensions = [{ name, expression: createField("events", name) }];
      const measures = [{ name: "total", expression: createAggregate("sum", "events", "quantity") }];
      for (const timeZone of ["UTC", "Asia/Tokyo"])
        expect(await drillDown({ semantic: { dimensions, measures, stages: [] } }, name, timeZone)).toEqual([2]);
    });

    test.each(Object.keys(columns))("a filter on the shown value of %s selects its row", async (name) => {
      async function readRows(query) {
        const input = { timeZone: "UTC", today: "2026-06-15", query: { stages: [], ...query } };
        return (await server.call("run_select", { sql: (await server.call("compile_query", input)).sql })).rows;
      }
      const field = createField("events", name);
      const measures = [{ name: "total", expression: createAggregate("sum", "events", "quantity") }];
      const groups = await readRows({ dimensions: [{ name, expression: field }], measures });
      const [value] = groups.find(([, total]) => total === 2);
      const filter = { type: "in", values: [value], args: [field], asGrouped: true };
      expect(await readRows({ dimensions: [], measures, filter })).toEqual([[2]]);
    });

    test("SQL text with two result columns of one name drills down", async () => {
      const sql = "SELECT quantity AS n, sum(quantity) AS n FROM events GROUP BY 1";
      expect(await drillDown({ sql }, "n")).toEqual([2]);
    });
  });
}
