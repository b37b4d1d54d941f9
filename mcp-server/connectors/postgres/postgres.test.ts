import { beforeAll, expect, test } from "vitest";
import { connectToServer, describeServer } from "@/test/servers/conformance";
import { createServerDatabase, executeAsSuperuser } from "@/test/servers/databases";
import { readAllRows } from "../conformance/fixture";

describeServer("postgres", () => {
  let url: string;
  const readRows = async (sql: string, schemas = "public") =>
    readAllRows(await connectToServer(`${url}?schemas=${schemas}`), sql);

  beforeAll(async () => {
    url = await createServerDatabase(
      "postgres",
      `CREATE TABLE orders (id serial PRIMARY KEY, owner text, total numeric);
      INSERT INTO orders (owner, total) VALUES ('postgres', 10), ('ada', 30);
      CREATE SCHEMA private; CREATE TABLE private.salaries AS SELECT 1 AS amount;
      CREATE TABLE protected AS TABLE orders; ALTER TABLE protected ENABLE ROW LEVEL SECURITY;
      CREATE VIEW own_orders AS SELECT * FROM orders WHERE owner = current_user;
      CREATE VIEW own_totals AS SELECT total FROM own_orders;
      CREATE FUNCTION add_tax(numeric) RETURNS numeric STABLE LANGUAGE sql AS 'SELECT $1 * 1.5';
      CREATE FUNCTION restricted() RETURNS int STABLE LANGUAGE sql AS 'SELECT 1';
      REVOKE EXECUTE ON FUNCTION restricted FROM PUBLIC;
      CREATE FUNCTION count_protected() RETURNS bigint STABLE LANGUAGE sql AS 'SELECT count(*) FROM protected';
      CREATE FUNCTION clear_orders() RETURNS void LANGUAGE sql AS 'DELETE FROM orders';
      CREATE FUNCTION hidden_write() RETURNS void STABLE LANGUAGE sql AS 'SELECT clear_orders()';
      CREATE FUNCTION hidden_file_read() RETURNS text STABLE LANGUAGE sql AS $$SELECT pg_read_file('PG_VERSION')$$;
      CREATE VIEW hidden_setting AS SELECT set_config('work_mem', '77MB', false), pg_advisory_lock(7)::text;
      CREATE TABLE large AS SELECT n, md5(n::text) AS hash FROM generate_series(1, 200000) n; ANALYZE large`,
    );
  });

  test.each([
    "SELECT pg_read_file('PG_VERSION')",
    "SELECT * FROM pg_read_file('PG_VERSION')",
    `SELECT pg_catalog."pg_read_file"('PG_VERSION')`,
    String.raw`SELECT U&"pg\005Fread_file"('PG_VERSION')`,
    "SELECT ('PG_VERSION'::text).pg_read_file",
    "SELECT path.pg_read_file FROM lower('PG_VERSION') AS path",
    "SELECT pg_stat_reset()",
    "SELECT set_config('role', 'postgres', false)",
    "SELECT pg_terminate_backend(pg_backend_pid())",
    "SELECT query_to_xml('SELECT * FROM private.salaries', true, true, '')",
    "SELECT table_to_xml('private.salaries', true, true, '')",
    "SELECT * FROM ts_stat('SELECT to_tsvector(amount::text) FROM private.salaries')",
    "SELECT lo_export(1, 'exported')",
    "SELECT nextval('orders_id_seq')",
    "SELECT pg_advisory_lock(1)",
    "SELECT current_setting('primary_conninfo')",
    "SELECT clear_orders()",
    "SELECT hidden_write()",
    String.raw`SELECT '\'; DELETE FROM orders; --'`,
  ])("%s is refused for a superuser", async (sql) => {
    await expect(readRows(sql)).rejects.toMatchObject({ code: "not_read_only" });
  });

  test.each([
    "SELECT * FROM pg_authid",
    "SELECT passwd FROM pg_catalog.pg_shadow",
    "SELECT * FROM pg_user_mappings",
    "SELECT * FROM private.salaries",
    "SELECT * FROM (WITH pg_authid AS (SELECT 1) TABLE pg_authid) AS shadowed, pg_authid",
    "WITH pg_authid AS (SELECT * FROM pg_authid) TABLE pg_authid",
    "SELECT 1 UNION ALL SELECT (SELECT amount FROM private.salaries)",
    "SELECT hidden_file_read()",
  ])("%s is forbidden", async (sql) => {
    await expect(readRows(sql)).rejects.toMatchObject({ code: "forbidden" });
  });

  test.each([
    ["SELECT add_tax(sum(total)) FROM orders;", [[60]]],
    ["SELECT restricted()", [[1]]],
    ["WITH RECURSIVE n(i) AS (VALUES (1) UNION SELECT i + 1 FROM n WHERE i < 3) SELECT max(i) FROM n", [[3]]],
    ["SELECT rank() OVER (ORDER BY total DESC) FROM orders WHERE random() < 2 ORDER BY id", [[2], [1]]],
    ["SELECT count(*) FROM orders TABLESAMPLE SYSTEM (100), LATERAL generate_series(1, id)", [[3]]],
    ["SELECT 'DROP TABLE orders; pg_read_file(' AS text -- ; DELETE", [["DROP TABLE orders; pg_read_file("]]],
  ])("%s is allowed", async (sql, expected) => {
    expect(await readRows(sql)).toEqual(expected);
  });

  test.each([
    ["SELECT count(*) FROM protected", 2],
    ["SELECT count_protected()", 2],
    ["SELECT sum(total) FROM own_totals", 10],
  ])("the reduced role hides no row from %s", async (sql, expected) => {
    expect(await readRows(sql)).toEqual([[expected]]);
  });

  test("a chosen schema can be read", async () => {
    expect(await readRows("SELECT amount FROM private.salaries", "public,private")).toEqual([[1]]);
  });

  test("a lock that a view takes does not outlive the statement", async () => {
    await readRows("SELECT * FROM hidden_setting");
    const sql = "SELECT count(*)::int FROM pg_locks WHERE locktype = 'advisory' AND objid = 7";
    await expect.poll(() => executeAsSuperuser(url, sql), { timeout: 30_000 }).toEqual([[0]]);
  });

  test.each([
    ["TIMESTAMP '2025-03-30 02:30:00.123456'", "2025-03-30 02:30:00.123456"],
    ["TIMESTAMPTZ '2025-03-30 02:30:00.000001+02'", "2025-03-30 00:30:00.000001+00:00"],
    ["INTERVAL '1 day 2 hours'", "P1DT2H"],
    ["'NaN'::float8", Number.NaN],
    ["'NaN'::numeric", Number.NaN],
    ["0.1234567890123456789", "0.1234567890123456789"],
    ["1.50000000000000000000", 1.5],
    ["ARRAY[0.1234567890123456789, NULL]", "[0.1234567890123456789,null]"],
    ["ARRAY[[9223372036854775807], [1]]", "[[9223372036854775807],[1]]"],
    [`ARRAY['a"b', 'NULL']`, '["a\\"b","NULL"]'],
    [`'{"n": 12345678901234567890}'::jsonb`, '{"n": 12345678901234567890}'],
    ["TRUE", 1],
  ])("%s is exact", async (expression, expected) => {
    expect(await readRows(`SELECT ${expression}`)).toEqual([[expected]]);
  });

  test("an oversized value fails its query, and the next one works", async () => {
    const connection = await connectToServer(`${url}?small`, undefined, { ASKLITE_QUERY_MEMORY_BYTES: "8000000" });
    await expect(readAllRows(connection, "SELECT repeat('x', 5000000)")).rejects.toMatchObject({ code: "too_large" });
    expect(await readAllRows(connection, "SELECT 1")).toEqual([[1]]);
  });

  test("a large table's sample is spread over it, and its row count comes from statistics", async () => {
    const connection = await connectToServer(url);
    const table = (await connection.listTables()).find(({ name }) => name === "large");
    const { rows, ...sample } = await connection.sampleRows(table, ["n"], 500);
    expect(sample).toMatchObject({ rowCount: 200_000, isCountEstimated: true });
    expect(Math.max(...rows.flat()) - Math.min(...rows.flat())).toBeGreaterThan(100_000);
  });
});
