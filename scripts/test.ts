import { spawnSync } from "node:child_process";
import { buildTargets, installDependencies, runCommand } from "./steps.ts";

installDependencies({ dev: true });
const hasChromium = spawnSync("chromium", ["--version"]).status === 0;
if (!hasChromium) runCommand("npx playwright install chromium");

runCommand("npm run lint");
buildTargets();
runCommand("npm run typecheck");
runCommand("npx vitest run");
runCommand("npx playwright test");
