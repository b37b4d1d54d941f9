import { isDerivedField } from "@/core/semantic/semantic-model";
import { decline } from "../decline";
import {
  deduplicateReferences,
  type Filter,
  isBucketed,
  isRows,
  isSameReference,
  listReferences,
  type QueryRequest,
  type Reference,
} from "../request";
import type { Catalog } from "../schema/catalog";

import { isBridge } from "./joins";

/** What a query shows, and what one row of its result stands for. */
export interface ResultShape {
  /** The table that the query starts from: the one that is measured, or else listed. */
  root: string;
  select: Reference[];
  groupBy: Reference[];
  having: Filter[];
  measures: Reference[];
  /** The groups are only counted: "How many directors have more than 10 movies?" */
  countsGroups?: boolean;
  /** It lists the orders of a line-item table, so each appears once. */
  isGrainList?: boolean;
}

export function getResultShape(request: QueryRequest, catalog: Catalog): ResultShape {
  const { share, shareFilters = [], partition = [], firstEvent } = request;
  // "What percentage of customers ordered twice" tests each group, so its conditions are those of a HAVING clause.
  const groupTests = shareFilters.filter(([{ ref }]) => ref.aggregate);
  if (groupTests.length > 0) {
    if (groupTests.length < shareFilters.length || request.groups.length > 0 || !request.outputs[0]?.column)
      decline("unsupported_analysis");
    return getResultShape(
      { ...request, share: false, shareFilters: [], filters: [...request.filters, ...groupTests] },
      catalog,
    );
  }
  const measures = deduplicateReferences(listReferences(request).filter((ref) => ref.aggregate));
  const isAdditive = request.outputs
    .concat(request.order?.ref ?? [])
    .find((ref) => ref.aggregate)
    ?.aggregate?.match(/^(sum|count)$/);
  if (share && !isAdditive) decline("ambiguous_share");
  if ((request.change || request.running || request.rollup) && measures.length === 0) decline();
  if (firstEvent)
    return { root: firstEvent.table, select: request.outputs, groupBy: request.groups, having: [], measures };
  const shape = measures.length > 0 ? getSummaryShape(request, measures, catalog) : getListShape(request, catalog);
  if (partition.length === 0) return shape;
  const groupBy = measures.length > 0 ? [...partition, ...shape.groupBy] : [];
  return { ...shape, select: deduplicateReferences([...partition, ...shape.select]), groupBy };
}

function getListShape(request: QueryRequest, catalog: Catalog): ResultShape {
  const { subject, outputs, order, limit, everything, filters, distinct } = request;
  const first = outputs[0] ?? decline();
  const root = subject ?? first.table;
  const table = catalog.getTable(root);
  const sorted = order && !isRows(order.ref) ? [order.ref] : [];
  const ranked = order !== undefined && limit !== undefined;
  const shape = { root, groupBy: [], having: [], measures: [] };
  // "Revenue in the first month" is of all that month's rows, and a limit would keep one.
  if (ranked && order.ref.unit && !outputs.every(isBucketed)) decline("unsupported_analysis");
  if (isRows(first) && !everything && isBridge(first.table, catalog)) decline();
  if (outputs.length === 1 && first.column !== undefined && catalog.getColumn(first).grain) {
    const grain = catalog.model.entities.find(({ name }) => name === catalog.getColumn(first).grain?.entity);
    const columns = table.columns.filter(
      ({ name, secret }) => !secret && grain?.fields.some((field) => field.name === name),
    );
    return {
      ...shape,
      select: deduplicateReferences([first, ...sorted, ...columns.map(({ ref }) => ref)]),
      isGrainList: true,
    };
  }
  const wholeRows = outputs.length === 1 && isRows(first) && (everything || !ranked || table.label.length === 0);
  if (!wholeRows) {
    if (everything && !outputs.some(isRows)) decline();
    return { ...shape, select: deduplicateReferences([...outputs, ...(ranked && !distinct ? sorted : [])]) };
  }
  // What the rows are called and what was asked of them come first.
  const tested = filters.flat().flatMap(({ ref }) => (ref.table === root && ref.column && !ref.part ? [ref] : []));
  const rest = table.columns.filter(
    (column) => !column.secret && !isDerivedField(column.field) && (everything || column.kind !== "blob"),
  );
  const leading = everything ? [] : [...table.label.map((column) => column.ref), ...sorted, ...tested];
  return { ...shape, select: deduplicateReferences([...leading, ...rest.map((column) => column.ref)]) };
}

