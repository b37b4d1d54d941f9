import Database from "better-sqlite3";
import { ensureCachedPath } from "../harness/cache";

const createCustomers = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, segment TEXT);
  WITH RECURSIVE ids(id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM ids WHERE id < 100002)
  INSERT INTO customers SELECT id, 'Customer ' || id, 'segment ' || (id % 12) FROM ids`;

/** Generates a database with one table, `orders`, of `rowCount` rows and no secondary index, and optionally `customers`. */
export function prepareOrdersDatabase(rowCount = 2_000_000, { hasCustomers = false } = {}): Promise<string> {
  return ensureCachedPath(`orders-${hasCustomers ? "customers-" : ""}${rowCount}.sqlite`, (path) => {
    const database = new Database(path);
    database.exec(`
      PRAGMA journal_mode = OFF;
      CREATE TABLE orders (
        id INTEGER PRIMARY KEY, customer_id INTEGER, region TEXT, status TEXT,
        quantity INTEGER, amount REAL, ordered_on TEXT
      );
      WITH RECURSIVE draws(id, draw) AS (
        SELECT 1, 12345 UNION ALL SELECT id + 1, draw * 48271 % 2147483647 FROM draws WHERE id < ${rowCount}
      )
      INSERT INTO orders
      SELECT id, draw % 100003, 'region ' || (draw % 23),
        CASE draw % 7 WHEN 0 THEN 'returned' WHEN 1 THEN 'open' ELSE 'shipped' END,
        1 + draw % 9, draw % 49999 / 100.0, date('2020-01-01', '+' || (draw % 1801) || ' days')
      FROM draws`);
    if (hasCustomers) database.exec(createCustomers);
    database.close();
  });
}
