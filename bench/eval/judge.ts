import type Database from "better-sqlite3";
import type { Cell } from "@/core/contract/rows";
import type { AskResponse } from "@/lib/agent/ask";
import { compareRows } from "./compare-rows";
import { isOrdered, queryAllRows, queryReferenceRows } from "./reference";

export const verdicts = [
  "right",
  "right, with extra columns",
  "wrong",
  "wrong but flagged",
  "declined",
  "failed",
  "broken reference",
] as const;
export type Verdict = (typeof verdicts)[number];

type JudgedResponse = Pick<AskResponse, "status" | "results" | "notices">;

export function judgeAnswer(response: JudgedResponse, sql: string | null, database: Database.Database): Verdict {
  const verdict = judgeRows(response, sql, database);
  const isFlagged = [response, response.results.at(-1)].some((part) => part?.notices?.length);
  return verdict === "wrong" && isFlagged ? "wrong but flagged" : verdict;
}

function judgeRows({ status, results }: JudgedResponse, sql: string | null, database: Database.Database): Verdict {
  if (sql === null) return status === "declined" ? "right" : status === "failed" ? status : "wrong";
  let expected: Cell[][];
  try {
    expected = queryReferenceRows(database, sql);
  } catch {
    return "broken reference";
  }
  if (status === "declined" || status === "failed") return status;
  const result = results.at(-1);
  if (!result) return "wrong";
  const rows = result.truncated && result.sql ? queryAllRows(database, result.sql) : result.rows;
  const match = compareRows(rows, expected, isOrdered(sql));
  return match === "same" ? "right" : match === "extra columns" ? "right, with extra columns" : "wrong";
}
