import { expect, test } from "vitest";
import { connectToServer, describeServer } from "@/test/servers/conformance";
import { getServerUrl } from "@/test/servers/databases";
import { readAllRows } from "../conformance/fixture";

describeServer("trino", () => {
  const connect = async () => connectToServer(`${await getServerUrl("trino")}/tpch/tiny`);

  test.each([
    "SELECT * FROM sf1.region",
    'SELECT * FROM tpch."SF1".region',
    "SELECT * FROM system.runtime.queries",
    "SELECT * FROM information_schema.tables",
  ])("%s is forbidden", async (sql) => {
    await expect(readAllRows(await connect(), sql)).rejects.toMatchObject({ code: "forbidden" });
  });

  test("qualified names, parameters and a final semicolon are allowed", async () => {
    const query = { sql: "SELECT sf1.name FROM tpch.tiny.region AS sf1 WHERE regionkey = ?;", params: [2] };
    const batches = await Array.fromAsync((await connect()).executeRead(query));
    expect(batches.flatMap(({ rows }) => rows)).toEqual([["ASIA"]]);
  });

  test("values are exact", async () => {
    const cases = [
      ["TIMESTAMP '2025-03-30 02:30:00.123456789'", "2025-03-30 02:30:00.123456789"],
      ["TIMESTAMP '2025-07-01 12:00:00.000001 Europe/Paris'", "2025-07-01 12:00:00.000001+02:00"],
      ["ARRAY[9223372036854775807, NULL]", "[9223372036854775807,null]"],
      ["CAST(ROW(DECIMAL '0.1234567890123456789') AS ROW(n DECIMAL(20, 19)))", '{"n":0.1234567890123456789}'],
      ["MAP(ARRAY['a'], ARRAY[true])", '{"a":true}'],
      ["nan()", Number.NaN],
    ];
    const rows = await readAllRows(await connect(), `SELECT ${cases.map(([expression]) => expression)}`);
    expect(rows).toEqual([cases.map(([, expected]) => expected)]);
  });
});
