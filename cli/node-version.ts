import { AskliteError } from "@/core/contract/errors";
import { engines } from "@/package.json";

/**
 * An MCP host often resolves a different `node` than the terminal, and on an old version SQLite crashes with no error
 * message.
 */
export function checkNodeVersion(): void {
  const requiredMajorVersion = Number(engines.node.replace(">=", ""));
  if (Number.parseInt(process.versions.node, 10) >= requiredMajorVersion) return;
  const message = `Asklite needs Node ${requiredMajorVersion} or later, and ${process.execPath} is ${process.version}.`;
  throw new AskliteError("unavailable", message, "Upgrade it, or start Asklite with a newer one's full path.");
}
