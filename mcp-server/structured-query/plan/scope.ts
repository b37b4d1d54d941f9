import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import { createInvalidValueError } from "@/core/contract/validation-errors";
import { createBaseModel } from "@/core/semantic/base-model";
import type { JoinStep } from "@/core/semantic/join-graph";
import type { SemanticModel } from "@/core/semantic/semantic-model";

export interface QueryField {
  /** The name in results: `column` for the query's table, or `table.column` for a relation. */
  name: string;
  column: ColumnProfile;
  table: TableProfile;
}

/** The fields that a query may name. */
export class FieldScope {
  readonly fields: QueryField[];
  readonly base: TableProfile;

  /** `tables` starts with the query's own table. Each of `steps` joins one more. */
  constructor(
    readonly tables: [TableProfile, ...TableProfile[]],
    readonly steps: JoinStep[] = [],
  ) {
    this.base = tables[0];
    this.fields = tables.flatMap((table) =>
      table.columns.map((column) => ({
        name: table === this.base ? column.name : `${table.name}.${column.name}`,
        column,
        table,
      })),
    );
  }

  /** The model of these tables and joins alone, with no inference. */
  createModel(): SemanticModel {
    return createBaseModel({ tables: this.tables, joins: this.steps.map(({ join }) => join) });
  }

  /** Also accepts a base table column qualified with the table's name. */
  find(name: string): QueryField | undefined {
    const field = findByName(this.fields, name);
    const prefix = `${this.base.name}.`;
    if (field || !name.toLowerCase().startsWith(prefix.toLowerCase())) return field;
    return findByName(this.fields, name.slice(prefix.length));
  }

  get(name: string, fieldPath: string): QueryField {
    const field = this.find(name);
    if (field) return field;
    const names = this.fields.map((candidate) => candidate.name);
    throw createInvalidValueError(fieldPath, name, names, {
      what: `a field of ${this.base.name}`,
      code: "unknown_column",
    });
  }
}
