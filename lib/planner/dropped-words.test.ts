import { expect, test } from "vitest";
import { formatRows, startPlanner } from "@/test/planner";

const fixtures = {
  sales: `CREATE TABLE sales (order_date TEXT, customer TEXT, region TEXT, channel TEXT, quantity INTEGER, unit_price REAL);
    INSERT INTO sales VALUES ('2024-01-05 10:00', 'Ada', 'East', 'Online', 2, 10), ('2024-01-05 11:00', 'Ada', 'East', 'Store', 4, 10),
      ('2024-03-05 09:00', 'Bo', 'West', 'Online', 1, 20), ('2024-04-05 09:00', 'Cy', 'North', 'Store', 3, 30),
      ('2025-02-05 09:00', 'Bo', 'West', 'Online', 1, 5)`,
  assets: `CREATE TABLE assets (type TEXT, office TEXT, status TEXT, purchase_date TEXT, purchase_price REAL, repair_cost REAL);
    INSERT INTO assets VALUES ('Laptop', 'Oslo', 'Active', '2023-01-01', 100, NULL), ('Laptop', 'Rome', 'Retired', '2024-01-01', 200, 5),
      ('Phone', 'Oslo', 'Active', '2024-02-01', 300, 7), ('Phone', 'Oslo', 'Retired', '2024-03-01', 400, NULL)`,
  catering: `CREATE TABLE staff (id INTEGER PRIMARY KEY, full_name TEXT, role TEXT, is_active INTEGER, start_date TEXT);
    INSERT INTO staff VALUES (1, 'Ada Lund', 'Chef', 1, '2020-01-01'), (2, 'Bo Kim', 'Chef', 0, '2021-01-01'),
      (3, 'Cy Moe', 'Server', 1, '2024-01-01'), (4, 'Di Roe', 'Server', 1, '2024-02-01');
    CREATE TABLE events (id INTEGER PRIMARY KEY, kind TEXT, rating INTEGER);
    INSERT INTO events VALUES (1, 'Wedding', 5), (2, 'Wedding', NULL), (3, 'Gala', 3);
    CREATE TABLE shifts (event_id INTEGER REFERENCES events, staff_id INTEGER REFERENCES staff, hours REAL, tips REAL);
    INSERT INTO shifts VALUES (1, 3, 2, 30), (1, 4, 2, 20), (2, 4, 4, 20)`,
  jobs: `CREATE TABLE jobs (signed_date TEXT, install_date TEXT, crew TEXT, wait_minutes INTEGER, amount_billed REAL);
    INSERT INTO jobs VALUES ('2023-12-01', '2024-01-10', 'Red', 5, 10), ('2023-12-05', '2025-01-10', 'Red', 6, 20),
      ('2023-12-09', '2025-02-10', 'Blue', 9, 30)`,
  deals: `CREATE TABLE deals (amount REAL, probability INTEGER); INSERT INTO deals VALUES (200, 10), (100, 50)`,
  grants: `CREATE TABLE grants (organisation TEXT, outcome TEXT, submitted TEXT, decision_date TEXT, amount_requested REAL,
      amount_awarded REAL, late_fee REAL, first_time_applicant TEXT);
    INSERT INTO grants VALUES ('Oak', 'Approved', '2024-12-01', '2025-01-05', 10, 8, 0, 'Y'),
      ('Oak', 'Rejected', '2025-01-01', '2025-02-05', 20, NULL, 1, 'N'), ('Elm', 'Rejected', '2025-02-01', '2025-03-05', 30, NULL, 0, 'Y')`,
  bills: `CREATE TABLE 物业费 (小区 TEXT, 业主 TEXT, 费用类型 TEXT, 状态 TEXT, 金额 REAL, 滞纳金 REAL, 账单日期 TEXT, 缴费日期 TEXT);
    INSERT INTO 物业费 VALUES ('阳光城', '王伟', '物业费', '欠费', 100, 3, '2024-01-01', NULL), ('阳光城', '王伟', '水费', '已缴', 50, 0, '2024-02-01', '2025-01-02'),
      ('金桂苑', '李芳', '物业费', '已缴', 30, 0, '2024-03-01', '2024-03-02'), ('翠湖园', '李芳', '水费', '已缴', 20, 0, '2024-04-01', '2024-04-02')`,
  units: `CREATE TABLE bills (owner TEXT, floor_area REAL);
    WITH RECURSIVE n(i) AS (VALUES (0) UNION ALL SELECT i + 1 FROM n WHERE i < 89)
    INSERT INTO bills SELECT 'Owner ' || (i % 30), 50.5 + 5 * (i % 30) FROM n`,
};
const { askQuestion } = await startPlanner(fixtures, "2026-05-01");

/** The rows as text, with a comma between cells and a semicolon between rows. */

