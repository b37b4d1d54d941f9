import type { ServerName } from "./programs";

export const secretMarker = "marker-7c41e9";

/** A small shop, in SQL that SQLite and each server accept. Dates, booleans and decimals have native types. */
export function listShopStatements(engine: ServerName | "sqlite") {
  const key = engine === "trino" ? "" : " PRIMARY KEY";
  const datePrefix = engine === "trino" ? "DATE " : "";
  const statuses = ["paid", "paid", "refunded", "open"];
  const orders = Array.from({ length: 60 }, (_, index) => {
    const date = new Date(Date.UTC(2024, 10, 1 + index * 3)).toISOString().slice(0, 10);
    return `(${index + 1}, ${((index % 7) % 4) + 1}, '${statuses[index % 4]}', ${datePrefix}'${date}', ${10 + ((index * 37) % 101)}.25)`;
  });
  return [
    `CREATE TABLE customers (id INTEGER${key}, name VARCHAR(50), city VARCHAR(50), is_business BOOLEAN, notes VARCHAR(200), password VARCHAR(50))`,
    `INSERT INTO customers VALUES
      (1, 'Ada Byron', 'Oslo', TRUE, 'Asked about a late delivery', '${secretMarker}-1'),
      (2, 'Grace Murray', 'Lima', FALSE, 'Prefers invoices by post', '${secretMarker}-2'),
      (3, 'Alan Mathison', 'Oslo', FALSE, NULL, '${secretMarker}-3'),
      (4, 'Edsger Wybe', NULL, TRUE, 'The delivery was damaged', '${secretMarker}-4')`,
    `CREATE TABLE orders (id INTEGER${key}, customer_id INTEGER, status VARCHAR(20), order_date DATE, amount DECIMAL(10, 2))`,
    `INSERT INTO orders VALUES ${orders}`,
    "CREATE VIEW logins AS SELECT name AS login, password AS phrase FROM customers",
  ];
}
