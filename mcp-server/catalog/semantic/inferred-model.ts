import { hash } from "node:crypto";
import { createBaseModel } from "@/core/semantic/base-model";
import type { Entity, Field, SemanticModel } from "@/core/semantic/semantic-model";
import { assembleModel } from "../inference/rules/assemble-model";
import type { TableInference } from "../inference/rules/infer-table";
import type { CorrectedInference } from "../inference/verify-table";
import type { DatabaseProfile, TableRecord } from "../refresh-profile";

export interface SourceModel {
  /** Changes whenever `model` may have. */
  version: string;
  model: SemanticModel;
}

/** A record lasts as long as its table is unchanged, and so does its correction. */
export const corrections = new WeakMap<TableRecord, CorrectedInference>();
const digests = new WeakMap<object, string>();
const models = new WeakMap<DatabaseProfile, SourceModel & { inferences: (TableInference | undefined)[] }>();
/** Successive profiles share `joins` while only rows change. */
const latestModels = new WeakMap<DatabaseProfile["joins"], SourceModel>();

export function getTableInference(record: TableRecord | undefined): TableInference | undefined {
  return record && (corrections.get(record)?.inference ?? record.inference);
}

/** The model of a source, before its users' definitions apply. Its version stays the same when only rows change. */
export function getInferredModel(profile: DatabaseProfile): SourceModel {
  const { records, joins } = profile;
  const inferences = Array.from(records.values(), getTableInference);
  const cached = models.get(profile);
  if (cached?.inferences.every((inference, index) => inference === inferences[index])) return cached;

  const tables = Array.from(
    records.values(),
    (record) => getTableInference(record) ?? inferUnreadTable(record, records),
  );
  // Checks hold the bounds of the sampled values, which change with the rows.
  const getDigest = (table: TableInference): string =>
    digests.getOrInsertComputed(table, () => hash("sha1", JSON.stringify({ ...table, checks: undefined })));
  const version = hash("sha1", tables.map(getDigest).join() + JSON.stringify(joins));
  const latest = latestModels.get(joins);
  const result = {
    version,
    model: latest?.version === version ? latest.model : assembleModel(tables, joins),
    inferences,
  };
  latestModels.set(joins, result);
  models.set(profile, result);
  return result;
}

/** A view is not sampled. A column that it selects unchanged is read in the same way as in its table. */
function inferUnreadTable({ profile, schema }: TableRecord, records: DatabaseProfile["records"]): TableInference {
  const [entity] = createBaseModel({ tables: [profile], joins: [] }).entities as [Entity];
  const fields = entity.fields.map((field, index): Field => {
    const origin = schema.columns[index]?.typeOrigin;
    const stored =
      origin && getTableInference(records.get(origin.table))?.entity.fields.find(({ name }) => name === origin.column);
    if (!stored || profile.columns[index]?.secret) return field;
    const { role, valueType, encoding = field.encoding, unit, additivity, assumption } = stored;
    const ownUnit =
      unit?.type === "currency" ? { type: unit.type, code: unit.code, codesBySymbol: unit.codesBySymbol } : unit;
    return {
      ...field,
      role,
      valueType,
      encoding,
      unit: ownUnit,
      additivity: additivity === "semi-additive" ? "non-additive" : additivity,
      assumption,
    };
  });
  return {
    entity: { ...entity, fields },
    derivedEntities: [],
    joins: [],
    metrics: [],
    sales: { isSales: false },
    checks: [],
  };
}
