// A worker thread that enforces the memory limit and detects server exit, since SQLite blocks the runner's main thread.
import { writeFile, writeSync } from "node:fs";
import { Socket } from "node:net";
import { parentPort } from "node:worker_threads";
import { pipeDescriptors } from "./job";

const memoryCheckMs = 50;
/** Long enough for an idle runner to close its connections and leave by itself. */
const graceMs = 100;
const startingBytes = process.memoryUsage.rss();

// Runners within their limits can still exhaust a container's memory. Raise the OOM score so that Linux kills a runner
// and not the app. Other systems have no such file.
writeFile("/proc/self/oom_score_adj", "1000", () => {});

function killRunner(): void {
  process.kill(process.pid, "SIGKILL");
}

new Socket({ fd: pipeDescriptors.lifeline })
  .on("error", killRunner)
  .on("close", () => setTimeout(killRunner, graceMs))
  .resume();

parentPort?.once("message", (memoryLimitBytes: number) => {
  setInterval(() => {
    const usedBytes = process.memoryUsage.rss() - startingBytes;
    if (usedBytes <= memoryLimitBytes) return;
    writeSync(pipeDescriptors.lifeline, String(usedBytes));
    killRunner();
  }, memoryCheckMs);
});
