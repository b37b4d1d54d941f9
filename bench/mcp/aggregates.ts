import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

// Each round's SQL and question differ, so that none can come from the result cache.
export const workloads = [
  {
    name: "Grouped sum",
    buildSql: (round: number) => `SELECT region, sum(amount) FROM orders WHERE customer_id <> ${round} GROUP BY region`,
    question: "Total amount by region",
  },
  {
    name: "Sum by month",
    buildSql: (round: number) =>
      `SELECT substr(ordered_on, 1, 7) AS month, sum(amount) FROM orders WHERE customer_id <> ${round} GROUP BY month`,
    question: "Total amount by month",
  },
  {
    name: "Top 5",
    buildSql: (round: number) =>
      `SELECT customer_id, sum(amount) AS total FROM orders WHERE customer_id <> ${round} GROUP BY customer_id ORDER BY total DESC LIMIT 5`,
    question: "Top 5 customers by total amount",
  },
  {
    name: "Join with a grouped sum",
    buildSql: (round: number) =>
      `SELECT c.segment, sum(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.customer_id <> ${round} GROUP BY c.segment`,
    question: "Total amount by customer segment",
  },
];

const copyTimeoutMs = 900_000;

export async function waitUntilCached(isCached: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + copyTimeoutMs;
  while (!(await isCached())) {
    assert(Date.now() < deadline, `A query was not cached within ${copyTimeoutMs} ms.`);
    await sleep(500);
  }
}
