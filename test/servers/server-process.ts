import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export interface DatabaseServer extends AsyncDisposable {
  /** The superuser's URL, without a database. */
  url: string;
}

/** PostgreSQL and MySQL refuse to run as root. */
const serverUser = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

export const superuserPassword = "superuser-password-7f3a";

const children = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
});

export function createServerDirectory(name: string) {
  const directory = mkdtempSync(join(tmpdir(), `asklite-${name}-`));
  if (serverUser) chownSync(directory, serverUser.uid, serverUser.gid);
  return directory;
}

export function runProgram(program: string, args: string[], cwd: string) {
  return promisify(execFile)(program, args, { cwd, ...serverUser });
}

/** Resolves once the process has logged `readyText`, with a function that stops it by a signal. */
export async function spawnServer(program: string, args: string[], cwd: string, readyText: string) {
  const child = spawn(program, args, { cwd, ...serverUser, stdio: ["ignore", "pipe", "pipe"] });
  children.add(child);
  const exited = once(child, "exit").finally(() => children.delete(child));
  const ready = Promise.withResolvers<void>();
  let logTail = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      if ((logTail + chunk).includes(readyText)) ready.resolve();
      logTail = (logTail + chunk).slice(-4_000);
    });
  }
  exited.then(() => ready.reject(new Error(`${program} exited during startup:\n${logTail}`)), ready.reject);
  await ready.promise;
  return async function stopServer(signal: NodeJS.Signals = "SIGKILL") {
    child.kill(signal);
    await exited;
  };
}

export function removeServerDirectory(directory: string) {
  rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
}
