import { describe, expect, test } from "vitest";
import { createColumn, createLiteral } from "@/core/sql/expressions";
import type { QuerySource, SelectQuery, SqlValue } from "@/core/sql/select-query";
import type { EngineValue } from "../connection";
import { aggregateCases, scalarCases } from "./dialect-cases";
import type { TestDatabase } from "./engine";
import { readAllRows } from "./fixture";

const orders: QuerySource = { type: "table", table: { name: "orders" } };

/** Runs what the connection's `Dialect` compiles, and compares the results with values that no engine computed. */
export function describeDialect(getDatabase: () => TestDatabase): void {
  const readRows = (query: SelectQuery): Promise<EngineValue[][]> =>
    getDatabase().withConnection((connection) => readAllRows(connection, query));
  const toMatcher = (value: SqlValue): unknown => (typeof value === "number" ? expect.closeTo(value, 9) : value);

  describe("dialect", () => {
    test.each(Object.entries({ ...scalarCases, ...aggregateCases }))(
      "%s gives the expected values",
      async (name, cases) => {
        const select = cases.map(([expression], index) => ({ expression, alias: `case_${index}` }));
        const rows = await readRows({ select, from: name in aggregateCases ? orders : undefined });
        expect(rows).toEqual([cases.map(([, expected]) => toMatcher(expected))]);
      },
    );

    test("literals keep their values", async () => {
      const values = ["it's", "back\\slash\\", "line\nbreak", "? :a $1 -- /*", "王 🙂", "", -1.5, 2 ** 53 - 1, null];
      const select = values.map((value, index) => ({ expression: createLiteral(value), alias: `value_${index}` }));
      expect(await readRows({ select })).toEqual([values]);
    });

    test.each(["order", "two words", 'a"b`c', "名前", "1st"])("the identifier %s is quoted", async (alias) => {
      const query = { select: [{ expression: createLiteral(7), alias }] };
      const from: QuerySource = { type: "query", query, alias: "inner_query" };
      expect(await readRows({ select: [{ expression: createColumn(alias) }], from })).toEqual([[7]]);
    });

    test.each([
      [{}, [2, 4, 4, 10, null]],
      [{ descending: true }, [10, 4, 4, 2, null]],
      [{ nulls: "first" as const }, [null, 2, 4, 4, 10]],
    ])("the order %o places NULL as on every engine", async (term, expected) => {
      const expression = createColumn("quantity");
      const rows = await readRows({ select: [{ expression }], from: orders, orderBy: [{ expression, ...term }] });
      expect(rows.flat()).toEqual(expected);
    });

    test.each([
      [{ limit: 2, offset: 1 }, [2, 3]],
      [{ offset: 3 }, [4, 5]],
    ])("the page %o has the expected rows", async (page, expected) => {
      const expression = createColumn("id");
      const rows = await readRows({ select: [{ expression }], from: orders, orderBy: [{ expression }], ...page });
      expect(rows.flat()).toEqual(expected);
    });

    test.each([
      ['["b", "a"]', undefined],
      ["b;a", ";"],
    ])("the list %s gives a row for each element", async (list, separator) => {
      const from: QuerySource = { type: "elements", list: createLiteral(list), separator, alias: "element" };
      const rows = await readRows({ select: [{ expression: createColumn("value", "element") }], from });
      expect(rows.flat().sort()).toEqual(["a", "b"]);
    });
  });
}
