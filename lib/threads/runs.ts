import { setTimeout as sleep } from "node:timers/promises";
import { AskliteError } from "@/core/contract/errors";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import type { ChatChunk, ChatMessage } from "./chat-message";
import type { Thread } from "./threads";

/** An answer in progress. It is owned by the server, so it continues when clients disconnect. */
export class AgentRun {
  private readonly chunks: ChatChunk[] = [];
  private readonly readers = new Set<ReadableStreamDefaultController<ChatChunk>>();
  private readonly controller = new AbortController();
  private isFinished = false;

  /** The finished answer, once it is stored. */
  readonly answer: Promise<ChatMessage>;

  constructor(
    readonly thread: Thread,
    /** The message displayed until the client subscribes to the stream. */
    readonly placeholder: ChatMessage,
    execute: (run: AgentRun) => Promise<ChatMessage>,
  ) {
    state.runs.set(thread.key, this);
    this.answer = execute(this).finally(() => this.end());
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  publish(chunk: ChatChunk): void {
    this.chunks.push(chunk);
    for (const reader of this.readers) reader.enqueue(chunk);
  }

  /** Returns a stream that replays all published chunks, then follows new ones. */
  createStream(): ReadableStream<ChatChunk> {
    let streamController: ReadableStreamDefaultController<ChatChunk>;
    return new ReadableStream({
      start: (reader) => {
        streamController = reader;
        for (const chunk of this.chunks) reader.enqueue(chunk);
        if (this.isFinished) reader.close();
        else this.readers.add(reader);
      },
      cancel: () => {
        this.readers.delete(streamController);
      },
    });
  }

  async stop(): Promise<void> {
    this.controller.abort();
    await this.answer;
  }

  private end(): void {
    this.isFinished = true;
    state.runs.delete(this.thread.key);
    for (const reader of this.readers) reader.close();
  }
}

const state = getProcessSingleton("runs", () => ({ runs: new Map<Thread["key"], AgentRun>(), isClosing: false }));

export function findRun(thread: Thread): AgentRun | undefined {
  return state.runs.get(thread.key);
}

/** Call it in the same tick as the change that it guards. */
export function requireIdle(thread: Thread): void {
  if (state.isClosing) throw new AskliteError("unavailable", "Asklite is shutting down.", "Ask again in a moment.");
  if (!state.runs.has(thread.key)) return;
  throw new AskliteError("conflict", "This thread is still answering a question.", "Wait for it, or stop it first.");
}

/** For shutdown: refuses new questions, gives running ones time to finish, and stores the rest as stopped. */
export async function finishRuns(graceMs: number): Promise<void> {
  state.isClosing = true;
  const answers = state.runs.values().map((run) => run.answer);
  await Promise.race([Promise.all(answers), sleep(graceMs, undefined, { ref: false })]);
  await Promise.all(state.runs.values().map((run) => run.stop()));
}
