import { expect, test } from "vitest";
import { formatRows, startPlanner } from "@/test/planner";

const fixtures = {
  parcels: `CREATE TABLE parcels ("Parcel No" TEXT, ship_date TEXT, delivery_date TEXT, service TEXT, status TEXT, weight REAL, insured_flag TEXT);
    INSERT INTO parcels VALUES ('P1', '2024-01-01', '2024-01-02', 'Air', 'Delivered', 10, 'Y'),
      ('P2', '2024-02-01', '2024-02-10', 'Air', 'Delivered', 30, 'N'), ('P3', '2025-01-01', '2025-01-12', 'Road', 'Delivered', 45, 'Y'),
      ('P4', '2025-02-01', NULL, 'Road', 'Lost', 15, 'Y')`,
  faults: `CREATE TABLE faults (incident_date TEXT, date_reported TEXT, date_closed TEXT);
    INSERT INTO faults VALUES ('2024-01-01', '2024-02-01', '2024-02-03'), ('2024-01-01', '2024-01-02', '2024-03-01')`,
  pledges: `CREATE TABLE pledges (pledge_date TEXT, sponsor_name TEXT, sponsor_type TEXT, amount REAL);
    INSERT INTO pledges VALUES ('2024-01-01', 'Ada', 'Person', 50), ('2024-01-09', 'Ada', 'Person', 150),
      ('2024-02-01', 'Bo', 'Person', 200), ('2024-02-02', 'Oak', 'Firm', 400)`,
  gym: `CREATE TABLE trainers (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO trainers VALUES (1, 'Ada'), (2, 'Bo');
    CREATE TABLE lessons (id INTEGER PRIMARY KEY, trainer_id INTEGER REFERENCES trainers, minutes INTEGER);
    INSERT INTO lessons VALUES (1, 1, 30), (2, 1, 45), (3, 2, 30)`,
  drinks: `CREATE TABLE 销售 (仓库 TEXT, 面积 REAL, 产品 TEXT, 瓶数 INTEGER, 日期 TEXT);
    INSERT INTO 销售 VALUES ('东仓', 80, '汽水', 2, '2024-01-01'), ('东仓', 80, '果汁', 8, '2024-02-01'), ('西仓', 50, '汽水', 15, '2025-01-01')`,
};
const { askQuestion } = await startPlanner(fixtures, "2026-05-01");

test.each([
  ["parcels", "2 heaviest parcels, show parcel no and weight", "P3,45; P2,30"],
  ["parcels", "How many parcels took more than 7 days to arrive", "2"],
  ["parcels", "What percent of air parcels arrived within 2 days", "1,50"],
  ["parcels", "pct growth in weight shipped from 2024 to 2025", "40,60,20,50"],
  ["parcels", "Lost rate by service in %", "Road,1,50; Air,0,0"],
  ["parcels", "Insured flag rate", "3,75"],
  ["parcels", "Percent lost, air vs road", "Road,1,50; Air,0,0"],
  ["parcels", "List the services a-z", "Air; Road"],
  ["faults", "How many faults closed within 5 days of being reported", "1"],
  ["pledges", "How many different sponsors", "3"],
  ["pledges", "Count of pledges between 100 and 250", "2"],
  ["pledges", "Amount raised month by month", "2024-01,200; 2024-02,600"],
  ["pledges", "Running count of pledges by month", "2024-01,2,2; 2024-02,2,4"],
  ["gym", "Number of lessons for each trainer name", "Ada,2; Bo,1"],
  ["gym", "Number of lessons for each coach name", "Ada,2; Bo,1"],
  ["drinks", "卖了多少瓶汽水", "17"],
  ["drinks", "面积超过60平的仓库", "东仓"],
  ["drinks", "销量2025年比2024年涨了百分之多少", "10,15,5,50"],
])("on %s, answers: %s", async (database, question, expected) => {
  expect(formatRows(await askQuestion(database, question))).toBe(expected);
});

test.each([
  ["a duration with two possible start dates", "faults", "How many faults closed within 5 days"],
  ["a duration that would start at a later event", "parcels", "How many parcels shipped within 2 days"],
  ["an infinitive whose only start is a later event", "parcels", "How many parcels took more than 2 days to ship"],
  ["a negated duration", "parcels", "How many parcels were not delivered within 2 days"],
])("declines %s", async (_, database, question) => {
  expect(await askQuestion(database, question)).toMatchObject({ declined: true });
});

test("declines a measure word that is not the column's", async () => {
  expect((await askQuestion("drinks", "卖了多少箱汽水")).declineCode).toBe("unit_conflict");
});
