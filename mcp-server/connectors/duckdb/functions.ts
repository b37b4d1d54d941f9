import {
  DOUBLE,
  type DuckDBConnection,
  DuckDBScalarFunction,
  type DuckDBType,
  type DuckDBValue,
  VARCHAR,
} from "@duckdb/node-api";
import { parseDuration } from "@/core/text/local-time";
import { parseTime } from "../parse-time";

/** Registers a function of `parameterCount` text arguments. It is not called for a row that has a NULL argument. */
function registerTextFunction(
  connection: DuckDBConnection,
  signature: { name: string; parameterCount: number; returnType: DuckDBType },
  compute: (...args: string[]) => DuckDBValue | undefined,
): void {
  const { name, parameterCount, returnType } = signature;
  const parameterTypes = Array.from({ length: parameterCount }, () => VARCHAR);
  const scalarFunction = DuckDBScalarFunction.create({
    name,
    returnType,
    parameterTypes,
    // Without this, the function may not return NULL.
    specialHandling: true,
    mainFunction: (_, input, output) => {
      for (const [index, args] of input.getRows().entries()) {
        output.setItem(index, args.includes(null) ? null : (compute(...(args as string[])) ?? null));
      }
      output.flush();
    },
  });
  connection.registerScalarFunction(scalarFunction);
}

/** Registers the functions that the DuckDB dialect uses and DuckDB lacks. */
export function registerFunctions(connection: DuckDBConnection): void {
  registerTextFunction(connection, { name: "parse_time", parameterCount: 2, returnType: VARCHAR }, parseTime);
  registerTextFunction(connection, { name: "parse_duration", parameterCount: 1, returnType: DOUBLE }, parseDuration);
}
