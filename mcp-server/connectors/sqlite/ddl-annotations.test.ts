import * as fc from "fast-check";
import { expect, test } from "vitest";
import { quoteIdentifier, quoteText } from "@/core/sql/quote";
import { parseDdlAnnotations } from "./ddl-annotations";

test("parses a column's comment and allowed values for arbitrary names and values", async () => {
  const values = fc.array(fc.string(), { minLength: 1 });
  const property = fc.property(fc.string(), values, fc.string(), (name, allowed, comment) => {
    const column = quoteIdentifier(name);
    const sql = `CREATE TABLE t(
      ${column} DECIMAL(5, 2) CHECK (${column} IN (${allowed.map(quoteText)})), -- a ${comment} z
      other
    )`;
    expect(parseDdlAnnotations(sql, "table").columns.get(name.toLowerCase())).toEqual({
      allowed,
      comment: `a ${comment} z`,
    });
  });
  await fc.assert(property, { seed: 1 });
});

test.each(["n > 0", "n NOT IN (1, 2)", "n IN (1, 2) OR m = 3", "n IN (-1, 1)", "length(n) = 3"])(
  "CHECK (%s) is not parsed as a value list",
  (check) => expect(parseDdlAnnotations(`CREATE TABLE t(n, m, CHECK (${check}))`, "table").columns.size).toBe(0),
);
