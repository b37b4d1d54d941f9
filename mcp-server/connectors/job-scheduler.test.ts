import { afterAll, expect, test, vi } from "vitest";
import { readLimits } from "@/core/contract/limits";
import { defineJob } from "../runner-pool/job";
import { JobScheduler } from "./job-scheduler";

vi.useFakeTimers();
afterAll(() => vi.useRealTimers());

const scheduler = new JobScheduler({ dataDir: "", allowWrites: false, limits: readLimits({}) });
// Discard the timers that start spare runners, which these jobs do not use.
vi.clearAllTimers();

/** No job here connects to it. */
const input = { location: { engine: "postgres", url: "postgres://127.0.0.1/unused" } };

function defineEndlessJob() {
  const started = Promise.withResolvers<AbortSignal>();
  const job = defineJob(
    "endless",
    async () =>
      (_, { signal }) =>
        new Promise(() => started.resolve(signal)),
  );
  return { job, started: started.promise };
}

test("a job for a database server runs in the server process", async () => {
  expect(
    await scheduler.run(
      defineJob("getPid", async () => () => process.pid),
      input,
    ),
  ).toBe(process.pid);
});

test("cancelling such a job aborts its signal", async () => {
  const { job, started } = defineEndlessJob();
  const controller = new AbortController();
  const output = scheduler.run(job, input, controller);
  const signal = await started;
  controller.abort();
  await expect(output).rejects.toMatchObject({ code: "cancelled" });
  expect(signal.aborted).toBe(true);
});

test("such a job fails at the query timeout, even if it never returns", async () => {
  const output = scheduler.run(defineEndlessJob().job, input);
  vi.advanceTimersByTime(30_000);
  await expect(output).rejects.toMatchObject({ code: "timeout", message: expect.stringContaining("30,000 ms") });
});
