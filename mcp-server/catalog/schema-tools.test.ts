import { renameSync } from "node:fs";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { startTestServer } from "@/test/mcp-server";
import { buildSeriesCte } from "@/test/semantic-server";
import { makeDatabase } from "@/test/temp-files";

const odd = `
  CREATE TABLE "order"("group" TEXT PRIMARY KEY, n INTEGER, twice AS (n * 2)) WITHOUT ROWID;
  INSERT INTO "order" VALUES ('a', 1), ('b', 9007199254740993);
  CREATE TABLE "my table"(rowid TEXT, body BLOB, far REAL) STRICT;
  INSERT INTO "my table" VALUES ('line one' || char(10) || 'DROP TABLE x;', zeroblob(100000), 1e999);
  CREATE TABLE "a""b"("c""d");
  CREATE TABLE 订单(城市 TEXT); INSERT INTO 订单 VALUES ('北京市');
  CREATE VIRTUAL TABLE texts USING fts5(title); INSERT INTO texts VALUES ('Quarterly report');
  CREATE VIEW cities AS SELECT 城市 AS city FROM 订单;
  CREATE VIEW broken AS SELECT * FROM gone;
  CREATE VIEW failing AS SELECT json_extract('{', '$') AS x;
  CREATE VIEW endless AS WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT max(n) AS n FROM c`;

const films = `
  PRAGMA foreign_keys = OFF;
  CREATE TABLE directors(id INTEGER PRIMARY KEY, uid INTEGER, name TEXT);
  ${buildSeriesCte(10)} INSERT INTO directors SELECT n, n, 'Director ' || n FROM c;
  CREATE TABLE studios(id INTEGER PRIMARY KEY); INSERT INTO studios VALUES (1), (2);
  CREATE TABLE countries(code TEXT, label TEXT); INSERT INTO countries VALUES ('NO', 'Norway'), ('SE', 'Sweden');
  CREATE TABLE movies( -- One row a release
    id INTEGER PRIMARY KEY,
    uid INTEGER, director_id INTEGER, studio_id INTEGER, CountryCode TEXT,
    -- In US dollars
    budget INTEGER,
    rating TEXT CHECK (rating IN ('G', 'PG''13')), -- As rated at home
    sequel_of REFERENCES MOVIES, lost REFERENCES nowhere(id)
  );
  ${buildSeriesCte(8)} INSERT INTO movies(uid, director_id, studio_id, CountryCode, budget)
    SELECT n, 1 + n % 3, 50 + n, 'NO', CASE WHEN n < 3 THEN 0 WHEN n < 7 THEN NULL ELSE n END FROM c;
  CREATE INDEX by_budget ON movies(budget)`;

const secrets = `
  CREATE TABLE users(name, PasswordHash, api_key, misc, token_count);
  INSERT INTO users VALUES ('Ada', 'swordfish', 'swordfish', '$2b$12$swordfishswordfish', 7);
  CREATE TABLE settings(key, value); INSERT INTO settings VALUES ('smtp_password', 'swordfish');
  CREATE TABLE access_tokens(value); INSERT INTO access_tokens VALUES ('swordfish');
  CREATE VIEW logins AS SELECT name, PasswordHash AS p, upper(api_key) AS k FROM users`;

const logTablesSql = Array.from({ length: 300 }, (_, n) => {
  const columns = Array.from({ length: 8 }, (_, columnIndex) => `measure_${n}_${columnIndex} REAL`);
  return `CREATE TABLE log_${n}(id INTEGER PRIMARY KEY, ${columns.join(", ")})`;
}).join(";");

const many = `BEGIN; ${logTablesSql};
  CREATE TABLE keepers(id INTEGER PRIMARY KEY, name TEXT); INSERT INTO keepers VALUES (1, 'Wilhelmina');
  CREATE TABLE link(a REFERENCES keepers, b REFERENCES zebras);
  CREATE TABLE zebras(id INTEGER PRIMARY KEY, stripes INTEGER); COMMIT`;

const big = `
  CREATE TABLE events(id INTEGER PRIMARY KEY, tenth INTEGER);
  ${buildSeriesCte(300_000)} INSERT INTO events SELECT n, n % 10 FROM c;
  CREATE TABLE sparse(id INTEGER PRIMARY KEY); INSERT INTO sparse VALUES (-9000000000000000000), (5), (9000000000000000000)`;

const createBills = (rowCount: number) => `
  CREATE TABLE bills (amount REAL, tax REAL, day TEXT, code TEXT, items INT, id INTEGER PRIMARY KEY);
  ${buildSeriesCte(rowCount)} INSERT INTO bills SELECT n, n, format('2025-01-%02d', 1 + n % 31), n, n, n FROM c;
  UPDATE bills SET amount = 'TBD', tax = 'TBD', day = '3 weeks', code = 'TBD' WHERE id = 77777;
  CREATE INDEX by_tax ON bills (tax); CREATE VIEW all_bills AS SELECT * FROM bills`;

