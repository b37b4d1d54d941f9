import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { compareRows } from "./compare-rows";
import { judgeAnswer } from "./judge";
import { isOrdered } from "./reference";

const parseRows = (text) => text.split(" ").map((row) => [...row]);

test.each([
  ["1a 2b", "b2 a1", false, "same"],
  ["1a 2b", "b2 a1", true, "other rows"],
  ["1a 2b", "a b", true, "extra columns"],
  ["1a 2b", "1b 2a", false, "other rows"],
  ["a a b", "a b b", false, "other rows"],
])("compares %s with %s", (answer, reference, ordered, match) => {
  expect(compareRows(parseRows(answer), parseRows(reference), ordered)).toBe(match);
});

test("a year equals its text, and other numbers do not", () => {
  expect([compareRows([[1997]], [["1997"]], false), compareRows([[5]], [["5"]], false)]).toEqual([
    "same",
    "other rows",
  ]);
});

test.each([
  [{ results: [{ rows: [[2]] }] }, "wrong"],
  [{ results: [{ rows: [[2]], notices: ["A join repeats rows."] }] }, "wrong but flagged"],
  [{ results: [], notices: ["No query was run."] }, "wrong but flagged"],
  [{ results: [{ rows: [[1]], notices: ["A join repeats rows."] }] }, "right"],
])("judges %j as %s", (response, expected) => {
  expect(judgeAnswer({ status: "answered", ...response }, "SELECT 1", new Database(":memory:"))).toBe(expected);
});

test("only an outer ORDER BY orders the reference", () => {
  expect(isOrdered("SELECT 'order by' FROM (SELECT 1 ORDER BY 1)")).toBe(false);
  expect(isOrdered("SELECT 1 ORDER BY 1")).toBe(true);
});

test("it runs Spider's and BIRD's entries through the agent, and resumes", () => {
  const directory = createTempDirectory();
  mkdirSync(join(directory, "database/zoo"), { recursive: true });
  const zoo = makeDatabase(
    "CREATE TABLE pets (name TEXT, age INTEGER); INSERT INTO pets VALUES ('Rex', 3), ('Tom', 5)",
  );
  copyFileSync(zoo, join(directory, "database/zoo/zoo.sqlite"));
  const entries = [
    { db_id: "zoo", question: "What is the age of Rex?", query: 'SELECT age FROM pets WHERE name = "Rex"' },
    { db_id: "zoo", question: "How many pets are there?", query: "SELECT 7" },
    { db_id: "zoo", question: "Average maturity", SQL: "SELECT 4", evidence: "maturity means age" },
    { db_id: "zoo", question: "Average maturity?", SQL: "SELECT 4" },
  ];
  const runEvaluation = (count) => {
    writeFileSync(join(directory, "dev.json"), JSON.stringify(entries.slice(0, count)));
    const args = ["--import", "tsx", "bench/eval/main.ts", directory, "--out", directory, "--resume"];
    execFileSync(process.execPath, args, { env: { ...process.env, ASKLITE_MODEL: "builtin" } });
    return readFileSync(join(directory, "outcomes.jsonl"), "utf8").trim().split("\n");
  };
  const first = runEvaluation(2);
  const all = runEvaluation(4);
  expect(all.slice(0, 2)).toEqual(first);
  expect(all.map((line) => JSON.parse(line).verdict)).toEqual(["right", "wrong", "right", "declined"]);
});

test("it imports CSV files, finds nested databases, and expects a decline where sql is null", () => {
  const [questionDirectory, databaseDirectory] = [createTempDirectory(), createTempDirectory()];
  mkdirSync(join(databaseDirectory, "a/b"), { recursive: true });
  copyFileSync(makeDatabase("CREATE TABLE pets (name TEXT)"), join(databaseDirectory, "a/b/zoo.db"));
  writeFileSync(join(questionDirectory, "bills.csv"), 'Payee,Amount\nAda,"$1,200"\nBo,$30\n');
  const entries = [
    { database: "bills", question: "Total amount", sql: "SELECT sum(Amount) FROM bills" },
    { database: "zoo", question: "How many pets?", sql: "SELECT 0" },
    { database: "bills", question: "Average tax", sql: null },
    { database: "bills", question: "How many bills?", sql: null },
    { database: "bills", question: "Describe bills", sql: null, note: "Any description is acceptable." },
    { database: "bills", question: "Average outlay", sql: "SELECT avg(Amount) FROM bills" },
  ];
  writeFileSync(join(questionDirectory, "questions.jsonl"), entries.map((entry) => JSON.stringify(entry)).join("\n"));
  const options = ["--databases", databaseDirectory, "--out", questionDirectory];
  execFileSync(process.execPath, ["--import", "tsx", "bench/eval/main.ts", questionDirectory, ...options], {
    env: { ...process.env, ASKLITE_MODEL: "builtin" },
  });
  const outcomes = readFileSync(join(questionDirectory, "outcomes.jsonl"), "utf8").trim().split("\n");
  expect(outcomes.map((line) => JSON.parse(line).verdict)).toEqual(["right", "right", "right", "wrong", "declined"]);
  expect(JSON.parse(outcomes[4]).rightChoice).toBe("Average amount");
});
