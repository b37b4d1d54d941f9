import { type ChildProcess, spawn } from "node:child_process";
import type { Duplex } from "node:stream";
import { fileURLToPath } from "node:url";
import { AskliteError } from "@/core/contract/errors";
import { createLimitError } from "@/core/contract/limits";
import { subscribeToLines } from "@/core/text/lines";
import { frameTags, type JobProgress, type JobRequest, pipeDescriptors, type RunnerSetup } from "./job";
import { cleanupTimeoutMs } from "./shutdown";

export interface RunnerTask {
  name: string;
  input: unknown;
  resolve(json: Buffer): void;
  reject(error: AskliteError): void;
  onProgress?(progress: JobProgress): void;
  /** The runner has launched and has the job. */
  onStart(): void;
}

/** These hold credentials. A job gets the URL that it needs through its request pipe. */
const withheldVariables = { ASKLITE_LAUNCH: undefined, ASKLITE_CREDENTIALS_KEY: undefined };

const script = fileURLToPath(new URL("./runner.js", import.meta.url));

/** A child process that does one job at a time. Nothing can interrupt SQLite, so stopping a job is killing it. */
export class Runner {
  alive = true;
  /** The process exited before reading its job, so the job can be retried on another runner. */
  diedIdle = false;
  private readonly child: ChildProcess;
  private ready = false;
  private task?: RunnerTask;
  private setup?: RunnerSetup;
  private failure?: AskliteError;
  private isCancellable = true;
  private stopReason?: AskliteError;

  constructor() {
    // The driver takes `file:` names, by which a database is opened as immutable, only if this is set as it loads.
    const env = { ...process.env, SQLITE_USE_URI: "1", ...withheldVariables };
    // The server's standard output carries MCP messages, so the runner's goes to standard error.
    const child = spawn(process.execPath, [script], {
      env,
      stdio: ["ignore", 2, 2, "pipe", "pipe", "pipe"],
      windowsHide: true,
    });
    this.child = child;
    subscribeToLines(this.pipe("frames"), (frame) => this.receive(frame));
    this.pipe("lifeline").on("data", (usedBytes) => this.handleOutOfMemory(Number(usedBytes)));
    // This pipe fails, and does not merely end, when the runner dies with a request unread.
    this.pipe("requests").on("error", () => {
      this.diedIdle = !this.failure;
    });
    for (const pipe of child.stdio) pipe?.on("error", () => this.kill()).on("end", () => this.kill());
    child.on("error", () => this.kill());
    child.on("exit", () => this.kill());
    // Reject on `close`, when the process's locks have been released.
    child.on("close", () => {
      const reason = this.getExitError();
      this.finish()?.reject(reason);
    });
  }

  start(task: RunnerTask, setup: RunnerSetup): void {
    const request: JobRequest = { name: task.name, input: task.input, setup: this.setup ? undefined : setup };
    this.task = task;
    this.setup = setup;
    this.pipe("requests").write(`${JSON.stringify(request)}\n`);
    if (this.ready) task.onStart();
  }

  /** Kills the job unless it is committing. Then it either finishes, or is killed when the commit has failed. */
  stop(reason: AskliteError): void {
    this.stopReason ??= reason;
    if (!this.isCancellable) return;
    const { location } = (this.task?.input ?? {}) as { location?: { url?: string } };
    if (location?.url) {
      // A database server would go on running the query of a killed client.
      this.alive = false;
      this.failure ??= this.stopReason;
      this.child.kill("SIGTERM");
      setTimeout(() => this.kill(), 2 * cleanupTimeoutMs).unref();
    } else {
      this.kill(this.stopReason);
    }
  }

  /** Kills the process. The current job, if any, fails with `reason`. */
  kill(reason?: AskliteError): void {
    this.alive = false;
    this.failure ??= reason;
    if (reason) this.diedIdle = false;
    this.child.kill("SIGKILL");
  }

  private pipe(name: keyof typeof pipeDescriptors): Duplex {
    return this.child.stdio[pipeDescriptors[name]] as Duplex;
  }

  private receive(frame: Buffer): void {
    // After SIGTERM the job fails with the server's cancellation, but `failure` is the cause.
    if (!this.alive && this.failure) return;
    const tag = frame.toString("latin1", 0, 1);
    const json = frame.subarray(1);
    if (tag === frameTags.output) this.finish()?.resolve(json);
    else if (tag === frameTags.error) this.finish()?.reject(AskliteError.from(JSON.parse(json.toString())));
    else if (tag === frameTags.progress) this.task?.onProgress?.(JSON.parse(json.toString()));
    else if (tag === frameTags.cancellable) this.setCancellable(JSON.parse(json.toString()));
    else if (tag === frameTags.ready) this.handleReady();
  }

  private handleReady(): void {
    this.ready = true;
    this.task?.onStart();
  }

  private setCancellable(isCancellable: boolean): void {
    this.isCancellable = isCancellable;
    if (this.stopReason) this.stop(this.stopReason);
  }

  private getExitError(): AskliteError {
    if (!this.isCancellable) {
      const hint = "It took effect wholly or not at all. Look at the data before sending it again.";
      return new AskliteError("internal", "The write was cut off while it was being committed.", hint);
    }
    const message = "The process that ran this stopped unexpectedly.";
    const hint = "The machine may have run out of memory. Other calls are unaffected.";
    return this.failure ?? new AskliteError("internal", message, hint);
  }

  private handleOutOfMemory(usedBytes: number): void {
    this.kill(
      this.setup &&
        createLimitError("The memory in use", usedBytes, "queryMemoryBytes", this.setup.limits, "out_of_memory"),
    );
  }

  private finish(): RunnerTask | undefined {
    const { task } = this;
    this.task = undefined;
    this.isCancellable = true;
    this.stopReason = undefined;
    return task;
  }
}
