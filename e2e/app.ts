import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cliPath } from "../test/programs";

export interface TestAppOptions {
  files?: string[];
  /** More arguments for the command, such as `--allow-writes`. */
  args?: string[];
  env?: Record<string, string>;
  /** Defaults to a new temporary directory, which `close` removes. */
  dataDir?: string;
  port?: number;
  /** The command of another build, to compare with. */
  cliPath?: string;
}

/** The production build, started as a user starts it, with none of this machine's own settings or keys. */
export class TestApp {
  url = "";
  /** The combined stdout and stderr. */
  output = "";
  readonly dataDir: string;

  private child?: ChildProcess;
  private readonly tempDirectory = mkdtempSync(join(tmpdir(), "asklite-app-"));

  private constructor(private readonly options: TestAppOptions) {
    this.dataDir = options.dataDir ?? join(this.tempDirectory, "data");
  }

  static async start(options: TestAppOptions = {}): Promise<TestApp> {
    const app = new TestApp(options);
    await app.launch(options.port ?? 0);
    return app;
  }

  get pid(): number {
    return this.child?.pid ?? Number.NaN;
  }

  /** Posts `body` as JSON to `path`, and returns the parsed response. */
  async post<Body>(path: string, body: object): Promise<Body> {
    const headers = { "content-type": "application/json" };
    const response = await fetch(this.url + path, { method: "POST", headers, body: JSON.stringify(body) });
    return (await response.json()) as Body;
  }

  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    if (this.child?.kill(signal)) await once(this.child, "exit");
  }

  /** Starts again on the same port and data directory. */
  async restart(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    await this.stop(signal);
    await this.launch(Number(new URL(this.url).port));
  }

  async close(): Promise<void> {
    await this.stop();
    // The MCP server may still be writing. Unlike rmSync, `rm` lists the directory again on each retry.
    await rm(this.tempDirectory, { recursive: true, force: true, maxRetries: 10 });
  }

  private async launch(port: number): Promise<void> {
    const { files = [], args = [], env } = this.options;
    const child = spawn(
      process.execPath,
      [this.options.cliPath ?? cliPath, ...files, ...args, "--port", String(port)],
      {
        cwd: this.tempDirectory,
        env: { NODE_ENV: "production", PATH: process.env.PATH, ASKLITE_DATA_DIR: this.dataDir, ...env },
      },
    );
    this.child = child;
    const outputOffset = this.output.length;
    this.url = await new Promise((resolve, reject) => {
      let url: string | undefined;
      const handleOutput = (data: Buffer) => {
        this.output += data;
        url ??= this.output.slice(outputOffset).match(/Asklite is at (\S+?)\/?\s/)?.[1];
        if (url) resolve(url);
      };
      child.stdout.on("data", handleOutput);
      child.stderr.on("data", handleOutput);
      child.on("close", () => reject(new Error(`Asklite did not start:\n${this.output}`)));
    });
  }
}
