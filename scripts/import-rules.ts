import { globSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

/** One import, as two paths relative to the project root. */
export interface ModuleImport {
  from: string;
  to: string;
}

/**
 * The layers of each top-level directory, highest first. A module may not import from a higher layer than its own.
 * `*` stands for every entry that is not listed: the features.
 */
const layersByDirectory: Record<string, string[][]> = {
  lib: [["agent"], ["*"], ["auth"], ["mcp"], ["platform"]],
  core: [["*"], ["semantic"], ["sql"], ["contract"], ["text"]],
  "mcp-server": [
    ["main.ts", "runner-main.ts", "start.ts", "protocol"],
    ["tools"],
    ["*"],
    ["sources"],
    ["connectors"],
    ["runner-pool"],
  ],
};

/** Matches static, type-only and dynamic imports of project modules, which Biome formats with double quotes. */
const importPattern = /\b(?:from |import |import\(\s*)"((?:\.|@\/)[^"]*)"/g;

/** Lists the imports between source files, excluding tests. */
export function readImports(root: string): ModuleImport[] {
  const paths = globSync("{app,cli,components,core,lib,mcp-server}/**/*.{ts,tsx}", { cwd: root });
  const files = new Set(paths.map((path) => path.replaceAll(sep, "/")).filter((path) => !/\.test\.tsx?$/.test(path)));
  return [...files].flatMap((from) =>
    [...readFileSync(join(root, from), "utf8").matchAll(importPattern)].flatMap(([, specifier = ""]) => {
      const base = specifier.startsWith("@/") ? specifier.slice(2) : posix.join(posix.dirname(from), specifier);
      const to = ["", ".ts", ".tsx", "/index.ts"].map((suffix) => base + suffix).find((path) => files.has(path));
      return to ? [{ from, to }] : [];
    }),
  );
}

/** Returns one message for each import that points to a higher layer or is part of a cycle. */
export function findImportViolations(imports: ModuleImport[]): string[] {
  // A component's import of a server action compiles to a request, and includes none of the action's code.
  const checkedImports = imports.filter(
    ({ from, to }) => !(from.startsWith("components/") && /^app\/.*\/actions\.ts$/.test(to)),
  );
  const edges = checkedImports.map((moduleImport) => ({ moduleImport, ...toSiblings(moduleImport) }));
  const edgesBySource = Map.groupBy(edges, ({ from }) => from);
  const isReachable = (start: string, target: string): boolean => {
    const visited = new Set([start]);
    for (const node of visited) for (const { to } of edgesBySource.get(node) ?? []) visited.add(to);
    return visited.has(target);
  };
  return edges.flatMap(({ moduleImport, from, to }) => {
    const prefix = `${moduleImport.from} imports ${moduleImport.to}`;
    if (getLayerIndex(to) < getLayerIndex(from)) return [`${prefix}: ${to} is in a higher layer than ${from}.`];
    if (getLayerIndex(to) > getLayerIndex(from)) return [];
    return isReachable(to, from) ? [`${prefix}: ${from} and ${to} form a cycle.`] : [];
  });
}

/** Reduces an import to the two entries of the deepest directory that contains both files. */
function toSiblings({ from, to }: ModuleImport): ModuleImport {
  const [fromSegments, toSegments] = [from.split("/"), to.split("/")];
  const depth = fromSegments.findIndex((segment, index) => segment !== toSegments[index]) + 1;
  return { from: fromSegments.slice(0, depth).join("/"), to: toSegments.slice(0, depth).join("/") };
}

/** Returns -1 for a path whose parent directory has no layers. */
function getLayerIndex(path: string): number {
  const layers = layersByDirectory[posix.dirname(path)] ?? [];
  const index = layers.findIndex((names) => names.includes(posix.basename(path)));
  return index === -1 ? layers.findIndex((names) => names.includes("*")) : index;
}
