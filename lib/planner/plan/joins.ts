import { describePath, type JoinStep } from "@/core/semantic/join-graph";
import { decline } from "../decline";
import type { QueryRequest, Reference } from "../request";
import type { Catalog } from "../schema/catalog";
import type { CatalogTable } from "../schema/catalog-table";
import { transactionName } from "../schema/column-names";

/** A table that only pairs the rows of two others. */
export function isBridge(name: string, catalog: Catalog): boolean {
  const { columns, label } = catalog.getTable(name);
  const isPairs = columns.filter((column) => column.join).length >= 2 && label.length === 0;
  const isReferred = catalog.listJoins(name).some(({ to }) => to.table === name);
  return isPairs && !isReferred && columns.every((column) => column.isKey || column.isTime);
}

export function isTransactionTable(table: CatalogTable): boolean {
  return [table, ...table.columns].some(({ words }) => transactionName.test(words));
}

export function isJoinOnKey({ join: { from } }: JoinStep, key: Reference): boolean {
  return from.table === key.table && from.columns.includes(key.column ?? "");
}

function getStepCost(
  step: JoinStep,
  previous: JoinStep | undefined,
  named: Set<string>,
  { via, traded }: QueryRequest,
  catalog: Catalog,
): number {
  const { from, to } = step.join;
  if (catalog.isList(step.to) || catalog.isList(step.from)) return 0.5;
  if (via.some((ref) => isJoinOnKey(step, ref))) return 0.3;
  const isToMany = step.isToMany && !step.isLookup;
  // Two rows that merely share a parent, such as a country, are not related.
  const sharesParent = previous && previous.join.to.table === step.from && isToMany;
  const isDetour = sharesParent && isBridge(previous.from, catalog) === isBridge(step.to, catalog);
  // A review links a customer to a product too, but is no purchase.
  const isNoTrade = traded && isToMany && !named.has(step.to) && !isTransactionTable(catalog.getTable(step.to));
  if (isNoTrade || (isDetour && !named.has(step.from))) return Number.POSITIVE_INFINITY;
  // Of language_id and original_language_id, the plain one is meant.
  const { words } = catalog.getColumn({ table: from.table, column: from.columns[0] });
  const plain =
    from.columns[0] === to.columns[0] ||
    words.replace(/ ?id$/, "") === catalog.getTable(to.table).words.replace(/s$/, "");
  return (named.has(step.to) ? 0.8 : 1) + (plain ? 0 : 0.05) + (isDetour ? 2.5 : 0);
}

/** The joins that connect `root` to `tables`, found by the semantic layer's search with the question's preferences. */
export function findJoins(root: string, tables: string[], request: QueryRequest, catalog: Catalog): JoinStep[] {
  const named = new Set(tables);
  const result = catalog.joinGraph.findTree(root, tables, (step, previous) =>
    catalog.hasTable(step.to) ? getStepCost(step, previous, named, request, catalog) : Number.POSITIVE_INFINITY,
  );
  if ("steps" in result) return result.steps;
  if (result.failure === "unreachable") decline("no_join_path", { names: [root, result.target] });
  decline("ambiguous_join", { names: result.paths.map(describePath) });
}

/** A step and all that continue it. */
export function listBranch(first: JoinStep, tree: JoinStep[]): JoinStep[] {
  return [first, ...tree.filter((step) => step.from === first.to).flatMap((step) => listBranch(step, tree))];
}
