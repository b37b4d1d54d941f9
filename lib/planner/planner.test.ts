import * as fc from "fast-check";
import { expect, test } from "vitest";
import { startPlanner } from "@/test/planner";
import { suggestQuestions } from "./suggest";

const shop = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, city TEXT, gender INTEGER, password TEXT);
  INSERT INTO customers VALUES (1, 'Ada', 'Oslo', 1, 'x'), (2, 'Bo O''Neil', 'oslo', 2, 'x'), (3, 'Cy', 'Rome', 2, 'x'),
    (4, 'Di', NULL, 1, 'x');
  CREATE TABLE "order" (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, order_date TEXT, amount REAL);
  INSERT INTO "order" VALUES (1, 1, '2024-02-10', 10), (2, 1, '2025-02-11', 30), (3, 2, '2025-03-05', 25),
    (4, 3, '2025-03-06', 5), (5, NULL, '2025-03-07', 1);
  CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, price REAL, weight TEXT, shop_rating REAL, user_rating REAL);
  INSERT INTO products VALUES (1, 'Lamp', 20, '9', 1, 2), (2, 'Desk', 90, '10', 2, 1), (3, '100% Wool', NULL, '2', 3, 3);
  CREATE TABLE lines (order_id INTEGER REFERENCES "order", product_id INTEGER REFERENCES products, quantity INTEGER);
  INSERT INTO lines VALUES (1, 1, 1), (1, 1, 2), (2, 2, 1), (3, 1, 4);`;

const { askQuestion, loadSchema } = await startPlanner({
  shop,
  ledger: `CREATE TABLE ledger (type TEXT, amount REAL);
    INSERT INTO ledger VALUES ('expense', -5), ('expense', -90), ('expense', -7), ('income', 100)`,
  parcels: `CREATE TABLE parcels (Name TEXT, Port TEXT, Discount REAL, "Ship Date" TEXT, Due TEXT);
    INSERT INTO parcels VALUES ('Box', 'Kobe', 0, '2025-01-02', '10/1/2025'), ('Bag', '', 5, NULL, '9/1/2025'),
      ('Tin', 'Kobe', NULL, '2025-02-02', '1/1/2026')`,
  sheet: `CREATE TABLE sales ("Order ID" INTEGER, "Order Date" TEXT, Sales REAL);
    INSERT INTO sales VALUES (7, '2024-01-01', 10), (8, '2024-01-01', 30)`,
  regions: `CREATE TABLE sales (region TEXT, amount REAL);
    INSERT INTO sales VALUES ('North', 10), ('North', 30), ('South', 5), ('South', 1)`,
  store: `CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, gender TEXT, joined_at TEXT);
      INSERT INTO customers VALUES (1, 'Ada', 'F', '2025-01-01'), (2, 'Bo', 'M', '2024-01-01'), (3, 'Cy', 'M', '2024-02-01');
      CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT);
      INSERT INTO products VALUES (1, 'Lamp');
      CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, date TEXT, currency TEXT, total REAL);
      INSERT INTO orders VALUES (1, 1, '2024-05-01', 'USD', 5), (2, 2, '2025-05-01', 'EUR', 7);
      CREATE TABLE lines (order_id INTEGER REFERENCES orders, product_id INTEGER REFERENCES products, quantity INTEGER);
      INSERT INTO lines VALUES (1, 1, 1);
      CREATE TABLE reviews (customer_id INTEGER REFERENCES customers, product_id INTEGER REFERENCES products, stars INTEGER);
      INSERT INTO reviews VALUES (2, 1, 5);`,
  bills: "CREATE TABLE bills (amount REAL); INSERT INTO bills VALUES (10), (30), ('TBD')",
});
const ask = (question, overrides) => askQuestion("shop", question, overrides);

const firstCells = ({ rows }) => rows.map(([cell]) => cell).join();

test.each([
  ["How many customers are in Oslo?", "2"],
  ["Customers who are not in Oslo", "Cy,Di"],
  ["What is the city of Bo O'Neil?", "Oslo"],
  ["Customers with no orders", "Di"],
  ["Which customers have more than 1 order?", "Ada"],
  ["Which customers have two orders?", "Ada"],
  ["How many customers have one order?", "2"],
  ["How many customers have orders?", "3"],
  ["Top 2 customers by total amount", "Ada,Bo O'Neil"],
  ["How many orders last month?", "1"],
  ["Number of orders per year", "2024,2025"],
  ["What is the cheapest product?", "Lamp"],
  ["What is the heaviest product?", "Desk"],
  ["Products with a price above average", "Desk"],
  ["Products with a price under 30 or over 80", "Lamp,Desk"],
  ["Orders over 20", "30,25"],
  ["How much did Ada spend?", "40"],
  ["Total order value in 2024", "10"],
  ["Latest amount", "1"],
  ["When was the highest amount?", "2025-02-11"],
  ["Customers who have not ordered in 2024", "Bo O'Neil,Cy,Di"],
  ["Sort the names of products by price", "Lamp,Desk,100% Wool"],
  ["Which genders have both customers in Oslo and customers in Rome?", "2"],
  ["Which genders have no customer in Rome?", "1"],
  ["Products with '%' in the name", "100% Wool"],
  ["Customers with a total amount over 35", "Ada"],
  ["Amount last month", "30"],
  ["Largest order", "30"],
  ["Sum of all orders", "71"],
  ["Amount by month in 2025", "2025-02,2025-03"],
  ["Amount by month this year", "2025-02,2025-03"],
  ["How many orders in 2024 or 2025?", "5"],
  ["Amount by city in 2024", "Oslo"],
  ["Customers sorted by gender and name", "Ada,Di,Bo O'Neil,Cy"],
])("answers: %s", async (question, expected) => {
  expect(firstCells(await ask(question))).toBe(expected);
});

test("a ranking gives the label, then the measure, and says how it read the question", async () => {
  const { rows, text, sql } = await ask("Which customer has the most orders?");
  expect(rows).toEqual([["Ada", 2]]);
  expect(text).toContain("I read this as: the customer with the most orders.");
  expect(text).toMatch(/^Ada has the most orders \(2\)\./);
  expect(sql).toMatch(/^SELECT .*\nFROM "order" .*\nJOIN .*\nGROUP BY .*\nORDER BY .*\nLIMIT 1$/);
});

test.each([
  ["Orders per month", "The number of orders ranges from 1 (2024-02 and 2025-02) to 3 (2025-03)."],
  [
    "How many orders in March 2025?",
    "3 orders match.\n\nI read this as: the number of orders where order date is in March 2025.",
  ],
  ["What percentage of customers are in Rome?", "That is 25% of all (1)."],
  ["Highest quantity for each product", "Lamp has the highest quantity (4), followed by Desk (1)."],
])("words the answer to: %s", async (question, sentence) => {
  expect((await ask(question)).text).toContain(sentence);
});

test("where spending is negative, the biggest expense is the lowest amount", async () => {
  expect((await askQuestion("ledger", "What was my biggest expense?")).rows).toEqual([[90, "expense", -90]]);
  expect((await askQuestion("ledger", "How much did I spend?")).rows).toEqual([[102]]);
});

test.each([
  ["Total amount by product", "more than once"],
  ["Which actor has the most orders?", "“actor”"],
  ["Show the password of customers", "password or a key"],
  ["Delete all orders", "--allow-writes"],
  ["only 2025", "follow-up"],
  ["How many sales in 2025?", "not how they fit"],
  ["Customers with all orders over 20", "“all”"],
  ["Orders with an amount above the average of their customer", "not how they fit"],
])("declines: %s", async (question, reason) => {
  expect(await ask(question)).toMatchObject({ declined: true, text: expect.stringContaining(reason) });
});

test("with writes on, a request for a change is sent to the editor", async () => {
  expect((await ask("Delete all orders", { allowWrites: true })).text).toMatch(/^I only read data. Write .* editor/);
});

test.each([["Which product has the lowest rating?", ["Desk", "Lamp"]]])(
  "offers each reading of: %s",
  async (question, answers) => {
    const { declined, choices } = await ask(question);
    const found = await Promise.all(
      choices.map(async (choice) =>
        firstCells(await ask(choice))
          .split(",")
          .sort()
          .join(),
      ),
    );
    expect([declined, found.sort()]).toEqual([true, answers]);
  },
);

test("follow-ups replace the part that they speak of", async () => {
  const first = await ask("Top 1 customers by total amount in 2024");
  const second = await ask("only 2025", { previousPlan: first.plan });
  const third = await ask("top 2 instead", { previousPlan: second.plan });
  const fourth = await ask("as a line chart", { previousPlan: third.plan });
  expect([first.rows, second.rows]).toEqual([[["Ada", 10]], [["Ada", 30]]]);
  expect([firstCells(fourth), fourth.chart]).toEqual(["Ada,Bo O'Neil", "line"]);
});

test("notes name values and columns, define terms, and stop an answer that would ignore them", async () => {
  const notes = [
    { text: "gender 1 means female" },
    { table: "products", column: "user_rating", text: "stars" },
    { text: "luxury means product with price over 50" },
    { text: "amount excludes refunds" },
  ];
  expect(firstCells(await ask("List female customers", { notes }))).toBe("Ada,Di");
  expect(firstCells(await ask("Average stars", { notes }))).toBe("2");
  expect(firstCells(await ask("List the luxuries", { notes }))).toBe("Desk");
  expect(await ask("Total amount", { notes })).toMatchObject({ declined: true });
});

test.each(["revenue excludes refunds", "revenue means amount of orders in 2025"])(
  "the note “%s” also holds for another word for the same figure",
  async (text) => {
    const notes = [{ text }];
    expect(await ask("Total sales", { notes })).toMatchObject({ declined: true, text: expect.stringContaining(text) });
    expect(firstCells(await ask("How many orders?", { notes }))).toBe("5");
  },
);

test("a sheet's zeros, blanks and dates are read as a person means them", async () => {
  const answer = async (question) => firstCells(await askQuestion("parcels", question));
  expect(await answer("Parcels with no discount")).toBe("Box,Tin");
  expect(await answer("Parcels with a discount")).toBe("Bag");
  expect(await answer("How many ports?")).toBe("1");
  expect(await answer("How many parcels were shipped?")).toBe("2");
  expect(await answer("Parcels sorted by due")).toBe("Bag,Box,Tin");
});

test("an example answers its question in other words", async () => {
  const examples = [{ question: "List hidden gems", sql: "SELECT 42" }];
  expect(firstCells(await ask("Show me the hidden gems", { examples }))).toBe("42");
});

test("a count of mentions is a search that counts, with its filters", async () => {
  expect(await ask("How many customers in Rome mention blue sky?")).toMatchObject({
    query: "blue sky",
    count: true,
    filters: [{ field: "city", op: "in", values: ["Rome"] }],
  });
  expect(await ask("How many customers mention sky or sea?")).toMatchObject({ match: "any", count: true });
  expect(await ask("Products that mention wool with price over 5")).toMatchObject({
    query: "wool",
    filters: [{ field: "price", op: "gt", value: "5" }],
  });
  for (const ending of ["blue sky or sea", "sky but not sea", "sky by city"]) {
    expect(await ask(`How many customers mention ${ending}?`)).toMatchObject({ declined: true });
  }
  expect(await ask("Products that mention C++")).toMatchObject({ query: "C++" });
  expect(await ask("Notes from last week that mention sky", { schema: undefined })).toMatchObject({ declined: true });
  const { choices } = await ask("bearing noise");
  expect(await ask(choices[0])).toEqual({ query: "bearing noise" });
  expect(await ask("What is the budget for travel?", { schema: undefined })).toEqual({
    query: "What is the budget for travel",
  });
  const counted = { query: "leave", match: "all", count: true };
  expect(await ask("How many notes mention leave?", { schema: undefined })).toEqual(counted);
  expect(await ask("加载慢", { schema: undefined })).toEqual({ query: "加载慢" });
});

test("in a sheet of sales with a column of sales, a total is of the column and a count of the rows", async () => {
  const sqlFor = async (question) => (await askQuestion("sheet", question)).sql;
  expect(await sqlFor("Total sales")).toContain("sum(Sales)");
  expect(await sqlFor("How many sales?")).toContain("count(*)");
  expect(await sqlFor("How many orders?")).toContain("count(*)");
});

test("sales by region adds up a table of sales, unless their number is asked for", async () => {
  const sqlFor = async (question) => (await askQuestion("regions", question)).sql;
  expect(await sqlFor("Sales by region")).toContain("sum(amount)");
  expect(await sqlFor("Number of sales by region")).toContain("count(*)");
});

test.each([
  ["Total of all orders", "EUR,USD"],
  ["Total of orders in USD", "5"],
  ["Orders per customer in 2025", "Bo"],
  ["Yes: Customers with at least 1 order in 2025", "Bo"],
  ["Customers who bought Lamp", "Ada"],
  ["Customers who did not buy Lamp", "Bo,Cy"],
  ["Number of men and women", "M,F"],
  ["Customers joined per year", "2024,2025"],
])("answers in a store with reviews and currencies: %s", async (question, expected) => {
  expect(firstCells(await askQuestion("store", question))).toBe(expected);
});

test("it lists and describes tables", async () => {
  expect((await ask("What tables are there?")).text).toContain("4 tables");
  expect((await ask("Describe the products table")).text).toContain("6 columns");
});

test("a word among numbers is neither the highest nor a zero", async () => {
  expect((await askQuestion("bills", "highest amount")).rows).toEqual([[30]]);
  expect((await askQuestion("bills", "average amount")).rows).toEqual([[20]]);
});

test("it answers every question that it suggests", async () => {
  const questions = suggestQuestions(await loadSchema());
  expect(questions).toHaveLength(5);
  for (const question of questions) expect((await ask(question)).declined, question).toBeUndefined();
});

test("any jumble of words that it knows is declined or gives SQL that runs", async () => {
  const words = `top 2 customers orders products by of with no most average total price amount name city Oslo 2025 each
    year and or over number how_many sorted cheapest distinct 'a%' contains`.split(/\s+/);
  const jumble = fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 5 });
  const property = fc.property(jumble, async (chosen) => {
    const { declined, rows } = await ask(chosen.join(" ").replaceAll("_", " "));
    expect(declined || Array.isArray(rows)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
