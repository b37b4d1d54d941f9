import { rejectQuery } from "../syntax/syntax-tree";
import { alignOperands, toText } from "./operators";
import {
  createCondition,
  getAffinity,
  getRealCondition,
  maxExactInteger,
  toCondition,
  toDouble,
  toNumeric,
  toOperand,
  type Value,
} from "./value";

/** The function that the cache's DuckDB connection registers to call SQLite's `round`. */
export const sqliteRoundFunction = "sqlite_round";

/** Only the calls that DuckDB evaluates exactly as SQLite does. SQLite computes the others when it copies a column. */
export function translateFunction(name: string, args: Value[]): Value {
  const [first = rejectQuery(name), second] = args.map(toOperand);
  switch (name) {
    case "coalesce":
    case "ifnull": {
      const tests = args.slice(0, -1).flatMap((value) => [createCondition(`${value.sql} IS NOT NULL`), value]);
      return translateCase([...tests, ...args.slice(-1)]);
    }
    case "nullif": {
      const [, other] = alignOperands(
        { ...first, affinity: "none" },
        { ...(second ?? rejectQuery(name)), affinity: "none" },
      );
      return withSql(
        first,
        first.type === "null" ? "NULL" : `(CASE WHEN ${first.sql} = ${other} THEN NULL ELSE ${first.sql} END)`,
      );
    }
    case "abs":
    case "floor":
    case "ceil": {
      const number = toNumeric(first);
      const isUnchanged = name !== "abs" && number.type === "integer";
      return {
        ...withSql(number, isUnchanged ? number.sql : `${name}(${number.sql})`),
        magnitude: Math.ceil(number.magnitude),
      };
    }
    case "round":
      return translateRound(first, second ? getSmallInteger(second, 0, 9) : 0);
    case "length":
      return { sql: `length(${toText(first)})`, type: "integer", magnitude: 2 ** 31 };
    case "substr":
    case "substring": {
      const bounds = args.slice(1).map((bound) => getSmallInteger(bound, 1, 2 ** 20));
      return { sql: `substr(${toText(first)}, ${bounds})`, type: "text", magnitude: 0 };
    }
    default:
      return rejectQuery(`The function ${name}`);
  }
}

function withSql({ type, isReal, magnitude }: Value, sql: string): Value {
  return { sql, type, isReal, magnitude };
}

function getSmallInteger({ constant }: Value, min: number, max: number): number {
  return typeof constant === "bigint" && constant >= min && constant <= max
    ? Number(constant)
    : rejectQuery("This argument");
}

/** Scaling can move a value across a half, so SQLite itself rounds the values that are near one. */
function translateRound(value: Value, digitCount: number): Value {
  const number = toDouble(value);
  const scale = `1e${digitCount}::DOUBLE`;
  const scaled = `(${number} * ${scale})`;
  const isAmbiguous = `abs(${scaled}) > 1e13 OR abs(${scaled} - floor(${scaled}) - 0.5) < 1e-14 * (abs(${scaled}) + 1)`;
  const sql = `(CASE WHEN ${isAmbiguous} THEN ${sqliteRoundFunction}(${number}, ${digitCount}) ELSE round(${scaled}) / ${scale} END)`;
  return { sql, type: "real", magnitude: value.magnitude + 1 };
}

export function translateCast(typeName: string, [argument = rejectQuery("CAST")]: Value[]): Value {
  const affinity = getAffinity(typeName);
  if (affinity === "text") return { sql: toText(argument), type: "text", magnitude: 0, affinity };
  if (argument.type === "text" && typeName.includes("int")) {
    // SQLite reads the longest prefix that is an integer, or 0. An overflow is an error here, so SQLite then runs it.
    const digits = String.raw`regexp_replace(${argument.sql}, '(?s)^[ \t-\r]*([-+]?)([0-9]*).*', '\10\2')`;
    return { sql: `${digits}::BIGINT`, type: "integer", magnitude: 2 ** 63, affinity };
  }
  const { sql, type, magnitude } = toNumeric(argument);
  if (typeName.includes("int"))
    return { sql: type === "integer" ? sql : `trunc(${sql})::BIGINT`, type: "integer", magnitude, affinity };
  const isReal = affinity === "numeric" && /real|floa|doub/.test(typeName);
  return isReal ? { sql: toDouble(argument), type: "real", magnitude, affinity } : rejectQuery(`A cast to ${typeName}`);
}

/** `args` are pairs of a condition and a result, and then the ELSE result. */
export function translateCase(args: Value[]): Value {
  const isResult = (index: number): boolean => index % 2 === 1 || index === args.length - 1;
  const compile = (compileResult: (result: Value) => string): string => {
    const parts = args.map((value, index) => {
      if (!isResult(index)) return `WHEN ${toCondition(value)}`;
      return `${index % 2 === 1 ? "THEN" : "ELSE"} ${compileResult(toOperand(value))}`;
    });
    return `(CASE ${parts.join(" ")} END)`;
  };
  const results = args.filter((value, index) => isResult(index) && value.type !== "null").map(toOperand);
  const magnitude = Math.max(0, ...results.map((result) => result.magnitude));
  const [type, ...otherTypes] = new Set(results.map((result) => result.type));
  if (!type) return { sql: "NULL", type: "null", magnitude };
  if (type !== "mixed" && otherTypes.length === 0) return { sql: compile(({ sql }) => sql), type, magnitude };
  if (results.some((result) => result.type === "integer" && result.magnitude >= maxExactInteger))
    rejectQuery("A large integer among reals");
  return { sql: compile(toDouble), type: "mixed", isReal: compile(getRealCondition), magnitude };
}
