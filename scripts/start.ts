import { existsSync } from "node:fs";
import { buildTargets, installDependencies } from "./steps.ts";

installDependencies({ dev: false });
buildTargets();

if (existsSync(".env")) process.loadEnvFile();
// npm moved to the project's folder, but the files named are relative to where it was run.
process.chdir(process.env.INIT_CWD ?? ".");
await import(import.meta.resolve("../dist/cli.js"));
