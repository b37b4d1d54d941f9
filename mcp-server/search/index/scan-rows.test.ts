import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { readLimits } from "@/core/contract/limits";
import { createConnection } from "../../connectors/sqlite/connector";
import { createStreamingScan } from "./scan-rows";

const database = new Database(":memory:").exec(`CREATE TABLE notes (id, tag, body);
  INSERT INTO notes VALUES (9007199254740993, x'00ff', 'first'), (2, 'b', NULL)`);
// Generated SQL is exempt from the limit on a caller's SQL.
const connection = createConnection(database, "", readLimits({ ASKLITE_SQL_BYTES: "1" }));

test.each([
  [["id"], ['["9007199254740993"]', "[2]"]],
  [[], ['["9007199254740993",["00ff"]]', '[2,"b"]']],
])("a streaming scan with the primary key %j gives exact keys", async (primaryKey, [firstKey, secondKey]) => {
  const scan = createStreamingScan(connection, { name: "notes", fields: ["body"], columns: ["id", "tag"], primaryKey });
  expect(await Array.fromAsync(scan.readPages({ after: null, upTo: null }))).toEqual([
    [
      [firstKey, "first"],
      [secondKey, ""],
    ],
  ]);
});
