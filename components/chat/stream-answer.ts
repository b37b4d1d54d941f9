import { sendRequest } from "@/lib/platform/http/browser";
import { readEvents } from "@/lib/platform/http/read-events";
import { applyChunk, createEmptyAnswer } from "@/lib/threads/apply-chunk";
import type { ChatChunk, ChatMessage } from "@/lib/threads/chat-message";

const reconnectDelayMs = 1_000;

/** Returns true if the stream reached the end of the answer. */
async function readAnswer(response: Response, onChange: (answer: ChatMessage) => void): Promise<boolean> {
  if (!response.body) return false;
  let answer = createEmptyAnswer();
  let flushTimer: number | undefined;
  const flushChange = (): void => {
    clearTimeout(flushTimer);
    flushTimer = undefined;
    onChange(answer);
  };
  try {
    // An answer that finished before the subscription is returned as one JSON body.
    if (response.headers.get("content-type") === "application/json") {
      onChange(await response.json());
      return true;
    }
    for await (const chunk of readEvents<ChatChunk>(response)) {
      answer = applyChunk(answer, chunk);
      // Batch chunks that arrive together (thousands after a reload) into one render.
      flushTimer ??= window.setTimeout(flushChange);
    }
  } catch {
    // The connection was lost; the status stays "running", so the caller reconnects.
  }
  if (flushTimer) flushChange();
  return answer.metadata?.status !== "running";
}

interface StreamAnswerOptions {
  threadId: string;
  /** The response to the chat request. If absent, subscribes to the thread's last answer. */
  response?: Response;
  signal: AbortSignal;
  onChange: (answer: ChatMessage) => void;
}

/** Calls `onChange` as the answer streams. The run continues on the server, so a lost connection is retried. */
export async function streamAnswer({ threadId, response, signal, onChange }: StreamAnswerOptions): Promise<void> {
  if (response && (await readAnswer(response, onChange))) return;
  while (!signal.aborted) {
    const { data: replay, error } = await sendRequest(`/api/chat/${threadId}/stream`, undefined, signal);
    if (replay && (await readAnswer(replay, onChange))) return;
    if (error && error.code !== "unavailable") {
      return onChange({ ...createEmptyAnswer(), metadata: { status: "failed", error } });
    }
    await new Promise((resolve) => setTimeout(resolve, reconnectDelayMs));
  }
}
