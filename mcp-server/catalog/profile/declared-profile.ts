import type { ColumnReference } from "@/core/contract/lineage";
import type { ColumnProfile, NativeType, TableProfile } from "@/core/contract/schema";
import { isSecretColumn } from "@/core/contract/secrets";
import { findByName } from "@/core/contract/similar-names";
import type { Dialect } from "@/core/sql/dialect";
import type { TableSchema } from "../../connectors/connection";
import { engineTraits } from "../../connectors/engine-traits";
import { getNativeKind, getNativeType } from "../../connectors/native-types";
import { createEmptyStatistics } from "./column-statistics";

/** A table's profile from its schema alone. A generated column is secret if it is computed from a secret one. */
export function createDeclaredProfile(schema: TableSchema, dialect: Dialect): TableProfile {
  const { name, id, rowId, kind, indexes, comment, error } = schema;
  const isSecret = (column?: TableSchema["columns"][number]): boolean =>
    column !== undefined && isSecretColumn(id.name, column.name, column.type);
  const columns = schema.columns.map((column): ColumnProfile => {
    const { dependsOn = [], typeOrigin, ...declaration } = column;
    const nativeType: NativeType | undefined = engineTraits[dialect.name].hasDynamicTypes
      ? undefined
      : getNativeType(column.type);
    const operands = dependsOn.filter(({ table }) => table === name);
    const secret = isSecret(column) || operands.some((operand) => isSecret(findByName(schema.columns, operand.column)));
    return {
      ...declaration,
      primaryKey: schema.primaryKey.includes(column.name),
      ...(nativeType && { nativeType }),
      ...createEmptyStatistics(getNativeKind(nativeType)),
      ...(secret && { secret }),
    };
  });
  const identity = { name, ...(id.schema !== undefined && { id }), rowId, kind };
  return { ...identity, rowCount: null, estimated: error === undefined, columns, indexes, comment, error };
}

export function createUnreadableProfile({ name, id, kind }: TableSchema, error: string): TableProfile {
  const identity = { name, ...(id.schema !== undefined && { id }), kind };
  return { ...identity, rowCount: null, estimated: false, columns: [], indexes: [], error };
}

/** Profiles a view without querying it: its columns inherit their kind and secrecy from the columns of `tables`. */
export function inferViewProfile(view: TableSchema, dialect: Dialect, tables: Map<string, TableProfile>): TableProfile {
  const findColumn = (reference?: ColumnReference): ColumnProfile | undefined =>
    reference && findByName(tables.get(reference.table)?.columns ?? [], reference.column);
  const hasSecrets = (): boolean => tables.values().some(({ columns }) => columns.some(({ secret }) => secret));
  const profile = createDeclaredProfile(view, dialect);
  const columns = profile.columns.map((column, index): ColumnProfile => {
    const { dependsOn = [], typeOrigin } = view.columns[index] ?? {};
    const origin = findColumn(typeOrigin);
    // A UNION's other operands may hold other text.
    const isCopy = dependsOn.length === 1 && findColumn(dependsOn[0]) === origin;
    // A column that is in no profile may be computed from a secret one.
    const isSecret = dependsOn.some((reference) => {
      const operand = findColumn(reference);
      return operand ? operand.secret : isSecretColumn(reference.table, reference.column) || hasSecrets();
    });
    return {
      ...column,
      kind: origin?.kind ?? column.kind,
      numericText: isCopy ? origin?.numericText : undefined,
      strayText: origin?.strayText,
      ...(isSecret && { secret: true }),
    };
  });
  return { ...profile, columns };
}
