import { toErrorBody } from "@/core/contract/errors";
import type { ModelElementName } from "@/core/semantic/lowering-context";
import { getModelIndex } from "@/core/semantic/model-index";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import { engineTraits } from "../../connectors/engine-traits";
import type { CallContext } from "../../services";
import type { Catalog } from "../catalog";
import { verifyTableJob } from "../jobs";
import type { TableRecord } from "../refresh-profile";
import { corrections, getTableInference } from "./inferred-model";

/** A field's values, or a column's being constant in each group of a flat table. */
interface Claim {
  record: TableRecord;
  type: "values" | "grain";
  name: string;
}

export interface TableField {
  table: string;
  name: string;
  /** It is a table's currency column or belongs to a coarser grain, which its own encoding does not show. */
  isAssumed: boolean;
}

interface VerificationState {
  outcomes: Map<string, "verified" | "timedOut">;
  /** Each verification of a table starts from the result of the one before it. */
  queue: Promise<unknown>;
}

const states = new WeakMap<TableRecord, VerificationState>();

const getClaimKey = ({ type, name }: Claim): string => `${type} ${name}`;

/** The claims behind one element of the model that its table's sample does not prove. */
function listClaims(catalog: Catalog, model: SemanticModel, { entity, field: fieldName }: ModelElementName): Claim[] {
  const index = getModelIndex(model);
  const field =
    entity === undefined ? undefined : index.getEntity(entity).fields.find(({ name }) => name === fieldName);
  if (entity === undefined || !field) return [];
  const { source } = index.getEntity(entity);
  const table = source.type === "grouped" ? index.graph.listSteps(entity)[0]?.to : entity;
  const record = catalog.records.get(table ?? entity);
  const origin = record?.schema.isComputed && record.schema.columns.find(({ name }) => name === field.name)?.typeOrigin;
  const storedName = (field.divisor && field.column) || field.name;
  const claims: [TableRecord | undefined, string | undefined][] = [
    origin ? [catalog.records.get(origin.table), origin.column] : [record, storedName],
  ];
  if (field.unit?.type === "currency") {
    const owner = field.unit.entity === undefined ? record : catalog.records.get(field.unit.entity);
    claims.push([owner, getTableInference(owner)?.currency?.field]);
  }
  const valueClaims = claims.flatMap(([owner, name]): Claim[] => {
    const check = getTableInference(owner)?.checks.find((candidate) => candidate.field === name);
    return owner && check ? [{ record: owner, type: "values", name: check.field }] : [];
  });
  const isGrouped = source.type === "grouped" && !index.getEntity(entity).key.includes(field.name);
  return record?.profile.estimated && isGrouped
    ? [...valueClaims, { record, type: "grain", name: storedName }]
    : valueClaims;
}

async function verifyClaims(
  context: CallContext,
  catalog: Catalog,
  record: TableRecord,
  claims: Claim[],
): Promise<void> {
  const { outcomes } = states.get(record) as VerificationState;
  const pending = claims.filter((claim) => !outcomes.has(getClaimKey(claim)));
  const { schema, profile, inference, sampledRowCount = 0 } = record;
  if (pending.length === 0 || !inference) return;
  const listNames = (type: Claim["type"]): string[] =>
    pending.flatMap((claim) => (claim.type === type ? claim.name : []));
  let outcome: "verified" | "timedOut" = "verified";
  try {
    const corrected = await context.run(verifyTableJob, {
      location: catalog.source.location,
      schema,
      profile,
      sampledRowCount,
      current: corrections.get(record) ?? { inference, counterexamples: [], groupRows: [] },
      fieldNames: listNames("values"),
      groupedColumnNames: listNames("grain"),
    });
    if (corrected) corrections.set(record, corrected);
  } catch (error) {
    if (toErrorBody(error).code !== "timeout") throw error;
    outcome = "timedOut";
  }
  for (const claim of pending) outcomes.set(getClaimKey(claim), outcome);
}

/**
 * Verifies on the whole table what `elements` assume, once for each version of the table. Returns the fields that
 * remain unverified: those of a remote table, which is never scanned, and those whose scan timed out.
 */
export async function verifyElements(
  context: CallContext,
  catalog: Catalog,
  model: SemanticModel,
  elements: ModelElementName[],
): Promise<TableField[]> {
  const claims = elements.flatMap((element) => listClaims(catalog, model, element));
  const toField = ({ record, type, name }: Claim): TableField => ({
    table: record.profile.name,
    name,
    isAssumed: type === "grain" || getTableInference(record)?.currency?.field === name,
  });
  if (engineTraits[catalog.dialect.name].isRemote) {
    return claims.filter(({ record }) => record.sampledRowCount !== record.profile.rowCount).map(toField);
  }
  await Promise.all(
    Array.from(
      Map.groupBy(claims, ({ record }) => record),
      ([record, tableClaims]) => {
        const state = states.getOrInsertComputed(record, () => ({ outcomes: new Map(), queue: Promise.resolve() }));
        const verification = state.queue.then(() => verifyClaims(context, catalog, record, tableClaims));
        state.queue = verification.catch(() => undefined);
        return verification;
      },
    ),
  );
  return claims
    .filter((claim) => states.get(claim.record)?.outcomes.get(getClaimKey(claim)) === "timedOut")
    .map(toField);
}