const createPlans = (rowCount: number) => `
  CREATE TABLE plans (day TEXT);
  ${buildSeriesCte(rowCount)} INSERT INTO plans SELECT iif(n = ${rowCount - 7}, '3rd quarter', '2025-01-0' || (1 + n % 9)) FROM c`;

const towns = "CREATE TABLE towns (name TEXT); INSERT INTO towns VALUES ('Oslo')";
const pets = "CREATE TABLE pets (name TEXT); INSERT INTO pets VALUES ('Rex')";

const sources = {
  ...{ odd, films, secrets, many, big, towns },
  changing: pets,
  bills_120000: createBills(120_000),
  bills_520000: createBills(520_000),
  plans_20: createPlans(20),
  plans_90000: `${createPlans(90_000)}; CREATE INDEX by_day ON plans (day)`,
  delete_mode: `${towns}; ${pets}`,
  wal_mode: `${towns}; ${pets}; PRAGMA journal_mode = WAL`,
};
const paths = Object.fromEntries(Object.entries(sources).map(([id, sql]) => [id, makeDatabase(sql, `${id}.db`)]));
const server = await startTestServer({ files: Object.values(paths), forApp: true });

const findColumn = (table, name: string) => table.columns.find((column) => column.name === name);

describe("unusual tables", () => {
  test("are listed with row counts, excluding shadow tables, even when views are broken", async () => {
    const { tables } = await server.call("list_tables", { database: "odd" });
    expect(
      Object.fromEntries(tables.map(({ name, rowCount, error }) => [name, error ? "error" : rowCount])),
    ).toMatchObject({
      order: 2,
      "my table": 1,
      'a"b': 0,
      订单: 1,
      texts: 1,
      broken: "error",
      endless: null,
    });
    expect(tables).toHaveLength(9);
  });

  test.each(["order", "my table", 'a"b', "订单", "texts", "cities", "endless"])("%s is described", async (table) => {
    const described = await server.call("describe_table", { database: "odd", table });
    expect(described.error).toBeUndefined();
    expect(described.columns.length).toBeGreaterThan(0);
  });

  test("a view that fails at run time reports its error", async () => {
    expect((await server.call("describe_table", { table: "failing" })).error).toContain("malformed JSON");
  });

  test("the schema quotes names, keeps a cell on one line, and shows no rounded number", async () => {
    const text = await server.text("get_schema", { database: "odd" });
    expect(text).toContain('CREATE TABLE "a""b"("c""d");');
    expect(text).toContain("'line one DROP TABLE x;'");
    expect(text).not.toMatch(/9007199254740992|Infinity|texts_data/);
  });

  test("a mistyped table gets a suggestion", async () => {
    const failure = await server.fail("describe_table", { database: "films", table: "movis" });
    expect(failure).toMatchObject({ code: "unknown_table", hint: "Did you mean movies?" });
  });
});

describe("a profile", () => {
  test("infers a join only where the name matches and the values are contained", async () => {
    const { joins } = await server.call("get_schema", { database: "films" });
    expect(joins.map(({ from, to, inferred }) => `${from.columns} ${to.table}.${to.columns} ${inferred}`)).toEqual([
      "sequel_of movies.id false",
      "director_id directors.id true",
      "CountryCode countries.code true",
    ]);
  });

  test("has comments, allowed values, indexes and NULL and zero percentages", async () => {
    const text = await server.text("describe_table", { table: "MOVIES", database: "films" });
    expect(text).toContain("-- 8 rows; One row a release");
    expect(text).toContain("budget INTEGER, -- In US dollars; in 0,7,8; 50% null; 25% zero");
    expect(text).toContain("rating TEXT CHECK IN ('G','PG''13'), -- As rated at home");
    expect(text).toContain("REFERENCES directors(id), -- inferred join");
    expect(text).toContain("Index by_budget on (budget)");
  });

  test("of a big table is sampled evenly and marked as an estimate", async () => {
    const events = await server.call("describe_table", { table: "events" });
    expect(events).toMatchObject({ rowCount: 300_000, estimated: true, countEstimated: true });
    expect(findColumn(events, "tenth").zeroShare).toBeCloseTo(0.1, 1);
    expect(await server.text("list_tables", { database: "big" })).toBe("events (~300000 rows)\nsparse (3 rows)");
  });

  test("never contains a secret value, from any tool", async () => {
    const results = await Promise.all([
      server.call("get_schema", { database: "secrets", question: "Who has swordfis?" }),
      server.call("describe_table", { table: "users" }),
      server.call("describe_table", { table: "logins" }),
    ]);
    expect(JSON.stringify(results)).not.toMatch(/swordfish/i);
    expect(findColumn(results[1], "token_count").samples).toEqual([7]);
    expect(findColumn(results[2], "name").samples).toEqual(["Ada"]);
  });

  test("is refreshed after a commit, a new column and a file replacement", async () => {
    const getSchemaText = (question: string) => server.text("get_schema", { database: "changing", question });
    expect(await getSchemaText("Is Fido a pet?")).not.toContain("'Fido'");
    new Database(paths.changing).exec("INSERT INTO pets VALUES ('Fido'); ALTER TABLE pets ADD age").close();
    expect(await getSchemaText("Is Fido a pet?")).toMatch(/2 rows.* age.*"Fido" is pets.name/s);
    renameSync(makeDatabase("CREATE TABLE toys(name TEXT)"), paths.changing);
    expect(await getSchemaText("Is Fido a pet?")).not.toMatch(/pets|Fido/);
  });
});

