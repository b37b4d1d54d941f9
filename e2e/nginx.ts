import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { createWorkerTempDirectory } from "./shop";

export const hasNginx = spawnSync("nginx", ["-v"]).status === 0;

/** Starts nginx with the location block from docs/deploy.md. Returns a function that stops it. */
export async function startNginx(port: number, upstreamPort: number): Promise<() => Promise<unknown>> {
  const docs = readFileSync(join(import.meta.dirname, "../docs/deploy.md"), "utf8");
  const location = /```nginx\n([^`]+)```/.exec(docs)?.[1].replace(":3000", `:${upstreamPort}`);
  const directory = createWorkerTempDirectory();
  chmodSync(directory, 0o755);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const http = `access_log off; ${temporary.join(" ")} server { listen 127.0.0.1:${port}; ${location} }`;
  writeFileSync(join(directory, "nginx.conf"), `daemon off; pid nginx.pid; events {} http { ${http} }`);

  const nginx = spawn("nginx", ["-p", directory, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
  await expect(() => fetch(`http://127.0.0.1:${port}/api/status`)).toPass();
  return async () => nginx.kill() && once(nginx, "exit");
}
