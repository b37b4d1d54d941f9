import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { installCondaPeer } from "../harness/peers";

export interface Datasette {
  url: string;
  close(): void;
}

export async function installDatasettePython(): Promise<string> {
  return join(await installCondaPeer("datasette", "datasette"), "bin", "python");
}

export async function startDatasette(files: string[]): Promise<Datasette> {
  const args = ["-m", "datasette", "serve", ...files, "--port", "0"];
  const child = spawn(await installDatasettePython(), args, { stdio: ["ignore", "ignore", "pipe"] });
  for await (const line of createInterface(child.stderr)) {
    const url = /running on (\S+)/.exec(line)?.[1];
    if (url) return { url, close: () => child.kill("SIGKILL") };
  }
  throw new Error("Datasette did not start.");
}
