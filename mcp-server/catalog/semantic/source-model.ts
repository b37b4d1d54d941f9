import { hash } from "node:crypto";
import { type LoweredQuery, lowerSemanticQuery } from "@/core/semantic/lower-query";
import type { AppliedAssumption, ModelElementName, UserCalendar } from "@/core/semantic/lowering-context";
import { getModelIndex } from "@/core/semantic/model-index";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import { compileQuery } from "@/core/sql/compile-query";
import { qualifyTable } from "../../connectors/federation/member-tables";
import type { CallContext, Services } from "../../services";
import type { Catalog } from "../catalog";
import { loadDefinedModel } from "../definitions/defined-model";
import { combineModels } from "../federation/combine-models";
import { getInferredModel, getTableInference, type SourceModel } from "./inferred-model";
import { type TableField, verifyElements } from "./verify-model";

export interface CompiledSemanticQuery extends LoweredQuery {
  sql: string;
}

/** A correction can make a query read another field, such as a currency column, which is then verified in turn. */
const maxCorrectionCount = 3;

const federatedModels = new WeakMap<Catalog["joins"], SourceModel>();

/** The model of a catalog's source, before its users' definitions apply. */
export async function loadInferredModel(services: Services, catalog: Catalog): Promise<SourceModel> {
  if (!catalog.members) return getInferredModel(catalog);
  const members = await Array.fromAsync(catalog.members, async ({ id, catalog: member }) => {
    const inferences = [...member.records.values()].flatMap((record) => getTableInference(record) ?? []);
    return { id, inferences, ...(await loadSemanticModel(services, member)) };
  });
  const { joins } = catalog;
  const version = hash("sha1", JSON.stringify([members.map(({ id, version }) => [id, version]), joins]));
  const cached = federatedModels.get(joins);
  const result = cached?.version === version ? cached : { version, model: combineModels(members, joins) };
  federatedModels.set(joins, result);
  return result;
}

/** In a federation, each element is verified in its own member, which retains the outcome. */
async function verifyUsedElements(
  context: CallContext,
  catalog: Catalog,
  model: SemanticModel,
  elements: ModelElementName[],
): Promise<TableField[]> {
  if (!catalog.members) return verifyElements(context, catalog, model, elements);
  const unverified = await Array.fromAsync(catalog.members, async ({ id, catalog: member }) => {
    const { model: memberModel } = await loadSemanticModel(context.services, member);
    const ownNames = new Map(memberModel.entities.map(({ name }) => [qualifyTable(id, name).name, name]));
    const ownElements = elements.map((element) => ({ ...element, entity: ownNames.get(element.entity ?? "") }));
    const fields = await verifyElements(context, member, memberModel, ownElements);
    return fields.map((field) => ({ ...field, table: qualifyTable(id, field.table).name }));
  });
  return unverified.flat();
}

/** The model of a catalog's source, as every feature reads it. */
export async function loadSemanticModel(services: Services, catalog: Catalog): Promise<SourceModel> {
  const inferred = await loadInferredModel(services, catalog);
  const { version, model } = await loadDefinedModel(catalog.source, inferred.model);
  return { version: `${inferred.version}/${version}`, model };
}

/** Verifies the inferences that `query` depends on, and compiles it against the model that results. */
export async function compileSemanticQuery(
  context: CallContext,
  catalog: Catalog,
  query: SemanticQuery,
  calendar: UserCalendar,
): Promise<CompiledSemanticQuery> {
  for (let correctionCount = 0; ; correctionCount++) {
    const { version, model } = await loadSemanticModel(context.services, catalog);
    const lowered = lowerSemanticQuery(model, query, calendar);
    const unverified = await verifyUsedElements(context, catalog, model, lowered.usedElements);
    const isCorrected = (await loadSemanticModel(context.services, catalog)).version !== version;
    if (isCorrected && correctionCount < maxCorrectionCount) continue;
    const assumptions = [
      ...lowered.assumptions,
      ...(query.measures.length > 0 ? listSignWarnings(model, lowered) : []),
      ...describeUnverified(model, unverified),
    ];
    return { ...lowered, assumptions, sql: compileQuery(lowered.query, catalog.dialect) };
  }
}

function listSignWarnings(model: SemanticModel, { usedElements }: LoweredQuery): AppliedAssumption[] {
  return usedElements.flatMap(({ entity, field: name }) => {
    const signField = entity && name && getModelIndex(model).getField({ entity, name }).signField;
    if (!signField || usedElements.some((element) => element.entity === entity && element.field === signField))
      return [];
    const message = `${name} has no sign, so this mixes debits and credits. ${signField} tells them apart.`;
    return { message, isWarning: true, entity, field: name };
  });
}

/** Plain text and numbers are read as stored, so there is nothing to say about them. */
function describeUnverified(model: SemanticModel, fields: TableField[]): AppliedAssumption[] {
  const inferred = fields.filter(({ table, name, isAssumed }) => {
    return isAssumed || getModelIndex(model).getField({ entity: table, name }).encoding !== undefined;
  });
  const [first] = inferred;
  if (!first) return [];
  const names = [...new Set(inferred.map(({ name }) => name))].join(", ");
  const message = `The reading of ${names} is inferred from a sample, and is not verified on the whole table.`;
  return [{ message, entity: first.table, field: first.name }];
}
