import { expect, test } from "vitest";
import { askQuestion } from "@/lib/agent/ask";
import { localActor } from "@/lib/auth/actor";
import { setUpChat } from "../chat-harness";
import { makeDuckdbFile } from "../duckdb-files";
import { makeDatabase } from "../temp-files";
import { createServerDatabase, serverStartTimeoutMs } from "./databases";
import { missingServers, serverNames } from "./programs";

const formatDate = (dayCount: number) => new Date(Date.UTC(2025, 0, dayCount)).toISOString().slice(0, 10);
const rows = Array.from({ length: 80 }, (_, index) => {
  const region = ["'West'", "'East'", "'North'"][index % 3];
  return [index + 1, 1 + (index % 14), `DATE '${formatDate(index + 1)}'`, region, 10 + ((index * index) % 37)];
});
rows.push(rows[0], [81, 99, "DATE '2025-03-02'", "'west'", 9000], [82, 1, "DATE '1900-01-01'", "NULL", 20]);
const customers = Array.from({ length: 14 }, (_, index) => `(${index + 1}, ${index % 3})`);
const statements = [
  "CREATE TABLE customers (id INTEGER, visits INTEGER)",
  `INSERT INTO customers VALUES ${customers}`,
  "CREATE TABLE orders (order_id INTEGER, customer_id INTEGER, order_date DATE, region VARCHAR(20), amount DECIMAL(10, 2))",
  `INSERT INTO orders VALUES ${rows.map((row) => `(${row})`)}`,
];
const script = statements.join(";");

const servers = serverNames.filter((name) => !missingServers.includes(name));
const urls = await Promise.all(servers.map((name) => createServerDatabase(name, ...statements)));
const files = [
  makeDatabase(script.replaceAll("DATE '", "'"), "reference.db"),
  await makeDuckdbFile(script, "embedded.duckdb"),
  ...urls,
];
await setUpChat({ files, env: { ASKLITE_MODEL: "builtin" } });

const questions = [
  "Give me an overview",
  "Check this data",
  "Why did revenue rise in March?",
  "Why did the average amount rise in March?",
  // Neither table has a key.
  "Total amount of orders by customer visits",
];
const listAnswers = (database: string) =>
  Array.fromAsync(questions, async (question) => {
    const { answer, results } = await askQuestion(localActor, { question, database });
    return { answer, results: results.map(({ title, rows }) => [title, rows.length]) };
  });
const expected = await listAnswers("reference");

test("the reference answers have a result for each section, problem and dimension", () => {
  expect(expected.map(({ results }) => results.length)).toEqual([4, 6, 3, 3, 1]);
});

test.each([["duckdb", "embedded"], ...servers.map((name, index) => [name, urls[index].split("/").at(-1)])])(
  "the analyses on %s equal those on SQLite",
  async (_engine, database) => {
    expect(await listAnswers(database)).toEqual(expected);
  },
  serverStartTimeoutMs,
);
