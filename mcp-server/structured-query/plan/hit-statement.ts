import { isTitleField } from "@/core/contract/hits";
import { toTextValue } from "@/core/semantic/column-values";
import { createCall, createColumn, createLiteral } from "@/core/sql/expressions";
import type { SqlExpression } from "@/core/sql/select-query";
import type { SearchTarget } from "../../search/target";
import type { JoinedRows } from "./joined-rows";
import type { FieldScope, QueryField } from "./scope";
import { hitPosition, type Statement } from "./statement";

const maxTitleChars = 120;
const maxTitleCandidates = 10;

/** Builds the SELECT for a SEARCH_ACROSS hit's fields, for a row or a passage. */
export function buildHitStatement(target: SearchTarget, scope: FieldScope, rows: JoinedRows): Statement {
  const outputs =
    target.kind === "documents"
      ? buildPassageOutputs(rows)
      : { title: buildTitle(scope, rows, target.table.fields), id: buildId(scope, rows) };
  const select = [hitPosition, ...Object.values(outputs)].map((expression) => ({ expression }));
  return {
    query: { ...rows.clauses, select, orderBy: [{ expression: hitPosition, nulls: "none" }] },
    names: Object.keys(outputs),
  };
}

function nullIfEmpty(text: SqlExpression): SqlExpression {
  return createCall("nullif", [text, createLiteral("")]);
}

function buildPassageOutputs({ clauses }: JoinedRows): Record<string, SqlExpression> {
  const readColumn = (name: string): SqlExpression => createColumn(name, clauses.from?.alias);
  const source = readColumn("source");
  const title = createCall("coalesce", [nullIfEmpty(readColumn("heading_path")), source]);
  return { source, title, heading: readColumn("heading"), page: readColumn("page"), position: readColumn("position") };
}

function buildTitle(scope: FieldScope, rows: JoinedRows, searchedFields: string[]): SqlExpression {
  // Order title fields first and keys last: coalesce() returns the first non-empty value.
  const getPriority = ({ name, column }: QueryField): number =>
    Number(column.primaryKey) - 2 * Number(isTitleField(name));
  const texts = scope.fields
    .filter(({ name }) => searchedFields.includes(name))
    .sort((first, second) => getPriority(first) - getPriority(second))
    .slice(0, maxTitleCandidates)
    .map((field) =>
      nullIfEmpty(createCall("substring", [toTextValue(rows.getColumn(field), field.column), 1, maxTitleChars])),
    );
  return createCall("coalesce", [...texts, createLiteral("")]);
}

/** A composite key is returned as a JSON array. */
function buildId(scope: FieldScope, rows: JoinedRows): SqlExpression {
  const primaryKey = scope.fields.filter(({ column }) => column.primaryKey);
  const visibleKey = primaryKey.filter(({ column }) => !column.secret);
  if (visibleKey.length > 1) return createCall("jsonArray", visibleKey.map(rows.getColumn));
  const field = visibleKey[0] ?? scope.find("id");
  if (field) return rows.getColumn(field);
  return (primaryKey.length === 0 ? rows.listKeyColumns(scope.base)[0] : undefined) ?? createLiteral(null);
}
