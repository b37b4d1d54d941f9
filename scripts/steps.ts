// The steps that `npm start`, `npm test` and the others share. They run before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };

export const projectRoot = join(import.meta.dirname, "..");

const sharedInputs = ["core", "lib", "package-lock.json", "tsconfig.json"];
const targets = {
  server: {
    command: "node scripts/build-server.ts",
    inputs: ["cli", "data", "mcp-server", "scripts/build-server.ts", ...sharedInputs],
    stamp: "dist/inputs.sha256",
  },
  app: {
    command: "npx next build",
    inputs: ["app", "components", "instrumentation.ts", "next.config.ts", ...sharedInputs],
    stamp: ".next/inputs.sha256",
  },
};

/** Runs `command` in the project root, and exits if it fails. */
export function runCommand(command: string, env?: Record<string, string>): void {
  const { status } = spawnSync(command, {
    cwd: projectRoot,
    shell: true,
    stdio: "inherit",
    env: { ...process.env, ...env },
  });
  if (status !== 0) process.exit(status ?? 1);
}

export function isInstalled({ dev }: { dev: boolean }): boolean {
  const requiredVersions = { ...manifest.dependencies, ...(dev ? manifest.devDependencies : {}) };
  return Object.entries(requiredVersions).every(([name, version]) => getInstalledVersion(name) === version);
}

export function installDependencies({ dev }: { dev: boolean }): void {
  if (isInstalled({ dev })) return;
  console.error("Installing dependencies.");
  runCommand("npm install --include=dev --no-save --no-audit --no-fund");
}

/** Builds the targets whose sources changed. One that is up to date needs no dev dependencies. */
export function buildTargets(names: (keyof typeof targets)[] = ["server", "app"]): void {
  for (const target of names.map((name) => targets[name])) {
    const digest = digestFiles(target.inputs);
    const isCurrent = (): boolean => readText(target.stamp) === digest;
    if (!isCurrent()) installDependencies({ dev: true });
    // Installing builds too, through the `prepare` script.
    if (isCurrent()) continue;
    runCommand(target.command, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
    writeFileSync(join(projectRoot, target.stamp), digest);
  }
}

function digestFiles(paths: string[]): string {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(listFiles)) {
    if (!/\.test\.tsx?$/.test(file)) hash.update(file).update(readFileSync(join(projectRoot, file)));
  }
  return hash.digest("hex");
}

function listFiles(path: string): string[] {
  const stats = statSync(join(projectRoot, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  const names = readdirSync(join(projectRoot, path)).sort();
  return names.flatMap((name) => listFiles(`${path}/${name}`));
}

function readText(path: string): string | undefined {
  return existsSync(join(projectRoot, path)) ? readFileSync(join(projectRoot, path), "utf8") : undefined;
}

function getInstalledVersion(name: string): string | undefined {
  return JSON.parse(readText(`node_modules/${name}/package.json`) ?? "{}").version;
}
