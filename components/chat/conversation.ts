import { loadMessages, setChart } from "@/app/(app)/actions";
import { emitThreadChange } from "@/components/threads/thread-changes";
import type { ErrorBody } from "@/core/contract/errors";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { EditorTurn } from "@/lib/agent/editor";
import { catchNetworkError, requestJson, sendRequest } from "@/lib/platform/http/browser";
import type { ChartSpec } from "@/lib/results/chart/spec";
import { createEmptyAnswer } from "@/lib/threads/apply-chunk";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { generateMessageId } from "@/lib/threads/generate-message-id";
import { isRunning } from "@/lib/threads/message-parts";
import type { MessagePage } from "@/lib/threads/messages";
import { streamAnswer } from "./stream-answer";

export interface ThreadPage extends MessagePage {
  /** False until the server accepts the first question and creates the thread. */
  isStored: boolean;
}

/** Undefined if the thread is empty or its last answer never arrived. */
function getLastAnswerId(messages: ChatMessage[]): string | undefined {
  const id = messages.at(-1)?.id;
  return id === createEmptyAnswer().id ? undefined : id;
}

/** The browser's copy of a thread. The server owns the thread, so every change here is a request to it. */
export class Conversation {
  private readonly listeners = new Set<() => void>();
  private connection = new AbortController();
  private pendingRequest: Promise<unknown> = Promise.resolve();
  /** How many turns this page has started. A reload that overlaps one is out of date. */
  private changeCount = 0;

  constructor(
    readonly threadId: string,
    private page: ThreadPage,
  ) {}

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  getPage = (): ThreadPage => this.page;

  /** Subscribes to the last answer's stream if it is still running. */
  connect(): void {
    this.disconnect();
    this.connection = new AbortController();
    if (isRunning(this.page.messages.at(-1))) void this.subscribeToAnswer();
  }

  /** Unsubscribes from the stream. The run continues on the server. */
  disconnect(): void {
    this.connection.abort();
  }

  /**
   * Resolves to undefined once the server accepts the question, or to the error. An existing `id` replaces that
   * question.
   */
  async askQuestion(
    database: string,
    text: string,
    id = generateMessageId(),
    query?: SemanticQuery,
  ): Promise<ErrorBody | undefined> {
    this.changeCount += 1;
    const previousMessages = this.page.messages;
    const message: ChatMessage = { id, role: "user", parts: [{ type: "text", text }], metadata: query && { query } };
    const replacedIndex = previousMessages.findIndex((existing) => existing.id === id);
    this.setMessages([
      ...(replacedIndex === -1 ? previousMessages : previousMessages.slice(0, replacedIndex)),
      message,
      createEmptyAnswer(),
    ]);

    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const lastQuestionId = previousMessages.findLast(({ role }) => role === "user")?.id;
    const pendingRequest = sendRequest("/api/chat", {
      id: this.threadId,
      message,
      database,
      timeZone,
      lastQuestionId,
      lastAnswerId: getLastAnswerId(previousMessages),
      query,
    });
    this.pendingRequest = pendingRequest;
    const { data: response, error } = await pendingRequest;
    if (error) {
      this.setMessages(previousMessages);
      if (error.code === "conflict") await this.reload();
      return error;
    }
    this.onStored();
    void this.subscribeToAnswer(response);
  }

  async runSql(
    database: string,
    sql: string,
    signal?: AbortSignal,
    parameters?: Record<string, string>,
  ): Promise<ErrorBody | undefined> {
    const url = `/api/threads/${this.threadId}/sql`;
    this.changeCount += 1;
    const { data, error } = await requestJson<EditorTurn>(url, { database, sql, parameters }, signal);
    if (error) return error;
    const hasMissedTurns = data.previousAnswerId !== getLastAnswerId(this.page.messages);
    this.setMessages([...this.page.messages, ...data.messages]);
    this.onStored();
    if (hasMissedTurns) await this.reload();
  }

  /** Cancels the run. The server then ends the stream with the partial answer. */
  async stop(): Promise<ErrorBody | undefined> {
    await this.pendingRequest;
    return (await sendRequest(`/api/chat/${this.threadId}/stop`, {})).error;
  }

  async loadPreviousMessages(): Promise<ErrorBody | undefined> {
    const before = this.page.messages[0]?.id;
    const { data, error } = await catchNetworkError(loadMessages({ threadId: this.threadId, before }));
    const isStillFirst = this.page.messages[0]?.id === before;
    if (data && isStillFirst) this.setMessages([...data.messages, ...this.page.messages], data);
    return error;
  }

  async reload(): Promise<ErrorBody | undefined> {
    const { changeCount } = this;
    const { data, error } = await catchNetworkError(loadMessages({ threadId: this.threadId }));
    if (!data || changeCount !== this.changeCount) return error;
    this.setMessages(data.messages, data);
    this.connect();
  }

  async saveChart(messageId: string, toolCallId: string, chart: ChartSpec): Promise<ErrorBody | undefined> {
    const message = this.page.messages.find(({ id }) => id === messageId);
    const charts = { ...message?.metadata?.charts, [toolCallId]: chart };
    if (message) this.replaceMessage({ ...message, metadata: { ...message.metadata, charts } });
    return (await catchNetworkError(setChart({ threadId: this.threadId, messageId, toolCallId, chart }))).error;
  }

  replaceMessage(message: ChatMessage): void {
    this.setMessages(this.page.messages.map((existing) => (existing.id === message.id ? message : existing)));
  }

  private subscribeToAnswer(response?: Response): Promise<void> {
    const { signal } = this.connection;
    const onChange = (answer: ChatMessage): void => {
      if (!signal.aborted) this.setMessages(this.page.messages.with(-1, answer));
    };
    return streamAnswer({ threadId: this.threadId, response, signal, onChange });
  }

  private onStored(): void {
    this.setMessages(this.page.messages, { isStored: true });
    emitThreadChange();
  }

  private setMessages(messages: ChatMessage[], rest: Partial<ThreadPage> = {}): void {
    this.page = { ...this.page, ...rest, messages };
    for (const listener of this.listeners) listener();
  }
}
