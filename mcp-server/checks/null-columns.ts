import type { Finding } from "@/core/contract/findings";
import { getTableId } from "@/core/contract/schema";
import { createColumn, createLiteral } from "@/core/sql/expressions";
import { getKeyword, type SqlToken } from "@/core/sql/sql-tokens";
import type { CheckContext } from "./check-context";
import { findEmptyAggregate } from "./no-rows";
import type { Select } from "./statement/parse-statement";
import { listReferences, type StoredColumn, traceExpression } from "./statement/references";
import { isAggregated } from "./statement/select-parts";

/** A stored column that is NULL in this many result rows, and in few of its table's, points to a failed outer join. */
const minUnmatchedRows = 3;

/** Reports an empty stored column that the statement uses or, failing that, a result column that is only NULL. */
export async function* checkNullColumns(context: CheckContext): AsyncGenerator<Finding> {
  let hasEmptyColumn = false;
  for (const stored of context.selects.flatMap(listEmptySampledColumns)) {
    if (!(await isEmpty(context, stored))) continue;
    hasEmptyColumn = true;
    yield {
      kind: "null_column",
      message: `${stored.table.name}.${stored.column.name} is NULL in every row of its table.`,
      advice: "Query again with another column that holds this information, or say that the data does not have it.",
    };
  }
  const [select] = context.selects;
  if (hasEmptyColumn || !select) return;
  const { nullColumns = [], rowCount } = context.query;
  const unexpectedColumns = nullColumns.filter(({ index }) => isUnexpectedNull(select, index, rowCount));
  const emptyAggregate = unexpectedColumns.length > 0 && (await findEmptyAggregate(context, select));
  if (emptyAggregate) return yield emptyAggregate;
  for (const { name } of unexpectedColumns) {
    yield {
      kind: "null_column",
      message: `The result column ${name} is NULL in every row.`,
      advice:
        "Check its expression, the joins and the filters against the stored values, and query again. If no row matches, say so: NULL is not 0.",
    };
  }
}

/** The columns with no value in their table's sample. A test for NULL, or a default for it, expects that. */
function listEmptySampledColumns(select: Select): StoredColumn[] {
  return Object.entries(select.clauses).flatMap(([clause, tokens = []]) =>
    listReferences(tokens, select).flatMap((reference) => {
      const { stored } = traceExpression({ tokens: reference.tokens, select });
      const index = tokens.indexOf(reference.name);
      const isTested = getKeyword(tokens[index + 1]) === "IS" && getKeyword(tokens[index + 2]) !== "NOT";
      const hasDefault = /^(?:COALESCE|IFNULL)$/.test(getKeyword(tokens[index - reference.tokens.length - 1]));
      // An empty column in a list of several is visible in the result, so it needs no finding.
      const isListed =
        clause === "SELECT" &&
        select.columns.length > 2 &&
        select.columns.some(
          ({ expression }) => expression.at(-1) === reference.name && expression[0] === reference.tokens[0],
        );
      return stored?.column.nullShare === 1 && !isTested && !hasDefault && !isListed ? stored : [];
    }),
  );
}

async function isEmpty(context: CheckContext, { table, column }: StoredColumn): Promise<boolean> {
  if (!context.mayScan(table)) return false;
  const { rows } = await context.runProbe({
    select: [{ expression: createLiteral(1) }],
    from: { type: "table", table: getTableId(table) },
    where: { type: "isNull", operand: createColumn(column.name), negated: true },
    limit: 1,
  });
  return rows.length === 0;
}

/** Whether the filter tests `expression` for NULL, as a soft-delete filter tests a decoded deletion time. */
function isSelectedAsNull({ clauses }: Select, expression: SqlToken[]): boolean {
  const toText = (tokens: SqlToken[]): string => tokens.map(({ text }) => text.toUpperCase()).join(" ");
  return toText(clauses.WHERE ?? []).includes(`${toText(expression)} IS NULL`);
}

function isUnexpectedNull(select: Select, index: number, rowCount: number): boolean {
  const hasStar = select.columns.some(({ expression }) => expression.at(-1)?.text === "*");
  const column = hasStar ? undefined : select.columns[index];
  if (!column) return false;
  const { tokens, stored } = traceExpression({ tokens: column.expression, select });
  const words = new Set(select.tokens.map(getKeyword));
  if (stored)
    return words.has("LEFT") && !words.has("IS") && rowCount >= minUnmatchedRows && stored.column.nullShare < 0.5;
  if (isSelectedAsNull(select, column.expression)) return false;
  // A literal NULL is intended, and so is LAG or LEAD of a single row.
  const isIntended = (token: SqlToken, index: number): boolean =>
    /^(?:NULL|LAG|LEAD)$/.test(getKeyword(token)) && !/^(?:IS|NOT)$/.test(getKeyword(tokens[index - 1]));
  if (tokens.some(isIntended) && rowCount === 1) return false;
  return tokens.length > 1 && (rowCount > 1 || !isAggregated(select) || select.clauses.WHERE !== undefined);
}
