import { execFileSync } from "node:child_process";

/** Vitest's global setup: tests start the same bundles that users do. */
export default function buildServer() {
  execFileSync(process.execPath, ["scripts/build-server.ts"], { stdio: "inherit" });
}
