// The app's own MCP server. Other hosts start theirs with `asklite mcp`.
import { exitWithError } from "./exit-with-error";
import { Runner } from "./runner-pool/runner";

// Spawn the first runner before the imports below, so that both processes load in parallel.
const runner = new Runner();

try {
  const { startServer } = await import("./start");
  const { launchOptionsSchema: launchSchema, launchEnvVariable: launchVariable } = await import(
    "@/core/contract/launch"
  );
  const { readLimits } = await import("@/core/contract/limits");
  const launch = launchSchema.parse(JSON.parse(process.env[launchVariable] ?? "{}"));
  await startServer(launch, readLimits(process.env), runner);
} catch (error) {
  exitWithError(error);
}
