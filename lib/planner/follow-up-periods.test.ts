import { expect, test } from "vitest";
import { formatRows, startPlanner } from "@/test/planner";

const { askQuestion } = await startPlanner(
  {
    sales: `CREATE TABLE sales (order_date TEXT, revenue REAL);
      INSERT INTO sales VALUES ('2025-01-05', 1), ('2025-08-03', 2), ('2025-09-02', 4), ('2025-10-05', 8), ('2025-12-20', 16),
        ('2026-01-05', 32), ('2026-08-03', 64), ('2026-09-02', 128), ('2026-11-20', 256)`,
  },
  "2027-01-08",
);

async function askInThread(questions: string[]) {
  let answer = await askQuestion("sales", questions[0]);
  for (const question of questions.slice(1))
    answer = await askQuestion("sales", question, { previousPlan: answer.plan });
  return answer;
}

test.each([
  [["revenue in August 2025", "what about September?"], "4"],
  [["revenue in August 2025", "what about September?", "and in October?"], "8"],
  [["revenue in August 2025", "what about September to October?"], "12"],
  [["revenue in August 2025", "what about Q3?"], "6"],
  [["revenue in August 2025", "what about 2026?"], "64"],
  [["revenue in August 2025", "what about September 2026?"], "128"],
  [["revenue in 2025", "only September"], "4"],
  [["revenue in 2025", "what about 2026?"], "480"],
  [["revenue in December", "what about November?"], "256"],
  [["2025年8月的销售额", "9月呢？"], "4"],
  [["revenue from November to February"], "48"],
  [["revenue between November and February"], "48"],
  [["revenue from November 2025 to February"], "48"],
  [["revenue from November to February 2026"], "48"],
])("completes the period of %j", async (questions, expected) => {
  expect(formatRows(await askInThread(questions))).toBe(expected);
});

test("offers both years for the month after December", async () => {
  expect(await askInThread(["revenue in December 2025", "what about January?"])).toMatchObject({
    declineCode: "ambiguous_year",
    choices: ["what about January 2026?", "what about January 2025?"],
  });
});
