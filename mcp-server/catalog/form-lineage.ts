import type { FlatQuery } from "@/core/contract/flat-queries";
import type { ColumnReference, Lineage } from "@/core/contract/lineage";
import type { TableProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";

/** The lineage of a structured query's result columns `names`. Undefined if its table does not exist. */
export function traceForm(form: FlatQuery, names: string[], tables: TableProfile[]): Lineage | undefined {
  const base = findByName(tables, form.table ?? "");
  if (!base) return undefined;
  const fields = tables.flatMap((table) => {
    const prefixes = table === base ? ["", `${table.name}.`] : [`${table.name}.`];
    return table.columns.flatMap(({ name: column }) =>
      prefixes.map((prefix) => ({ name: prefix + column, origin: { table: table.name, column } })),
    );
  });
  const findOrigin = (name: string): ColumnReference | undefined => findByName(fields, name)?.origin;
  const metrics = form.metrics ?? [];
  // A metric's alias may equal the name of another field.
  const outputs = names.map((name) => ({
    name,
    origin: metrics.some(({ as, op }) => name === as || name.startsWith(`${op}_`)) ? undefined : findOrigin(name),
  }));
  const inputs = metrics.flatMap(({ field }) => (field && field !== "*" ? [field] : []));
  return {
    reads: [
      // An unresolved field is reported as it is written, and so counts as secret.
      ...inputs.map((field) => findOrigin(field) ?? { table: base.name, column: field }),
      ...names.flatMap((name) => findOrigin(name) ?? []),
    ],
    outputs,
  };
}
