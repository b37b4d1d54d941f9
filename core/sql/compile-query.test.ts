import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compileQuery } from "./compile-query";
import { sqliteDialect } from "./dialects/sqlite";
import { createBinary, createCall, createColumn, createLiteral } from "./expressions";

const database = new Database(":memory:");
const options = { seed: 1, numRuns: 300 };
const text = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.string({ unit: fc.constantFrom(..."'\"`()%_\\*?[]^- \n\0aAéÉ") }),
);
const prepareQuery = (query) => database.prepare(compileQuery(query, sqliteDialect));
const evaluateExpression = (expression) =>
  prepareQuery({ select: [{ expression }] })
    .pluck()
    .get();

test("a literal in a nested query gives back its value", async () => {
  const property = fc.property(fc.oneof(text, fc.integer(), fc.double({ noNaN: true }), fc.constant(null)), (value) => {
    const query = { select: [{ expression: createLiteral(value) }] };
    expect(evaluateExpression({ type: "subquery", query })).toBe(value === 0 ? 0 : value);
  });
  await fc.assert(property, options);
});

test("any name can be a column and an alias", async () => {
  const names = fc.oneof(text, fc.constantFrom("order", "null", "1a")).filter((name) => /^[^\0]+$/.test(name));
  const property = fc.property(names, (name) => {
    const from = { type: "query", alias: name, query: { select: [{ expression: createLiteral(7), alias: name }] } };
    expect(
      prepareQuery({ select: [{ expression: createColumn(name, name) }], from })
        .pluck()
        .get(),
    ).toBe(7);
  });
  await fc.assert(property, options);
});

test("matchText takes its pattern literally, in any letter case", async () => {
  const shortText = (maxLength) => fc.string({ unit: fc.constantFrom(..."'%_\\*?[]^-aAéÉ"), maxLength });
  const methods = { start: "startsWith", end: "endsWith", anywhere: "includes" };
  const property = fc.property(
    shortText(8),
    shortText(2),
    fc.constantFrom(...Object.keys(methods)),
    (value, text, position) => {
      const isMatch = value.toLowerCase()[methods[position]](text.toLowerCase());
      expect(evaluateExpression(createCall("matchText", [createLiteral(value)], { text, position }))).toBe(
        Number(isMatch),
      );
    },
  );
  await fc.assert(property, options);
});

test("arithmetic keeps the grouping of its tree", async () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      fc.integer({ min: -9, max: 100 }),
      fc.tuple(tie("tree"), fc.constantFrom(..."+-*/"), tie("tree")),
    ),
  }));
  const toExpression = (node) => {
    if (!Array.isArray(node)) return createLiteral(node);
    const [left, right] = [toExpression(node[0]), toExpression(node[2])];
    return node[1] === "/" ? createCall("divideSafely", [left, right]) : createBinary(left, node[1], right);
  };
  const evaluateTree = (node) => {
    if (!Array.isArray(node)) return node;
    const [left, right] = [evaluateTree(node[0]), evaluateTree(node[2])];
    return { "+": left + right, "-": left - right, "*": left * right, "/": right ? left / right : Number.NaN }[node[1]];
  };
  const property = fc.property(tree, (node) => {
    const expected = evaluateTree(node);
    expect(evaluateExpression(toExpression(node))).toEqual(Number.isNaN(expected) ? null : expect.closeTo(expected, 3));
  });
  await fc.assert(property, options);
});

test("a sort key is qualified where an alias would capture it", () => {
  const query = {
    select: [{ expression: createCall("abs", [createColumn("amount")]), alias: "amount" }],
    from: { type: "table", table: { schema: "shop", name: "orders" } },
    orderBy: [{ expression: createColumn("amount") }],
  };
  expect(compileQuery(query, sqliteDialect)).toBe(
    "SELECT abs(amount) AS amount\nFROM shop.orders\nORDER BY orders.amount NULLS LAST",
  );
});

test("a lookup joins a VALUES list, and keeps every digit of a key", () => {
  const key = { columns: ["id"], isUnique: true };
  const lookup = { key, keys: ["[7]", "[9007199254740993]"], scores: [2.5, 1], columnTypes: { id: "bigint" } };
  const query = {
    select: [{ expression: createColumn("id", "o") }],
    from: { type: "lookup", table: { name: "orders" }, alias: "o", ...lookup },
  };
  expect(compileQuery(query, { ...sqliteDialect, compileLookup: undefined })).toBe(
    "SELECT o.id\nFROM (VALUES (0, 2.5, '7'), (1, 1, '9007199254740993')) AS search_hit (position, score, key_1) " +
      "JOIN orders AS o ON o.id = CAST(search_hit.key_1 AS bigint)",
  );
});

test("a condition with more operands than SQLite's expression depth runs", () => {
  const operands = Array.from({ length: 1_500 }, (_, index) => createBinary(createLiteral(index), "=", 1_499));
  const query = { select: [{ expression: createLiteral(1) }], where: { type: "or", operands } };
  expect(prepareQuery(query).pluck().all()).toEqual([1]);
});
