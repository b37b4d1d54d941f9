import { compileQuery } from "@/core/sql/compile-query";
import { createBinary, createCall, createColumn, createLiteral } from "@/core/sql/expressions";
import type { SelectQuery, SqlExpression } from "@/core/sql/select-query";
import type { Connection, EngineValue } from "../../connectors/connection";
import { engineTraits } from "../../connectors/engine-traits";
import { getNativeType } from "../../connectors/native-types";
import { selectRows } from "../select-rows";
import { maxValueChars } from "./index-format";
import type { QuickIndexTable, ValueIndexTable } from "./index-plan";

/** The indexed columns' values, and then the row id if it is known. */
export type TextValueRow = EngineValue[];

const batchRows = 20_000;

function buildValuesQuery({ dialect }: Connection, { schema, columns }: ValueIndexTable): SelectQuery {
  const { hasDynamicTypes } = engineTraits[dialect.name];
  const values = columns.map((name): SqlExpression => {
    const result = createColumn(name);
    const type = schema.columns.find((column) => column.name === name)?.type ?? "";
    // An enum or a UUID has no length function.
    if (!hasDynamicTypes && getNativeType(type) !== "text") return result;
    const condition = createBinary(createCall("length", [result]), "<=", maxValueChars);
    return { type: "case", branches: [{ condition, result }] };
  });
  const expressions = schema.rowId ? [...values, createColumn(schema.rowId)] : values;
  return { select: expressions.map((expression) => ({ expression })), from: { type: "table", table: schema.id } };
}

/** A literal of any 64-bit row id. */
export function createRowIdLiteral(rowId: EngineValue | undefined): SqlExpression {
  const number = Number(rowId);
  return Number.isSafeInteger(number) ? createLiteral(number) : createCall("toInteger", [createLiteral(String(rowId))]);
}

/** Reads a bounded number of rows: all of a small table, or a sample and the newest rows of a large one. */
export async function readQuickValues(
  connection: Connection,
  table: QuickIndexTable,
): Promise<{ rows: TextValueRow[]; isComplete: boolean }> {
  const { schema, columns, labels, extent, maxRows } = table;
  if (extent === "labels") {
    const length = Math.max(...labels.map((values) => values.length));
    const rows = Array.from({ length }, (_, index) => labels.map((values) => values[index] ?? null));
    return { rows, isComplete: false };
  }
  const query = buildValuesQuery(connection, table);
  if (extent === "full") {
    const rows = await selectRows(connection, { ...query, limit: maxRows });
    return { rows, isComplete: rows.length < maxRows };
  }
  const { rows, rowCount, isCountEstimated } = await connection.sampleRows(schema, columns, maxRows);
  const isComplete = rowCount === rows.length && !isCountEstimated;
  if (isComplete || !schema.rowId) return { rows, isComplete };
  const orderBy: SelectQuery["orderBy"] = [{ expression: createColumn(schema.rowId), descending: true, nulls: "none" }];
  const newestRows = await selectRows(connection, { ...query, orderBy, limit: Math.ceil(maxRows / 5) });
  return { rows: [...rows, ...newestRows], isComplete };
}

/** Reads every row. Where reads block writers, each batch is a separate statement. */
export async function* readAllValues(connection: Connection, table: ValueIndexTable): AsyncGenerator<TextValueRow[]> {
  const query = buildValuesQuery(connection, table);
  if (!engineTraits[connection.dialect.name].readsBlockWriters) {
    for await (const { rows } of connection.executeRead(
      { sql: compileQuery(query, connection.dialect) },
      { isGenerated: true },
    ))
      yield rows;
    return;
  }
  const rowId = table.schema.rowId && createColumn(table.schema.rowId);
  let page: Partial<SelectQuery> = rowId ? { orderBy: [{ expression: rowId, nulls: "none" }] } : {};
  for (let offset = batchRows; ; offset += batchRows) {
    const rows = await selectRows(connection, { ...query, ...page, limit: batchRows });
    yield rows;
    if (rows.length < batchRows) return;
    page = rowId ? { ...page, where: createBinary(rowId, ">", createRowIdLiteral(rows.at(-1)?.at(-1))) } : { offset };
  }
}