describe("a schema that exceeds the budget", () => {
  test("includes the relevant tables and their join table, and lists the other names", async () => {
    const request = { database: "many", question: "How many stripes do Wilhelmina's animals have?", tokens: 3_000 };
    const { stable, relevant } = await server.call("schema_prompt", request);
    for (const table of ["zebras", "keepers", "link"]) expect(relevant).toContain(`CREATE TABLE ${table}(`);
    expect(stable).toContain("log_299");
    expect(Buffer.byteLength(stable + relevant)).toBeLessThan(9_000);
    expect((await server.call("schema_prompt", { ...request, question: "Show log 7" })).stable).toBe(stable);
  });

  test("includes the tables in `focus` for a follow-up question", async () => {
    const request = { database: "many", question: "Only the first", focus: "SELECT * FROM zebras", tokens: 1_000 };
    expect((await server.call("schema_prompt", request)).relevant).toContain("CREATE TABLE zebras(");
  });

  test("is truncated by get_schema and complete in full_schema", async () => {
    const request = { database: "many", question: "Count the zebras" };
    const { tables, omitted } = await server.call("get_schema", request);
    expect(tables.map(({ name }) => name)).toContain("zebras");
    expect(tables.length + omitted.length).toBe(303);
    expect(Buffer.byteLength(await server.text("get_schema", request))).toBeLessThanOrEqual(16 * 1024);
    expect((await server.call("full_schema", request)).tables).toHaveLength(303);
  });
});

test.each([
  ["scanned whole", 120_000, ["found", "found", "found", "found", undefined, undefined]],
  ["too large to scan", 520_000, ["possible", "found", "possible", "possible", "possible", undefined]],
])("aggregates ignore an unsampled text value in a table that is %s", async (_, rows, expectedFlags) => {
  const database = `bills_${rows}`;
  const { columns } = await server.call("describe_table", { database, table: "bills" });
  expect(columns.map(({ strayText }) => strayText)).toEqual(expectedFlags);

  const metrics = [...["amount", "tax", "day"].map((field) => ({ op: "max", field })), { op: "min", field: "code" }];
  for (const table of ["bills", "all_bills"]) {
    const query = { context_schema: { database, table }, retrieval_params: { metrics }, response_constraints: {} };
    const { results } = await server.call("context_query", { intent: "AGGREGATE", ...query });
    expect(results).toEqual([{ max_amount: rows, max_tax: rows, max_day: "2025-01-31", min_code: 1 }]);
  }
});

test.each([20, 90_000])("max() ignores text that starts with a digit among %i dates", async (rows) => {
  const query = {
    context_schema: { database: `plans_${rows}`, table: "plans" },
    retrieval_params: { metrics: [{ op: "max", field: "day" }] },
  };
  const { results } = await server.call("context_query", { intent: "AGGREGATE", ...query, response_constraints: {} });
  expect(results).toEqual([{ max_day: "2025-01-09" }]);
});

test.each(["delete_mode", "wal_mode"])(
  "an update in %s refreshes the profile and values of its table only",
  async (database) => {
    const question = "Is Rex in Oslo or Rome?";
    const { version } = await server.call("full_schema", { database, question });
    const writer = new Database(paths[database]).exec("UPDATE towns SET name = 'Rome'");
    const { isDelta, tables, matches } = await server.call("full_schema", {
      database,
      question,
      knownVersion: version,
    });
    writer.close();
    expect({ isDelta, tables }).toMatchObject({
      isDelta: true,
      tables: [{ name: "towns", columns: [{ samples: ["Rome"] }] }],
    });
    expect(matches.map(({ value }) => value).sort()).toEqual(["Rex", "Rome"]);
  },
);

test("full_schema omits tables when `known` is the current version", async () => {
  const database = "towns";
  const { version } = await server.call("full_schema", { database });
  const fetchFullSchema = () => server.call("full_schema", { database, question: "oslo", knownVersion: version });
  expect(await fetchFullSchema()).toMatchObject({ version, tables: [], matches: [{ value: "Oslo" }] });
  new Database(paths.towns).exec("INSERT INTO towns VALUES ('Rome')").close();
  expect(await fetchFullSchema()).toMatchObject({ tables: [{ rowCount: 2 }] });
});
