/** The MCP revision with no handshake: each request and result identifies its sender. */
export const statelessRevision = "2026-07-28";
