import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { afterAll, expect, test } from "vitest";
import { samples } from "./samples";

const directory = mkdtempSync(join(tmpdir(), "asklite-samples-"));
afterAll(() => rmSync(directory, { recursive: true }));

let buildCount = 0;
async function buildSample(id, today = "2031-03-09") {
  const path = join(directory, `${buildCount++}.sqlite`);
  await samples.find((sample) => sample.id === id).build(path, today);
  return (sql) => new Database(path, { readonly: true }).prepare(sql).pluck().all();
}

test("movies are cleaned", async () => {
  const queryValues = await buildSample("movies");
  expect(queryValues("SELECT count(*) FROM movies")).toEqual([3200]);
  expect(queryValues("SELECT max(release_date) FROM movies")).toEqual(["2011-12-23"]);
  expect(queryValues("SELECT release_date FROM movies WHERE title = 'Gone with the Wind'")).toEqual(["1939-12-15"]);
  expect(queryValues("SELECT title FROM movies")).toEqual(
    expect.arrayContaining(["Léon", "Déjà Vu", "Alien³", "300", "Das Boot", "I Love You … Don't Touch Me!"]),
  );
  expect(queryValues("SELECT title FROM movies WHERE title LIKE '%, The'")).toEqual([]);
  expect(queryValues("SELECT count(*) FROM movies WHERE director_id IS NULL")).toEqual([1330]);
  expect(queryValues("PRAGMA foreign_key_check")).toEqual([]);
});

test("tickets are varied, repeatable and run up to today", async () => {
  const queryValues = await buildSample("tickets");
  expect(queryValues("SELECT date(max(created_at)) FROM tickets")).toEqual(["2031-03-09"]);
  expect(queryValues("SELECT id FROM tickets WHERE updated_at < created_at")).toEqual([]);
  expect(queryValues("SELECT count(DISTINCT description) FROM tickets")[0]).toBeGreaterThan(2500);
  for (const phrase of ["加载慢", "轴承异响", "温度超限"]) {
    expect(queryValues(`SELECT count(*) FROM tickets WHERE description LIKE '%${phrase}%'`)[0]).toBeGreaterThan(20);
  }
  const queryLaterValues = await buildSample("tickets", "2032-01-01");
  expect(queryLaterValues("SELECT title FROM tickets")).toEqual(queryValues("SELECT title FROM tickets"));
});
