import { isDeepStrictEqual } from "node:util";
import { getTableId, type TableProfile } from "@/core/contract/schema";
import { isSecretValue } from "@/core/contract/secrets";
import type { Entity } from "@/core/semantic/semantic-model";
import {
  combineConditions,
  createBinary,
  createCall,
  createColumn,
  createLiteral,
  createValueTest,
} from "@/core/sql/expressions";
import type { AggregateName } from "@/core/sql/functions";
import type { QuerySource, SqlExpression } from "@/core/sql/select-query";
import { connectWithCache } from "../../columnar-cache/connect";
import type { Connection, DatabaseLocation, TableSchema } from "../../connectors/connection";
import type { DatabaseJobContext } from "../../connectors/job-context";
import { selectRows } from "../select-rows";
import { readRowsWhere, readTableEvidence, toSampledValue } from "./read-evidence";
import { createNotNullTest, type SampledRow, type SampledValue, type TableEvidence } from "./rules/evidence";
import { type FieldCheck, inferTable, type TableInference } from "./rules/infer-table";

/** A table's inference, with everything outside the sample that it is based on. */
export interface CorrectedInference {
  inference: TableInference;
  counterexamples: [field: string, values: SampledValue[]][];
  /** The rows of groups that contradicted the grain. */
  groupRows: SampledRow[];
}

interface VerifyRequest {
  location: DatabaseLocation;
  schema: TableSchema;
  profile: TableProfile;
  sampledRowCount: number;
  current: CorrectedInference;
  /** The fields whose values are to be verified. */
  fieldNames: string[];
  /** The columns that are to be verified to have one value in each group. */
  groupedColumnNames: string[];
}

const maxCounterexampleCount = 200;
/** A correction changes a field's check, which may then find other values. */
const maxRoundCount = 4;

/**
 * Scans a table for the rows that contradict its inference. If there are any, infers again with them added to the
 * sample and returns the result, so that a large table gets the same model as a small one.
 */
export async function verifyTable(request: VerifyRequest, job: DatabaseJobContext): Promise<CorrectedInference | null> {
  const { location, schema, profile, sampledRowCount, current, fieldNames, groupedColumnNames } = request;
  const connection = await connectWithCache(job, location);
  const from: QuerySource = { type: "table", table: getTableId(profile) };
  const counterexamples = new Map(current.counterexamples);
  const grouped = current.inference.derivedEntities.find(({ source }) => source.type === "grouped");
  const newRows = grouped ? await findInconsistentGroups(connection, profile, grouped, groupedColumnNames) : [];
  const groupRows = [...current.groupRows, ...newRows];
  let { inference } = current;
  let sample: TableEvidence | undefined;
  const completedChecks: FieldCheck[] = [];

  for (let round = 0; round < maxRoundCount; round++) {
    const checks = inference.checks.filter(
      (check) =>
        fieldNames.includes(check.field) && !completedChecks.some((completed) => isDeepStrictEqual(completed, check)),
    );
    completedChecks.push(...checks);
    const found = await findCounterexamples(connection, from, checks);
    if (found.length === 0 && (round > 0 || newRows.length === 0)) break;
    for (const [field, values] of found)
      counterexamples.set(field, [...new Set([...(counterexamples.get(field) ?? []), ...values])]);

    if (!sample) {
      const columnNames = profile.columns.filter(({ secret }) => !secret).map(({ name }) => name);
      const { rows } = await connection.sampleRows(schema, columnNames, sampledRowCount);
      sample = await readTableEvidence(connection, { schema, profile, columnNames, rows });
    }
    inference = inferTable({ ...sample, counterexamples, adjacentRows: [...sample.adjacentRows, ...groupRows] });
  }
  return sample ? { inference, counterexamples: [...counterexamples], groupRows } : null;
}

async function findCounterexamples(
  connection: Connection,
  from: QuerySource,
  checks: FieldCheck[],
): Promise<CorrectedInference["counterexamples"]> {
  if (checks.length > 1) {
    // Nearly always no row fails, and then one scan serves every check.
    const where = combineConditions(
      "or",
      checks.map(({ mismatch }) => mismatch),
    );
    const rows = await selectRows(connection, { select: [{ expression: createLiteral(1) }], from, where, limit: 1 });
    if (rows.length === 0) return [];
  }
  const found: CorrectedInference["counterexamples"] = [];
  for (const { field, value, mismatch } of checks) {
    const query = {
      distinct: true,
      select: [{ expression: value }],
      from,
      where: mismatch,
      limit: maxCounterexampleCount,
    };
    const values = (await selectRows(connection, query))
      .flatMap(([stored]) => toSampledValue(stored) ?? [])
      .filter((item) => !isSecretValue(String(item)));
    if (values.length > 0) found.push([field, values]);
  }
  return found;
}

async function findInconsistentGroups(
  connection: Connection,
  profile: TableProfile,
  grouped: Entity,
  columnNames: string[],
): Promise<SampledRow[]> {
  const key = createColumn(grouped.key[0] as string);
  const repeatedColumns = grouped.source.type === "grouped" ? grouped.source.repeatedColumns : undefined;
  const aggregate = (name: AggregateName, ...args: SqlExpression[]): SqlExpression => ({
    type: "aggregate",
    name,
    args,
  });
  const rows: SampledRow[] = [];
  const conditions = profile.columns
    .filter(({ name }) => columnNames.includes(name))
    .map(({ name, nativeType = "text" }) => {
      const value =
        nativeType === "text" ? createCall("nullif", [createColumn(name), createLiteral("")]) : createColumn(name);
      const isPartlyBlank = combineConditions("and", [
        createBinary(aggregate("count", value), ">", 0),
        createBinary(aggregate("count", value), "<", aggregate("count")),
      ]);
      const differs = createBinary(aggregate("min", value), "<>", aggregate("max", value));
      return repeatedColumns?.includes(name) ? [differs, isPartlyBlank] : [differs];
    });
  const findKeys = async (having: SqlExpression): Promise<SampledValue[]> => {
    const from: QuerySource = { type: "table", table: getTableId(profile) };
    const query = {
      select: [{ expression: key }],
      from,
      where: createNotNullTest(key),
      groupBy: [key],
      having,
      limit: 1,
    };
    return (await selectRows(connection, query)).flatMap(([value]) => toSampledValue(value) ?? []);
  };
  if (conditions.length === 0 || (await findKeys(combineConditions("or", conditions.flat()))).length === 0) return rows;
  for (const condition of conditions.flat()) {
    const keys = await findKeys(condition);
    if (keys.length > 0) rows.push(...(await readRowsWhere(connection, profile, createValueTest(key, keys))));
  }
  return rows;
}
