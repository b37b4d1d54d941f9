import type { LaunchOptions } from "@/core/contract/launch";
import { connectionTools } from "@/core/contract/tools/connections";
import { documentTools } from "@/core/contract/tools/documents";
import { fileTools } from "@/core/contract/tools/files";
import { schemaTools } from "@/core/contract/tools/schema";
import { searchTools } from "@/core/contract/tools/search";
import { searchAdminTools } from "@/core/contract/tools/search-admin";
import type { ToolSpec } from "@/core/contract/tools/spec";
import { sqlTools } from "@/core/contract/tools/sql";
import { writeTools } from "@/core/contract/tools/writes";
import { definitionTools } from "@/core/semantic/definitions/tools";
import { semanticTools } from "@/core/semantic/tools";
import type { Handler, ToolHandlers } from "./handlers";

export interface RegisteredTool {
  name: string;
  spec: ToolSpec;
  loadHandler(): Promise<Handler<ToolSpec>>;
}

function registerToolGroup<Specs extends Record<string, ToolSpec>>(
  specs: Specs,
  load: () => Promise<{ handlers: ToolHandlers<Specs> }>,
): RegisteredTool[] {
  let loading: ReturnType<typeof load> | undefined;
  return Object.entries(specs).map(([name, spec]) => ({
    name,
    spec,
    loadHandler: async () => {
      loading ??= load();
      return (await loading).handlers[name] as Handler<ToolSpec>;
    },
  }));
}

/** Each group's handlers load on first use, to keep startup fast. */
export const registeredTools: RegisteredTool[] = [
  ...registerToolGroup(sqlTools, () => import("./sql-handlers")),
  ...registerToolGroup(writeTools, () => import("./write-handlers")),
  ...registerToolGroup(schemaTools, () => import("./schema-handlers")),
  ...registerToolGroup(semanticTools, () => import("./semantic-handlers")),
  ...registerToolGroup(definitionTools, () => import("./definition-handlers")),
  ...registerToolGroup(searchTools, () => import("./search-handlers")),
  ...registerToolGroup(searchAdminTools, () => import("./search-admin-handlers")),
  ...registerToolGroup(documentTools, () => import("./document-handlers")),
  ...registerToolGroup(fileTools, () => import("./file-handlers")),
  ...registerToolGroup(connectionTools, () => import("./connection-handlers")),
];

export function listEnabledTools({ forApp, allowWrites }: LaunchOptions): RegisteredTool[] {
  return registeredTools.filter(
    ({ spec }) => (spec.access !== "internal" || forApp) && (spec.access !== "mcp.write" || allowWrites),
  );
}
