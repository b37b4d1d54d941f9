import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import * as fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

const longTitle = "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb";
const values = [
  ...["Christopher Nolan", "Christopher Guest", "Pedro Almodóvar", "Oslo", "oslo", "OSLO ", "Comedy", "A+", "A-", "IT"],
  ...["Spider-Man", "北京市", "in_progress", longTitle, longTitle.replace("Bomb", "Cat")],
];

let server: TestServer;
let bigPath: string;

beforeAll(async () => {
  const rows = values.map((value) => `('${value}')`).join(", ");
  const small = makeDatabase(`CREATE TABLE things(label TEXT); INSERT INTO things VALUES ${rows}`, "small.db");
  bigPath = makeDatabase(
    `CREATE TABLE visits(city TEXT);
    WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 70000)
    INSERT INTO visits SELECT CASE n WHEN 31234 THEN 'Tromsø' WHEN 41234 THEN 'bergen' ELSE 'Bergen' END FROM c`,
    "big.db",
  );
  server = await startTestServer({ files: [small, bigPath] });
});

async function findMatches(question: string, database = "small") {
  const { matches } = await server.call("get_schema", { database, question });
  return matches.map(({ match, value }) => `${match} ${value}`).sort();
}

test.each([
  ["Films by CHRISTOPHER NOLAN", ["exact Christopher Nolan"]],
  ["Films by pedro almodovar", ["exact Pedro Almodóvar"]],
  ["What did nolan's crew make?", ["partial Christopher Nolan"]],
  ["Anyone called Christopher", ["partial Christopher Guest", "partial Christopher Nolan"]],
  ["Films by Cristopher Nolan", ["typo Christopher Nolan"]],
  ["Films by Almodvoar", ["typo Pedro Almodóvar"]],
  ["Sales in Oslo", ["exact OSLO ", "exact Oslo", "exact oslo"]],
  ["How many comedies?", ["plural Comedy"]],
  ["Donors with A+ blood", ["exact A+"]],
  ["Who works in IT?", ["exact IT"]],
  ["Is it raining?", []],
  ["Who made spider man?", ["exact Spider-Man"]],
  ["Tasks that are in progress", ["exact in_progress"]],
  ["北京有多少订单", ["partial 北京市"]],
  [`Who made ${longTitle}?`, [`exact ${longTitle}`]],
])("%s", async (question, expected) => expect(await findMatches(question)).toEqual(expected));

test("accepts arbitrary text as a question", async () => {
  const property = fc.property(fc.string({ unit: "binary" }), async (text) => {
    expect(await findMatches(`${text} Comedy`)).toContain("exact Comedy");
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("finds a value in one row of a large table, and reindexes after an update", async () => {
  const pollMatches = (question: string) => expect.poll(() => findMatches(question, "big"), { timeout: 30_000 });
  await pollMatches("Visits to tromso or Bergen").toEqual(["exact Bergen", "exact Tromsø", "exact bergen"]);
  new Database(bigPath).exec("UPDATE visits SET city = 'Narvik' WHERE city = 'Tromsø'").close();
  expect(await findMatches("Visits to tromso", "big")).toEqual([]);
  await pollMatches("Visits to narvik").toEqual(["exact Narvik"]);
});

test("rebuilds a corrupt index", async () => {
  const files = readdirSync(server.dataDir, { recursive: true, encoding: "utf8" });
  const indexes = files.filter((file) => file.endsWith("values-quick.sqlite"));
  expect(indexes.length).toBeGreaterThan(0);
  for (const index of indexes) writeFileSync(join(server.dataDir, index), "not a database, and long enough to tell");
  expect(await findMatches("Any comedy?")).toEqual(["exact Comedy"]);
});
