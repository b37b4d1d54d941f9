// Commits, checkpoints, touches and reopens a database until it is killed. Prints a line after each operation.
import { utimesSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { createSeededRandom } from "../../data/seeded-random.ts";

const [path = "", seed] = process.argv.slice(2);
const random = createSeededRandom(Number(seed));
const openDatabase = (): Database.Database => new Database(path, { timeout: 30_000 });
let database = openDatabase();

/** Moves an amount between two accounts, and returns the id of the new ledger entry. */
function commitTransfer(): unknown {
  database.exec("BEGIN IMMEDIATE");
  const accountCount = database.prepare<[], number>("SELECT max(id) FROM accounts").pluck().get() ?? 0;
  const amount = random.between(1, 5_000);
  const update = database.prepare("UPDATE accounts SET balance = balance + ? WHERE id = ?");
  for (const change of [amount, -amount]) update.run(change, random.between(1, accountCount));
  const insert = "INSERT INTO ledger SELECT max(id) + 1, 'transfer number ' || (max(id) + 1) FROM ledger RETURNING id";
  const id = database.prepare(insert).pluck().get();
  database.exec("COMMIT");
  return id;
}

for (;;) {
  const operation = random.pick(["commit", "commit", "commit", "commit", "checkpoint", "touch", "reopen"]);
  const commitId = operation === "commit" ? commitTransfer() : 0;
  if (operation === "checkpoint") database.pragma(`wal_checkpoint(${random.pick(["PASSIVE", "RESTART", "TRUNCATE"])})`);
  if (operation === "touch") utimesSync(path, new Date(), new Date());
  if (operation === "reopen") database.close();
  writeSync(1, `${operation} ${commitId}\n`);
  await sleep(random.between(0, operation === "reopen" ? 150 : 10));
  if (!database.open) database = openDatabase();
}
