import { AskliteError } from "@/core/contract/errors";
import { formatServerLocation, parseServerUrl, withSchemas } from "@/core/contract/server-address";
import type { connectionTools } from "@/core/contract/tools/connections";
import type { DatabaseLocation } from "../connectors/connection";
import type { DatabaseJobContext } from "../connectors/job-context";
import { defineJob } from "../runner-pool/job";
import type { CallContext } from "../services";
import { applyCallerIds } from "./context";
import type { ToolHandlers } from "./handlers";
import { createToolResult } from "./tool-result";

/** Runs only in the server process. */
const listSchemasJob = defineJob(
  "listSchemas",
  async () =>
    async ({ location }: { location: DatabaseLocation }, job: DatabaseJobContext) =>
      (await (await job.connect(location)).listSchemas?.()) ?? [],
);

function listSchemas(url: string, context: CallContext): Promise<string[]> {
  return context.run(listSchemasJob, { location: { engine: parseServerUrl(url).engine, url } });
}

export const handlers: ToolHandlers<typeof connectionTools> = {
  test_connection: async ({ url }, context) => {
    const address = parseServerUrl(url);
    const schemas = (await listSchemas(url, context)).map((name) => ({
      name,
      isSelected: address.schemas.length === 0 || address.schemas.includes(name),
      isRequired: address.engine !== "postgres" && name === address.schemas[0],
    }));
    return createToolResult({ location: formatServerLocation(address), schemas });
  },

  add_connection: async ({ url, schemas }, context) => {
    const urlWithSchemas = schemas ? withSchemas(url, schemas) : url;
    if (schemas && parseServerUrl(urlWithSchemas).schemas.length === 0) {
      throw new AskliteError("invalid_request", "Choose at least one schema.");
    }
    // A URL that does not connect is not stored.
    await listSchemas(urlWithSchemas, context);
    const added = context.services.sources.addConnection(urlWithSchemas);
    const [source = added] = applyCallerIds(context.services, context.caller, [added]);
    return createToolResult({ source: context.toPublicSource(source) });
  },
};
