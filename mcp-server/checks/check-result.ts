import { AskliteError, toErrorBody } from "@/core/contract/errors";
import { createIncompleteFinding, type Finding } from "@/core/contract/findings";
import { getTableId } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import { isWrite } from "@/core/sql/sql-tokens";
import type { Catalog } from "../catalog/catalog";
import { isRepeatableJob } from "../query/jobs";
import type { CallContext } from "../services";
import { type Check, CheckContext, type CheckedQuery, CheckTimeoutError } from "./check-context";
import { checkDateBounds } from "./date-bounds";
import { checkDateFunctions } from "./date-functions";
import { checkFilteredValues } from "./filtered-values";
import { checkImportWarnings } from "./import-warnings";
import { checkIntegerDivision } from "./integer-division";
import { checkMultipliedRows } from "./multiplied-rows";
import { checkNonAdditiveSums } from "./non-additive-sums";
import { checkNullColumns } from "./null-columns";
import { type FindTable, parseStatement } from "./statement/parse-statement";
import { getLookupName } from "./statement/references";
import { checkTextOrder } from "./text-order";
import { checkTie } from "./tie";

/** Each check, by what it looks for. */
const checks: Record<string, Check> = {
  "a tie at the cut-off": checkTie,
  "rows that are counted twice": checkMultipliedRows,
  "other spellings of a value": checkFilteredValues,
  "sums of percentages and rates": checkNonAdditiveSums,
  "integer division": checkIntegerDivision,
  "numbers ordered as text": checkTextOrder,
  "misread dates": checkDateFunctions,
  "a date range that omits part of a day": checkDateBounds,
  "empty columns": checkNullColumns,
  "warnings from import": checkImportWarnings,
};

const baseTimeoutMs = 1_500;
/** Some checks run the query again, so their timeout grows with `elapsedMs`. */
const timeoutMultiplier = 3;
/** Cache findings for queries at least this slow; otherwise the checks would cancel the result cache's benefit. */
const minCacheableMs = 20;

/** Finds problems that the result rows do not reveal. A check that does not finish is itself a finding. */
export async function checkResult(call: CallContext, catalog: Catalog, query: CheckedQuery): Promise<Finding[]> {
  const { sql, elapsedMs = 0 } = query;
  if (isWrite(sql)) throw new AskliteError("not_read_only", "Only a reading statement can be checked.");
  const cached = catalog.findings.get(sql);
  if (cached && (await call.run(isRepeatableJob, { location: catalog.source.location, sql }))) return cached;

  const statement = parseStatement(sql, createTableFinder(catalog), catalog.dialect.name);
  const timeoutMs = baseTimeoutMs + elapsedMs * timeoutMultiplier;
  const results = await Promise.all(
    Object.entries(checks).map(([subject, check]) =>
      runCheck(subject, check, new CheckContext(call, catalog, query, statement, timeoutMs)),
    ),
  );
  const findings = [...new Map(results.flat().map((finding) => [finding.message, finding])).values()];
  const isComplete = findings.every(({ kind }) => kind !== "incomplete");
  if (elapsedMs >= minCacheableMs && isComplete) catalog.findings.set(sql, findings);
  return findings;
}

async function runCheck(subject: string, check: Check, context: CheckContext): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    for await (const finding of check(context)) findings.push(finding);
  } catch (error) {
    if (context.call.signal.aborted) throw error;
    const isTimeout = error instanceof CheckTimeoutError || toErrorBody(error).code === "timeout";
    // The engine's message may quote a secret column.
    findings.push(createIncompleteFinding(`The check for ${subject} ${isTimeout ? "timed out" : "could not run"}`));
    if (!isTimeout && toErrorBody(error).code === "internal") console.error(error);
  }
  return findings;
}

export function createTableFinder({ tables, records }: Catalog): FindTable {
  return (parts) => {
    const names = parts.map(getLookupName);
    // A table in the default schema is listed without that schema's name.
    const unqualified = findByName(tables, names.at(-1) ?? "");
    const isInDefaultSchema = unqualified && (names.length === 1 || getTableId(unqualified).schema === undefined);
    const profile = findByName(tables, names.slice(-2).join(".")) ?? (isInDefaultSchema ? unqualified : undefined);
    return profile && { profile, definition: records.get(profile.name)?.schema.definition };
  };
}
