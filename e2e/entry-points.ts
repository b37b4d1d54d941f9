import { readFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const readProjectFile = (path: string) => readFileSync(join(root, path), "utf8");

/**
 * A route, page or server action. `requirement` is the access requirement in its source, or undefined if it skips the
 * access check.
 */
export interface EntryPoint {
  kind: "route" | "page" | "action";
  /** Such as `POST /api/ask`, `/t/[id]` or `sign-in#redeemAccountLink`. */
  name: string;
  requirement?: string;
  method: string;
  /** The path pattern, with dynamic segments such as `[id]` unresolved. */
  path: string;
  actionId?: string;
}

const toUrlPath = (entry: string) => entry.replace(/\/\([^)]*\)|\/(page|route)$/g, "") || "/";

/** Lists entry points from Next's build manifests, so that new ones are included automatically. */
export function findEntryPoints(): EntryPoint[] {
  const entries = Object.keys(JSON.parse(readProjectFile(".next/server/app-paths-manifest.json")));
  const appEntries = entries.filter((entry) => !/^\/(_not-found|_global-error|icon\.svg|favicon\.ico)\//.test(entry));
  return [
    ...appEntries.flatMap((entry) => (entry.endsWith("/page") ? parsePageEntry(entry) : parseRouteEntries(entry))),
    ...findActions(),
  ];
}

function parsePageEntry(entry: string): EntryPoint {
  const requirement = /authorizePage\("([^"]+)"\)/.exec(readProjectFile(`app${entry}.tsx`))?.[1];
  return { kind: "page", name: toUrlPath(entry), requirement, method: "GET", path: toUrlPath(entry) };
}

function parseRouteEntries(entry: string): EntryPoint[] {
  const source = readProjectFile(`app${entry}.ts`);
  const exported = [...source.matchAll(/^export\b[^=(]*/gm)].join();
  const methods = exported.match(/\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b/g) ?? ["GET"];
  return methods.map((method) => {
    const requirement = parseAccessRequirement(source, method, "createRouteHandler");
    return { kind: "route", name: `${method} ${toUrlPath(entry)}`, requirement, method, path: toUrlPath(entry) };
  });
}

export function findActions(): EntryPoint[] {
  const { node } = JSON.parse(readProjectFile(".next/server/server-reference-manifest.json"));
  const actions = Object.entries<{ workers: object; filename: string; exportedName: string }>(node);
  return actions.map(([actionId, { workers, filename, exportedName }]) => ({
    kind: "action",
    name: `${filename.split("/").at(-2)}#${exportedName}`,
    requirement: parseAccessRequirement(readProjectFile(filename), exportedName, "createServerAction"),
    method: "POST",
    path: toUrlPath(Object.keys(workers)[0].replace(/^app/, "")),
    actionId,
  }));
}

function parseAccessRequirement(source: string, name: string, wrapper: string): string | undefined {
  return new RegExp(`^export const ${name} = ${wrapper}\\(\\s*"([^"]+)"`, "m").exec(source)?.[1];
}
