import { AskliteError } from "../contract/errors";
import type { DialectName } from "./dialect";
import { getDialectByName } from "./dialect-registry";
import { findParameters, isPeriodParameter, type ParameterUse } from "./find-parameters";
import { getKeyword, type SqlToken } from "./sql-tokens";

export type ParameterValue = string | number | boolean;

export class MissingParameterError extends AskliteError {
  constructor(name: string) {
    const hint = `Give it one, or write (:${name} IS NULL OR …) so that the query also runs without.`;
    super("invalid_request", `The parameter :${name} has no value.`, hint);
  }
}

const dateFunctionPattern = /^(?:DATE_\w+|EXTRACT|TO_CHAR|STRFTIME|AGE|GENERATE_SERIES|YEAR|QUARTER|MONTH)$/;
const openBounds = { start: "0001-01-01", end: "9999-12-31" };

/** Text of an untyped input: a number if it is written exactly as one. Single quotes around it keep it text. */
export function parseParameterValue(text: string): ParameterValue {
  if (/^'.*'$/s.test(text)) return text.slice(1, -1);
  const isNumber = /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/.test(text);
  return isNumber ? Number(text) : text;
}

function isNullTest({ after }: ParameterUse): boolean {
  return getKeyword(after[0]) === "IS" && after.slice(1, 3).some((token) => getKeyword(token) === "NULL");
}

function handlesNull(use: ParameterUse): boolean {
  const [parenthesis, functionName] = use.before;
  return isNullTest(use) || (parenthesis?.text === "(" && /^(?:COALESCE|IFNULL)$/.test(getKeyword(functionName)));
}

/** The tokens before a date, without the conversions around it: `date(`, `CAST(`, `DATE`. */
function skipConversions({ before }: ParameterUse): SqlToken[] {
  const index = before.findIndex(({ text }) => !/^(?:\(|cast|date|datetime|timestamp)$/i.test(text));
  return index === -1 ? [] : before.slice(index);
}

/** Whether the date is the whole right operand of `>=` or `<`, so that an extreme date selects every date. */
function isPlainBound(use: ParameterUse): boolean {
  const isShifted = use.after.slice(0, 5).some(({ text }) => /^(?:[-+*]|\|\|)$/.test(text));
  const operator = skipConversions(use)[0]?.text;
  return operator === (use.name === "start" ? ">=" : "<") && !isShifted && use.after[0]?.text !== ",";
}

function requireExclusiveEnd(use: ParameterUse): void {
  const [operator, ...precedingTokens] = skipConversions(use);
  const pairedKeyword = precedingTokens.map(getKeyword).find((keyword) => keyword === "AND" || keyword === "BETWEEN");
  const isInclusive =
    operator?.text === "<=" ||
    use.after[0]?.text === ">=" ||
    (getKeyword(operator) === "AND" && pairedKeyword === "BETWEEN");
  const isShifted = use.after[0]?.text === "," || use.after.slice(0, 4).some(({ text }) => text === "-");
  if (!isInclusive || isShifted) return;
  const message = ":end is the day after the period, so BETWEEN or <= would include one day too many.";
  throw new AskliteError("invalid_request", message, "Write: column >= :start AND column < :end");
}

function isDateFunctionArgument({ before }: ParameterUse): boolean {
  if (!/^(?:[(,]|FROM)$/i.test(before[0]?.text ?? "")) return false;
  let depth = 0;
  for (const [index, { text }] of before.entries()) {
    depth += Number(text === ")") - Number(text === "(");
    if (depth < 0) return dateFunctionPattern.test(getKeyword(before[index + 1]));
  }
  return false;
}

/** Elsewhere a date stays untyped, since it may be compared with a text column. */
function needsTimeType(use: ParameterUse, dialect: DialectName): boolean {
  const { name, before, after } = use;
  if (dialect === "sqlite" || dialect === "mysql" || /^(?:DATE|TIMESTAMP(?:TZ)?)$/.test(getKeyword(before[0])))
    return false;
  // Trino does not compare a date with text.
  if (dialect === "trino" && isPeriodParameter(name)) return true;
  return [before[0], after[0]].some((token) => /^[-+]$/.test(token?.text ?? "")) || isDateFunctionArgument(use);
}

function formatUse(use: ParameterUse, values: (ParameterValue | null)[], dialect: DialectName): string {
  const { name, before, after } = use;
  const { formatLiteral } = getDialectByName(dialect);
  if (getKeyword(before[1]) === "IN" && before[0]?.text === "(" && after[0]?.text === ")")
    return values.map((value) => formatLiteral(value)).join(", ");
  if (values.length > 1 && !isNullTest(use)) {
    const message = `The parameter :${name} has ${values.length} values, and the SQL takes 1.`;
    throw new AskliteError("invalid_request", message, `Write IN (:${name}) to accept several.`);
  }
  const literal = formatLiteral(values[0] ?? null);
  const isTime = /^'\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d+)?)?'$/.test(literal);
  if (isTime && needsTimeType(use, dialect)) return `${literal.includes(" ") ? "TIMESTAMP" : "DATE"} ${literal}`;
  // `-` before a negative number would start a comment, `U&` would enable escapes, and adjacent strings would merge.
  const canMerge = literal.startsWith("-") || before[0]?.text === "&" || before[0]?.kind === "string";
  return canMerge ? `(${literal})` : literal;
}

/**
 * Replaces each `:name` by literals of `dialect`, so that the SQL can be shown, checked and exported unchanged.
 * A parameter with no values is NULL if the SQL tests for that, and otherwise throws `MissingParameterError`.
 */
export function bindParameters(
  sql: string,
  dialect: DialectName,
  getValues: (name: string) => ParameterValue[],
): string {
  const uses = findParameters(sql, dialect);
  for (const use of uses) if (use.name === "end") requireExclusiveEnd(use);

  function resolveValues(name: string, nameUses: ParameterUse[]): (ParameterValue | null)[] {
    const values = getValues(name);
    if (values.length > 0) return values;
    if (nameUses.some(handlesNull)) return [null];
    if (isPeriodParameter(name) && nameUses.every(isPlainBound)) return [openBounds[name]];
    throw new MissingParameterError(name);
  }

  const usesByName = Map.groupBy(uses, ({ name }) => name);
  const valuesByName = new Map([...usesByName].map(([name, nameUses]) => [name, resolveValues(name, nameUses)]));
  const parts = uses.map((use, index) => {
    const prefix = sql.slice(uses[index - 1]?.token.end ?? 0, use.token.start);
    return prefix + formatUse(use, valuesByName.get(use.name) ?? [], dialect);
  });
  return parts.join("") + sql.slice(uses.at(-1)?.token.end ?? 0);
}
