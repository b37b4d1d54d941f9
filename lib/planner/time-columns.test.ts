import { expect, test } from "vitest";
import { startPlanner } from "@/test/planner";

const fixtures = {
  repairs: `CREATE TABLE inspections ("Request Date" TEXT, "Inspection Date" TEXT, Fee REAL);
    INSERT INTO inspections VALUES ('2024-12-30', '2025-01-04', 10), ('2025-01-06', '2025-01-12', 20),
      ('2025-01-07', '2025-02-03', 60), ('2025-02-04', '2026-02-04', 5)`,
};
const { askQuestion, loadSchema } = await startPlanner(fixtures, "2026-05-01");

test("a plural noun selects the date column that it names", async () => {
  expect((await askQuestion("repairs", "How many inspections happened on a weekend")).rows).toEqual([[2]]);
});

test.each([
  [
    "Monthly total fee, by request date",
    [
      ["2024-12", 10],
      ["2025-01", 80],
      ["2025-02", 5],
    ],
  ],
  [
    "Total fee by year based on inspection date",
    [
      [2025, 90],
      [2026, 5],
    ],
  ],
  ["Total fee in 2025, going by request date", [[85]]],
  [
    "Year over year growth in total fee, by request date",
    [
      [2024, 10, null],
      [2025, 85, 750],
    ],
  ],
])("a date column after a time bucket or a period adds no grouping: %s", async (question, expected) => {
  expect((await askQuestion("repairs", question)).rows).toEqual(expected);
});

test("a running total by date does not change how later questions read that column", async () => {
  // The app caches the schema, and with it the catalog, across questions.
  const schema = await loadSchema("repairs");
  const running = await askQuestion("repairs", "Yes: inspection date and cumulative total fee", { schema });
  expect(running.rows.at(-1)).toEqual(["2026-02-04", 5, 95]);
  expect((await askQuestion("repairs", "How many inspections happened on a weekend", { schema })).rows).toEqual([[2]]);
});
