import type { Finding } from "@/core/contract/findings";
import type { ColumnProfile } from "@/core/contract/schema";
import { findTopLevelIndexes, splitCommas } from "@/core/sql/parentheses";
import { getKeyword, type SqlToken } from "@/core/sql/sql-tokens";
import type { CheckContext } from "./check-context";
import type { Select } from "./statement/parse-statement";
import { traceExpression } from "./statement/references";
import { findCalls, formatExpression, getTermAt, getTermBefore, joinTokens, listOwnIndexes } from "./statement/tokens";

const textFunctions = /^(?:STRFTIME|DATE|DATETIME|TIME|SUBSTR|SUBSTRING)$/;
const dateFunctions = /^(?:STRFTIME|DATE|DATETIME|JULIANDAY|UNIXEPOCH)$/;
const comparisonOperators = /^(?:[<>]=?|==?|!=|<>|IN|BETWEEN)$/i;

/** Reports date expressions that other engines reject or convert, and that SQLite evaluates to a wrong value. */
export async function* checkDateFunctions(context: CheckContext): AsyncGenerator<Finding> {
  if (!context.traits.hasDynamicTypes) return;
  for (const select of context.selects) {
    for (const tokens of Object.values(select.clauses)) {
      yield* findDateCasts(tokens ?? []);
      yield* findTextComparisons(tokens ?? [], select);
      yield* findUnparsedDates(context, tokens ?? [], select);
    }
  }
}

function findDateCasts(tokens: SqlToken[]): Finding[] {
  return findCalls(tokens, /^CAST$/)
    .filter(({ argument }) => /^(?:DATE|DATETIME|TIMESTAMP|TIME)$/.test(getKeyword(argument.at(-1))))
    .map((call) => ({
      kind: "date_function",
      message: `SQLite has no date types, so ${formatExpression(call.tokens)} gives the number that the text starts with, such as 1997.`,
      advice: "Use date(x), datetime(x) or time(x) in place of the CAST, and query again.",
    }));
}

function findTextComparisons(tokens: SqlToken[], select: Select): Finding[] {
  return listOwnIndexes(tokens).flatMap((index) =>
    listComparedOperands(tokens, index).flatMap(([operand = [], other = []]) => {
      if (!isNumeric(other)) return [];
      const { tokens: expression, stored } = traceExpression({ tokens: operand, select });
      const [call] = findCalls(expression, textFunctions);
      const isDateColumn = stored !== undefined && holdsUnconvertedDates(stored.column);
      if (!isDateColumn && call?.tokens.length !== expression.length) return [];
      const text = formatExpression(expression);
      return {
        kind: "date_function" as const,
        message: `${text} is text, and is compared with the number ${formatExpression(other)}. In SQLite, text never equals a number and is greater than every number.`,
        advice: isDateColumn
          ? `Compare ${text} with a date in quotes, such as '1997-01-01', and query again.`
          : `Compare CAST(${text} AS INTEGER) with the number, and query again.`,
      };
    }),
  );
}

/** Whether `operand` is a number, a list of numbers or the result of arithmetic. */
function isNumeric(operand: SqlToken[]): boolean {
  const hasOperator = (pattern: RegExp): boolean =>
    findTopLevelIndexes(operand, ({ text }) => pattern.test(text)).length > 0;
  if (hasOperator(/^\|\|$/)) return false;
  const isLiteral =
    operand.some(({ kind }) => kind === "number") && operand.every(({ kind }) => /number|symbol/.test(kind));
  return isLiteral || hasOperator(/^[-+*/%]$/);
}

/** A column with TEXT affinity converts the number that it is compared with. One declared as DATE does not. */
function holdsUnconvertedDates({ kind, type, samples }: ColumnProfile): boolean {
  const isText = samples.length > 0 && samples.every((sample) => typeof sample === "string");
  return kind === "date" && isText && !/char|clob|text/i.test(type);
}

/** The operands of the comparison at `index`, in both orders. */
function listComparedOperands(tokens: SqlToken[], index: number): SqlToken[][][] {
  if (getKeyword(tokens[index]) === "CASE") {
    const operand = getTermAt(tokens, index + 1);
    const next = index + 1 + operand.length;
    return getKeyword(tokens[next]) === "WHEN" ? [[operand, getTermAt(tokens, next + 1)]] : [];
  }
  if (!comparisonOperators.test(tokens[index]?.text ?? "")) return [];
  const isOperator = (token?: SqlToken): boolean => /^(?:[-+*/%]|\|\|)$/.test(token?.text ?? "");
  const leftEnd = getKeyword(tokens[index - 1]) === "NOT" ? index - 1 : index;
  let start = leftEnd - getTermBefore(tokens, leftEnd).length;
  while (isOperator(tokens[start - 1])) start -= 1 + getTermBefore(tokens, start - 1).length;
  let end = index + 1 + getTermAt(tokens, index + 1).length;
  while (isOperator(tokens[end])) end += 1 + getTermAt(tokens, end + 1).length;
  const [left, right] = [tokens.slice(start, leftEnd), tokens.slice(index + 1, end)];
  return [
    [left, right],
    [right, left],
  ];
}

/** Applies each date function to the sampled values of its column. */
async function* findUnparsedDates(context: CheckContext, tokens: SqlToken[], select: Select): AsyncGenerator<Finding> {
  for (const call of findCalls(tokens, dateFunctions)) {
    const [value = [], ...modifiers] = splitCommas(call.argument).slice(call.name === "STRFTIME" ? 1 : 0);
    const { stored } = traceExpression({ tokens: value, select });
    const samples = stored?.column.samples.filter((sample) => sample !== "" && sample !== 0) ?? [];
    const hasLiteralModifiers = modifiers.flat().every(({ kind }) => kind === "string");
    if (!stored || stored.column.kind === "date" || samples.length === 0 || !hasLiteralModifiers) continue;
    const dates = samples.map((sample) => {
      const args = [
        context.catalog.dialect.formatLiteral(sample),
        ...modifiers.map((modifier) => joinTokens(modifier)),
      ];
      // A year or a small number is read as a Julian day before the year 1.
      return `date(${args.join(", ")}) >= '1000'`;
    });
    const { rows } = await context.runProbe(`SELECT ${dates.join(", ")}`);
    if (rows[0]?.includes(1)) continue;
    yield {
      kind: "date_function",
      message: `${formatExpression(call.tokens)} does not read ${stored.table.name}.${stored.column.name} as dates, since its values are not ISO 8601 text.`,
      advice:
        "Convert the stored format first, such as with the 'unixepoch' modifier or parse_time(x, 'DMY'), and query again.",
    };
  }
}
