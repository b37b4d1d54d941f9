import { join } from "node:path";

const dist = join(import.meta.dirname, "../dist");

/** The asklite command, as built. */
export const cliPath = join(dist, "cli.js");
/** The MCP server as the app starts it. */
export const appServerPath = join(dist, "mcp-server.js");