test.each([
  ["sales", "How much higher is revenue for East than for West", "25,60,35,140"],
  ["sales", "How much less revenue did West make than East", "60,25,-35,-58.333333333333336"],
  ["sales", "Revenue through March 2024", "80"],
  ["sales", "Revenue from April 2024 on", "95"],
  ["sales", "Revenue from January to March 2024", "80"],
  ["sales", "Revenue in Q1 vs Q2 2024", "2024-Q1,80; 2024-Q2,90"],
  ["sales", "Revenue for East and West respectively", "East,60; West,25"],
  ["sales", "Revenue for East and West each", "East,60; West,25"],
  ["sales", "All regions but East", "West; North"],
  ["sales", "Customers with sales in 2024", "Ada; Bo; Cy"],
  ["sales", "How many days had sales", "4"],
  ["sales", "Just 2025 customers", "Bo"],
  ["sales", "How many months had revenue over 50", "2"],
  ["sales", "Lowest revenue month in 2024", "2024-03,20"],
  ["sales", "Number of sales and customers", "5,3"],
  ["assets", "Purchase spend by year", "2023,100; 2024,900"],
  ["assets", "Total purchase price plus repair cost", "1012"],
  ["catering", "How many more weddings than galas", "1,2,1,100"],
  ["catering", "Which server earned the most tips", "Di Roe,40"],
  ["catering", "Average tips per event", "35"],
  ["catering", "How many unrated events", "1"],
  ["jobs", "YoY installs", "2024,1,; 2025,2,100"],
  ["deals", "Sum of amount times probability", "70"],
  ["grants", "Which organisations have never been approved", "Elm"],
  ["grants", "How many grants were approved in 2025", "1"],
  ["grants", "Total requested and awarded by year", "2024,10,8; 2025,50,"],
  ["bills", "阳光城以外的金额合计", "50"],
  ["bills", "阳光城和金桂苑的金额分别是多少", "阳光城,150; 金桂苑,30"],
  ["bills", "没有欠费的业主有哪些", "李芳"],
  ["bills", "平均每个业主的金额", "100"],
  ["bills", "金额30内的记录有多少", "2"],
  ["bills", "有滞纳金的记录有多少", "1"],
  ["bills", "2025年缴费的金额", "50"],
])("answers on %s: %s", async (database, question, expected) => {
  expect(formatRows(await askQuestion(database, question))).toBe(expected);
});

test.each([
  ["sales", "Number of breakdowns by region"],
  ["sales", "How many groups by region"],
  ["sales", "Difference in revenue for East"],
  ["sales", "Top 10% of customers by revenue"],
  ["sales", "Revenue in the first 3 months of 2024"],
  ["sales", "Revenue in the first week of 2024"],
  ["sales", "Revenue on the last day of 2024"],
  ["sales", "Revenue by June 2024"],
  ["sales", "East revenue as a share of West revenue"],
  ["sales", "Top 2 customers by revenue and quantity"],
  ["sales", "How many customers bought online and in store"],
  ["sales", "How many customers ordered again"],
  ["sales", "How many of those are online"],
  ["assets", "How many assets were retired in 2024"],
  ["assets", "Repair cost in 2024"],
  ["assets", "How many assets cost over 150"],
  ["assets", "How many assets do we currently have"],
  ["assets", "Value of retired assets"],
  ["catering", "How many staff worked in 2024"],
  ["jobs", "How many did we bill"],
  ["jobs", "Which crew has the longest wait"],
  ["units", "Total floor area"],
  ["sales", "How often do customers order"],
  ["jobs", "Who signed last"],
  ["grants", "How many applications were approved"],
  ["grants", "Percent of requested amount that was awarded"],
  ["grants", "How much is overdue"],
  ["bills", "第一个月的金额"],
  ["bills", "物业费的金额合计"],
  ["bills", "所有记录都已缴的业主"],
  ["bills", "两个小区的金额"],
])("asks back on %s: %s", async (database, question) => {
  expect(await askQuestion(database, question)).toMatchObject({ declined: true });
});

test("a flag before a value is a condition", async () => {
  const { rows } = await askQuestion("catering", "Who are the active chefs");
  expect(rows.map(([name]) => name)).toEqual(["Ada Lund"]);
});

test.each([
  ["assets", "How many assets in Oslo", "How many of those are laptops", "1"],
  ["assets", "Average purchase price by office", "What about repair cost", "Oslo,7; Rome,5"],
  ["sales", "Average quantity in East", "What about revenue", "30"],
  ["sales", "Total quantity in East", "Average instead", "3"],
  ["bills", "阳光城的平均金额", "滞纳金呢", "1.5"],
  ["bills", "阳光城有多少记录", "其中有多少欠费", "1"],
])("on %s, “%s” is the context of “%s”", async (database, first, second, expected) => {
  const { plan } = await askQuestion(database, first);
  expect(formatRows(await askQuestion(database, second, { previousPlan: plan }))).toBe(expected);
});

test.each([
  ["assets", "Total purchase price plus repair cost", "A missing repair cost counts as 0."],
  ["assets", "Average purchase price minus repair cost", "no value for rows with no repair cost."],
  ["deals", "Sum of amount times probability", "so they are divided by 100."],
])("the answer on %s says how it computed: %s", async (database, question, expected) => {
  expect((await askQuestion(database, question)).text).toContain(expected);
});
