import { expect, test } from "vitest";
import { formatRows, startPlanner } from "@/test/planner";

/** Ten orders of each kind: 1 bowl and 3 rugs (160), 2 bowls (20), and 2 rugs and 3 vases (190). */
function createExport(weightSql: string): string {
  return `CREATE TABLE export (order_id TEXT, country TEXT, product TEXT, quantity INTEGER, line_total REAL, weight_kg REAL, shipping REAL);
    WITH RECURSIVE copies(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM copies WHERE n < 10),
      lines(kind, country, product, quantity, price, weight, shipping) AS (VALUES ('A', 'Norway', 'Bowl', 1, 10, 0.5, 0),
        ('A', 'Norway', 'Rug', 3, 50, 4, 0), ('B', 'Norway', 'Bowl', 2, 10, 0.5, 5), ('C', 'United Kingdom', 'Rug', 2, 50, 4, 7),
        ('C', 'United Kingdom', 'Vase', 3, 30, 1, 7))
    INSERT INTO export SELECT kind || n, country, product, quantity, quantity * price, ${weightSql}, shipping FROM copies, lines ORDER BY 1`;
}

const { askQuestion } = await startPlanner({
  unit_weights: createExport("weight"),
  line_weights: createExport("weight * quantity"),
  normalized: `CREATE TABLE orders (id INTEGER PRIMARY KEY, order_date TEXT);
    CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE order_items (order_id INTEGER REFERENCES orders, product_id INTEGER REFERENCES products, quantity INTEGER, unit_price REAL);
    INSERT INTO orders VALUES (1, '2025-01-01'), (2, '2025-01-02'), (3, '2025-01-03');
    INSERT INTO products VALUES (1, 'Bowl'), (2, 'Rug');
    INSERT INTO order_items VALUES (1, 1, 1, 10), (1, 2, 3, 50), (2, 1, 2, 10), (3, 2, 1, 50)`,
});

test.each([
  ["How many orders with total over 155?", "20"],
  ["How many orders over 155?", "20"],
  ["How many orders with quantity over 4?", "10"],
  ["How many orders with line total over 120?", "10"],
  ["How many orders with total over 155 by country", "United Kingdom,10; Norway,10"],
  ["How many orders with a Bowl and total over 155?", "10"],
  ["How many orders with a Bowl and a Rug?", "10"],
  ["How many orders without a Bowl?", "10"],
  ["How many orders had a product over 2 kg?", "20"],
  ["How many orders weigh over 12 kg?", "10"],
  ["How many orders had free shipping?", "10"],
  ["average order value of orders with a Bowl", "90"],
  ["revenue from orders with a Bowl", "1800"],
  ["revenue of orders over 170", "1900"],
  ["revenue for Bowl", "300"],
  ["revenue excluding Norway orders", "1900"],
  ["revenue in the UK", "1900"],
])("answers for whole orders or for lines: %s", async (question, expected) => {
  expect(formatRows(await askQuestion("unit_weights", question))).toBe(expected);
});

test("a follow-up's product selects whole orders too", async () => {
  const { plan } = await askQuestion("unit_weights", "revenue from orders with a Bowl");
  const { rows, text } = await askQuestion("unit_weights", "what about Vase?", { previousPlan: plan });
  expect(rows).toEqual([[1900]]);
  expect(text).toContain("counting whole orders with a line where product is “Vase”");
});

test("an order's value includes its other lines in a separate table", async () => {
  expect(formatRows(await askQuestion("normalized", "Yes: average order value for Bowl"))).toBe("90");
});

test.each([
  ["unit_weights", "weight_kg is read as per unit, so it is multiplied by quantity."],
  ["line_weights", "weight_kg is read as the whole line's."],
])("a total weight in %s counts each unit once, and states its reading", async (database, assumption) => {
  const { rows, text } = await askQuestion(database, "total weight");
  expect(rows).toEqual([[245]]);
  expect(text).toContain(assumption);
});
