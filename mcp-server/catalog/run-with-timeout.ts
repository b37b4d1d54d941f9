import type { DatabaseJob } from "../connectors/job-scheduler";
import type { CallContext } from "../services";

/**
 * Runs an optional job and returns undefined after `timeoutMs`. The timer starts on the job's first progress report, so
 * queue time is excluded.
 */
export async function runOptionalJob<Input, Output>(
  context: CallContext,
  job: DatabaseJob<Input, Output>,
  input: NoInfer<Input>,
  timeoutMs: number,
): Promise<Output | undefined> {
  const timeoutController = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const onProgress = (): void => {
    timer ??= setTimeout(() => timeoutController.abort(), timeoutMs);
  };
  try {
    const signal = AbortSignal.any([context.signal, timeoutController.signal]);
    return await context.services.jobs.run(job, input, { signal, onProgress });
  } catch (error) {
    if (timeoutController.signal.aborted) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
