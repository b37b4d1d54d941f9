import { expect, test } from "vitest";
import { formatRows, startPlanner } from "@/test/planner";

const { askQuestion } = await startPlanner({
  club: `CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT, country TEXT, created_at TEXT);
    CREATE TABLE payments (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, amount REAL, status TEXT, paid_at TEXT);
    CREATE TABLE posts (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, created_at TEXT);
    INSERT INTO members VALUES (1, 'Ada', 'GB', '2025-03-01'), (2, 'Ben', 'GB', '2025-02-01'), (3, 'Cy', 'NO', '2025-01-01');
    INSERT INTO payments VALUES (1, 1, 5, 'succeeded', '2025-03-02'), (2, 1, 6, 'succeeded', '2025-03-03'), (3, 2, 7, 'failed', '2025-03-04');
    INSERT INTO posts VALUES (1, 2, '2025-03-05'), (2, 3, '2025-03-06')`,
  workbook: `CREATE TABLE costs (team TEXT, amount REAL); CREATE TABLE plans (team TEXT, budget REAL);
    INSERT INTO costs VALUES ('Red', 1), ('Red', 2), ('Blue', 3), ('Blue', 4);
    INSERT INTO plans VALUES ('Green', 5), ('Green', 6), ('Gold', 7), ('Gold', 8)`,
});

test.each([
  ["How many signups in March?", "1"],
  ["How many members in the United Kingdom?", "2"],
])("answers: %s", async (question, expected) => {
  expect(formatRows(await askQuestion("club", question))).toBe(expected);
});

test("never paid is offered with and without the failed payments", async () => {
  const { choices } = await askQuestion("club", "How many members have never paid?");
  const answers = await Promise.all(choices.map(async (choice) => formatRows(await askQuestion("club", choice))));
  expect(answers).toEqual(["1", "2"]);
});

test.each([
  ["club", "How many members between in Norway?", "unparsed"],
  ["workbook", "Which teams are over budget?", "no_join_path"],
])("on %s, no known word is dropped to make a choice for: %s", async (database, question, declineCode) => {
  expect(await askQuestion(database, question)).toMatchObject({
    declineCode,
    text: expect.stringContaining("Here are some questions that I can answer."),
  });
});

test("a choice may leave out an unknown word, however long it is", async () => {
  for (const word of ["loyal", "q".repeat(7_900)])
    expect((await askQuestion("club", `How many ${word} members?`)).choices).toEqual(["How many members?"]);
});

test("a choice keeps the plural of the word that it qualifies", async () => {
  const { choices } = await askQuestion("workbook", "How many teams are there?");
  expect(choices.toSorted()).toEqual(["How many cost teams are there?", "How many plan teams are there?"]);
});