function getSummaryShape(request: QueryRequest, measures: Reference[], catalog: Catalog): ResultShape {
  const { subject, outputs, groups, order, filters } = request;
  const having = filters.filter(([{ ref }]) => ref.aggregate);
  if (having.flat().some(({ ref }) => !ref.aggregate) || request.random || request.everything) decline();
  const plain = outputs.filter((ref) => !ref.aggregate);
  const [counted] = outputs;
  if (having.length > 0 && plain.length + groups.length === 0) {
    if (outputs.length !== 1 || counted?.aggregate !== "count") decline();
    const { aggregate, parameter, ...key } = counted;
    const inner = { ...request, subject: key.column ? undefined : key.table, outputs: [key] };
    return { ...getResultShape(inner, catalog), countsGroups: true };
  }
  const root = (measures[0] as Reference).table;
  if (
    measures.some((ref) => ref.table !== root) &&
    [...plain, ...groups].some((ref) => !measures.every(({ table }) => catalog.listParents(table).has(ref.table)))
  )
    decline("unrelated_rows");

  const selectsGroups = having.length > 0 || order?.ref.aggregate !== undefined;
  const isCategory = (ref: Reference): boolean =>
    ref.column !== undefined && (isBucketed(ref) || catalog.getColumn(ref).repeats);
  const perSubject =
    subject !== undefined && subject !== root && groups.length === 0 && (selectsGroups || !plain.every(isCategory));
  const namesRows = (ref: Reference): boolean =>
    ref.table !== root && catalog.isLabel(ref) && (!isCategory(ref) || catalog.getTable(ref.table).label.length > 1);
  const keys = deduplicateReferences([
    ...groups,
    ...(perSubject ? [{ table: subject }] : []),
    ...plain.map((ref) => (namesRows(ref) ? { table: ref.table } : ref)),
  ]);
  const entities = keys.filter(isRows).map((ref) => ref.table);
  if (entities.includes(root) && measures.some((ref) => ref.aggregate === "count" && !ref.column)) decline();
  if (entities.includes(root) && !request.share && !catalog.getTable(root).label.some((column) => column.repeats))
    decline();
  if (
    measures.some(({ table, column }) =>
      keys.some((key) => column && !key.isMetric && isSameReference(key, { table, column })),
    )
  )
    decline();

  // Any other column shown beside a group must have one value in it.
  const owners = new Set(entities.flatMap((table) => [...catalog.listParents(table)]));
  const isFixed = (ref: Reference): boolean =>
    owners.has(ref.table) || owners.has((ref.column && catalog.getColumn(ref).join?.to.table) ?? "");
  if (owners.has(root) && !entities.includes(root) && measures.some(({ aggregate }) => aggregate === "count"))
    decline();
  const groupBy = keys.filter((ref) => isRows(ref) || groups.includes(ref) || !isFixed(ref));
  const ungrouped = plain.filter((ref) => !isFixed(ref) && !groups.some((group) => isSameReference(group, ref)));
  if (ungrouped.length > 0 && (entities.length > 0 || (groups.length > 0 && !catalog.soleTable))) decline();
  if (ungrouped.length > 1 && !ungrouped.every(isCategory)) decline();
  // "Total paid vs charged" has no group for each amount.
  if (ungrouped.some((ref) => catalog.isCurrency(ref)) && (catalog.soleTable || request.chart) && !selectsGroups)
    decline();
  // "The highest price and its name" wants one row, not one for each name.
  const hasExtreme = measures.some(({ aggregate }) => aggregate === "min" || aggregate === "max");
  if (hasExtreme && plain.length > 0 && groups.length === 0 && !selectsGroups) decline();
  if (groupBy.length === 0 && (order || request.limit)) decline();
  const isKey = keys.some((key) => key.table === order?.ref.table && key.column === order.ref.column);
  if (order && !order.ref.aggregate && !isFixed(order.ref) && !isKey) decline();

  const identifies = (ref: Reference): boolean =>
    isRows(ref) ||
    catalog.isLabel(ref) ||
    catalog.getColumn(ref).isKey ||
    catalog.getColumn(ref).words.endsWith("name");
  const implicitOutputs = groups.filter(
    (group) => !isRows(group) || !plain.some((ref) => isFixed(ref) && identifies(ref)),
  );
  return {
    root,
    select: deduplicateReferences([...implicitOutputs, ...plain, ...measures]),
    groupBy,
    having,
    measures,
  };
}
