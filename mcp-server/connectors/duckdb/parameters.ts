import { BIGINT, DOUBLE, type DuckDBPreparedStatement } from "@duckdb/node-api";
import type { CompiledQuery } from "../connection";
import { createMissingParameterError, createRoundedParameterError, validateParameterCount } from "../statement-errors";
import type { SyntaxNode } from "./guard";

/** A list fills `?` and `$1`. An object fills `$name`, with or without the `$` in its keys. */
export function bindParameters(statement: DuckDBPreparedStatement, params: CompiledQuery["params"] = []): void {
  const { parameterCount } = statement;
  if (Array.isArray(params)) validateParameterCount(parameterCount, params);
  const valuesByName = new Map(Object.entries(params).map(([name, value]) => [name.replace(/^\$/, ""), value]));
  for (let position = 1; position <= parameterCount; position++) {
    const name = statement.parameterName(position);
    const value = Array.isArray(params) ? params[position - 1] : valuesByName.get(name);
    if (value === undefined) throw createMissingParameterError(`$${name}`);
    if (typeof value !== "number") statement.bind({ [name]: value });
    else if (Number.isSafeInteger(value)) statement.bindValue(position, BigInt(value), BIGINT);
    else if (Number.isInteger(value) && Math.abs(value) <= 2 ** 63) throw createRoundedParameterError(value);
    else statement.bindValue(position, value, DOUBLE);
  }
}

/** `sql` with the result of `formatValue` for each parameter, by default NULL, so that it binds without values. */
export function replaceParameters(
  sql: string,
  nodes: SyntaxNode[],
  formatValue: (name: string) => string = () => "NULL",
): string {
  const bytes = Buffer.from(sql);
  const nodesByStart = new Map(
    nodes.flatMap((node) => (node.class === "PARAMETER" ? [[node.query_location ?? 0, node]] : [])),
  );
  let end = 0;
  const parts = [...nodesByStart]
    .sort(([a], [b]) => a - b)
    .map(([start, { identifier = "", query_location_length: length = 0 }]) => {
      const part = `${bytes.toString("utf8", end, start)} ${formatValue(identifier)} `;
      end = start + length;
      return part;
    });
  return [...parts, bytes.toString("utf8", end)].join("");
}
