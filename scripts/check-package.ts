// Packs the project, installs the tarball in an empty directory, and uses it there as a new user would.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import Database from "better-sqlite3";
import { buildTargets, projectRoot } from "./steps.ts";

interface Packed {
  filename: string;
  files: { path: string }[];
  size: number;
}

const directory = mkdtempSync(join(tmpdir(), "asklite-package-"));
const command = join(directory, "node_modules/.bin/asklite");
const env = {
  PATH: process.env.PATH ?? "",
  NODE_ENV: "production" as const,
  ASKLITE_DATA_DIR: join(directory, "state"),
};

function packProject(): string {
  const output = execFileSync("npm", ["pack", "--json", "--ignore-scripts", "--pack-destination", directory], {
    cwd: projectRoot,
    encoding: "utf8",
  });
  const [{ filename, files, size }]: [Packed] = JSON.parse(output);
  const excludedPathPattern =
    /(^|\/)\.env(\.local)?$|\.(test|spec)\.|^(e2e|test|bench)\/|^\.next\/(cache|dev)\/|\.(sqlite|db|map)$/;
  assert.deepEqual(
    files.map(({ path }) => path).filter((path) => excludedPathPattern.test(path)),
    [],
  );
  console.log(`${filename}: ${files.length} files, ${(size / 1e6).toFixed(1)} MB`);
  return filename;
}

function installTarball(tarball: string): void {
  writeFileSync(join(directory, "package.json"), "{}");
  const flags = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags, `./${tarball}`], { cwd: directory, stdio: "inherit" });
}

async function checkApp(): Promise<void> {
  const app = spawn(command, ["shop.db", "--port", "0"], { cwd: directory, env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(app, "exit");
  try {
    const url = await readUrl(app.stdout);
    const page = await (await fetch(url)).text();
    assert.match(page, /shop/);
    const script = /src="(\/_next\/[^"]+)"/.exec(page)?.[1];
    assert.ok(script);
    assert.equal((await fetch(new URL(script, url))).status, 200);
    const body = JSON.stringify({ question: "How many orders are there?" });
    const answer = await (await fetch(`${url}/api/ask`, { method: "POST", body })).json();
    assert.deepEqual(answer.results.at(-1).rows, [[2]]);
  } finally {
    app.kill();
    await exited;
  }
}

async function readUrl(output: Readable): Promise<string> {
  for await (const line of createInterface(output)) {
    const url = /^Asklite is at (.+)/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error("The app did not start.");
}

async function checkMcp(): Promise<void> {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: ["mcp", "shop.db"], cwd: directory, env }));
  const result = await client.callTool({ name: "run_select", arguments: { sql: "SELECT sum(total) FROM orders" } });
  await client.close();
  assert.partialDeepStrictEqual(result.structuredContent, { rows: [[12]] });
}

try {
  buildTargets();
  installTarball(packProject());
  const orders = "CREATE TABLE orders (id INTEGER PRIMARY KEY, total); INSERT INTO orders VALUES (1, 5), (2, 7)";
  new Database(join(directory, "shop.db")).exec(orders).close();
  await checkApp();
  await checkMcp();
  console.log("The package works.");
} finally {
  rmSync(directory, { recursive: true, force: true });
}
