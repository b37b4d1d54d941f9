import { AskliteError } from "@/core/contract/errors";
import type { CallContext } from "../services";
import type { ServedSource } from "../sources/sources";

function createReadOnlySourceError({ id, location, origin }: ServedSource): AskliteError | undefined {
  if ("url" in location) {
    const message = `${id} is on a database server, and Asklite only reads from those.`;
    return new AskliteError("forbidden", message, "Make the change with the server's own client.");
  }
  if (location.engine === "duckdb") {
    const message = `${id} is a DuckDB or Parquet file, and Asklite only reads those.`;
    return new AskliteError("forbidden", message, "Make the change with DuckDB itself.");
  }
  if (location.engine === "federation") {
    const message = `${id} combines several sources, and is read-only.`;
    return new AskliteError("forbidden", message, "Pass one of its sources as `database`.");
  }
  if (origin !== "sample") return undefined;
  return new AskliteError("forbidden", `${id} is a sample, and is read-only.`, "Add a file of your own.");
}

/** Why a write to `database` is refused. A cause that `--allow-writes` does not remove comes first. */
export async function createWriteRefusal(database: string | undefined, context: CallContext): Promise<AskliteError> {
  const source = await context.resolve(database).catch(() => undefined);
  return (
    (source && createReadOnlySourceError(source)) ??
    new AskliteError("writes_off", "Writes are off.", "Start Asklite with --allow-writes to turn them on.")
  );
}
