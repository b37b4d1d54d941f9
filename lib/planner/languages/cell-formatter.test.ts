import { expect, test, vi } from "vitest";
import { getColumnFormats } from "@/lib/results/format-cell";
import { startPlanner } from "@/test/planner";

vi.mock("@/lib/results/format-cell", { spy: true });

const { askQuestion } = await startPlanner({
  crates: `CREATE TABLE crates (width REAL, height REAL, depth REAL, price REAL, volume REAL);
    WITH RECURSIVE c(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM c WHERE n < 20) INSERT INTO crates SELECT n, n, n, n, n FROM c`,
});

test("a sentence that only counts the rows formats no cell", async () => {
  expect((await askQuestion("crates", "List crates")).text).toMatch(/^Found 20 crates\./);
  expect(getColumnFormats).not.toHaveBeenCalled();
  await askQuestion("crates", "average width");
  expect(getColumnFormats).toHaveBeenCalledOnce();
});
