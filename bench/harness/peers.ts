import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDirectory, ensureCachedPath } from "./cache";
import { MissingDependencyError } from "./missing-dependency";

/** Installs an npm package in the cache, isolated from the project's dependencies, and returns its directory. */
export async function installNpmPeer(
  name: string,
  version: string,
  npmFlags: string[] = [],
  variant = "",
): Promise<string> {
  const prefix = await ensureCachedPath(`${name.replace("/", "+")}@${version}${variant && `-${variant}`}`, (path) => {
    mkdirSync(path);
    // The node-gyp that `sqlite3` pins imports distutils, which Python 3.12 removed.
    writeFileSync(join(path, "package.json"), JSON.stringify({ overrides: { "node-gyp": "latest" } }));
    runInstaller(name, "npm", [
      "install",
      "--prefix",
      path,
      "--no-audit",
      "--no-fund",
      ...npmFlags,
      `${name}@${version}`,
    ]);
  });
  return join(prefix, "node_modules", name);
}

/** Returns `name` if it is on PATH; otherwise throws `MissingDependencyError`. */
export function requireExecutable(name: string): string {
  if (spawnSync(name, ["--version"]).error) throw new MissingDependencyError(`${name} is not on PATH.`);
  return name;
}

/** Installs a conda-forge package in the cache, and returns its prefix. */
export function installCondaPeer(name: string, spec: string): Promise<string> {
  return ensureCachedPath(name, (path) => {
    const flags = [
      "--yes",
      "--root-prefix",
      join(cacheDirectory, "conda"),
      "--prefix",
      path,
      "--channel",
      "conda-forge",
    ];
    runInstaller(spec, "micromamba", ["create", ...flags, spec]);
  });
}

function runInstaller(packageName: string, command: string, args: string[]): void {
  try {
    execFileSync(command, args, { stdio: ["ignore", "ignore", "inherit"] });
  } catch {
    throw new MissingDependencyError(`${packageName} could not be installed with ${command}.`);
  }
}
