// Bundles the asklite command, the MCP server and its runner into dist/.
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin, type RolldownOutput } from "rolldown";
import manifest from "../package.json" with { type: "json" };
import { projectRoot } from "./steps.ts";

const outputDirectory = join(projectRoot, "dist");

/** Packages loaded at startup are bundled, since one file loads much faster than hundreds. The rest stay external. */
const bundled = [
  "@ai-sdk/mcp",
  "@ai-sdk/provider",
  "@ai-sdk/provider-utils",
  "eventsource-parser",
  "@modelcontextprotocol/server",
  "commander",
  "env-paths",
  "fastest-levenshtein",
  "lru-cache",
  "zod",
];
const external = Object.keys(manifest.dependencies).filter((name) => !bundled.includes(name));

/** The SDK's validator for elicitation is large, and is never used. */
const stubValidatorPlugin: Plugin = {
  name: "stub-validator",
  load: {
    filter: { id: /server.dist.shimsNode\.mjs$/ },
    handler: () => 'export class DefaultJsonSchemaValidator {} export { default as process } from "node:process";',
  },
};

/** The call is optional so that an older Node still reaches the version check. */
const enableCompileCache = 'process.getBuiltinModule("node:module").enableCompileCache?.();';

function buildProgram([name, path]: [string, string]): Promise<RolldownOutput> {
  return build({
    cwd: projectRoot,
    input: { [name]: path },
    platform: "node",
    external: (id) => external.some((packageName) => id === packageName || id.startsWith(`${packageName}/`)),
    plugins: [stubValidatorPlugin],
    output: {
      dir: outputDirectory,
      // Every chunk lies beside the entry points, so code finds them by `import.meta.url`.
      chunkFileNames: "chunk-[name]-[hash].js",
      minify: { compress: true, mangle: false },
      intro: ({ isEntry }) => (isEntry ? enableCompileCache : ""),
    },
  });
}

// Separate builds, so that what two programs share does not break either into many small chunks.
const programs = {
  cli: "cli/main.ts",
  "mcp-server": "mcp-server/main.ts",
  runner: "mcp-server/runner-main.ts",
  "row-loader-worker": "mcp-server/import/row-loader-worker.ts",
  watchdog: "mcp-server/runner-pool/watchdog.ts",
};
const results = await Promise.all(Object.entries(programs).map(buildProgram));

const outputNames = new Set(results.flatMap(({ output }) => output.map(({ fileName }) => fileName)));
for (const name of readdirSync(outputDirectory)) {
  if (name.startsWith("chunk-") && !outputNames.has(name)) rmSync(join(outputDirectory, name));
}
chmodSync(join(outputDirectory, "cli.js"), 0o755);
