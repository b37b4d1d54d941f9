import type { TableProfile } from "@/core/contract/schema";
import type { StructuredQuery } from "@/core/contract/structured-query";
import { createPlainJoinScope } from "@/core/semantic/join-scope";
import type { SelectQuery, SqlExpression } from "@/core/sql/select-query";
import { buildValidatedCondition } from "./conditions";
import type { FieldScope, QueryField } from "./scope";

/** A query's table, joined to its relations and filtered. */
export interface JoinedRows {
  clauses: Pick<SelectQuery, "from" | "joins" | "where">;
  getColumn(field: QueryField): SqlExpression;
  /** Empty for a table with no key. */
  listKeyColumns(table: TableProfile): SqlExpression[];
  /** Throws for a table with no key. */
  getRowIdentity(table: TableProfile): SqlExpression[];
}

export function joinRows(query: StructuredQuery, scope: FieldScope): JoinedRows {
  const model = scope.createModel();
  const joins = createPlainJoinScope(model, scope.base.name, scope.steps);
  const getColumn = ({ table, column }: QueryField): SqlExpression => joins.getColumn(table.name, column.name);
  const condition = buildValidatedCondition(query, scope, (field) => ({ sql: getColumn(field) }));
  return {
    clauses: joins.buildClauses(undefined, [condition]),
    getColumn,
    listKeyColumns: ({ name }) => {
      return model.entities.find((entity) => entity.name === name)?.key.length ? joins.getRowIdentity(name) : [];
    },
    getRowIdentity: ({ name }) => joins.getRowIdentity(name),
  };
}
