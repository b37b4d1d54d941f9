import { generateId, type ProviderMetadata } from "ai";
import { applyChunk, createEmptyAnswer } from "@/lib/threads/apply-chunk";
import type { ChatChunk, ChatMessage, ChatTools, TextPart, ToolPart } from "@/lib/threads/chat-message";
import { renderMarkdown } from "@/lib/threads/markdown";
import { getMessageText, isToolPart, listLastStepParts } from "@/lib/threads/message-parts";

interface ToolCall {
  toolCallId: string;
  toolName: string;
  input: unknown;
  providerMetadata?: ProviderMetadata;
}

/** Rendering parses the whole text, so rendering on every delta of a long answer would block the event loop. */
const renderIntervalMs = 50;

/** Publishes an answer as stream chunks and accumulates them into message parts. */
export class MessageBuilder {
  private answer = createEmptyAnswer();
  private readonly ids = new Map<string, string>();
  private textId?: string;
  private renderTimer?: NodeJS.Timeout;

  constructor(
    private readonly publish: (chunk: ChatChunk) => void = () => {},
    private readonly isMarkdown = false,
  ) {}

  get parts(): ChatMessage["parts"] {
    return this.answer.parts;
  }

  get stepText(): string {
    return getMessageText({ parts: listLastStepParts(this.parts) });
  }

  get calls(): ToolPart[] {
    return this.parts.filter(isToolPart);
  }

  startStep(): void {
    this.endText();
    this.emitChunk({ type: "start-step" });
  }

  /** Removes the parts of the current step. */
  resetStep(): void {
    this.endText();
    this.emitChunk({ type: "reset-step" });
  }

  appendText(delta: string, providerMetadata?: ProviderMetadata): void {
    if (!this.textId) {
      this.textId = generateId();
      this.emitChunk({ type: "text-start", id: this.textId });
      if (this.isMarkdown) this.renderHtml(delta);
    } else if (this.isMarkdown) {
      this.renderTimer ??= setTimeout(() => this.renderHtml(), renderIntervalMs);
    }
    this.emitChunk({ type: "text-delta", id: this.textId, delta, providerMetadata });
  }

  startCall({ toolCallId: providerCallId, toolName, input, providerMetadata }: ToolCall): void {
    this.endText();
    // Some local servers number their calls from 0 in every step.
    const toolCallId = this.ids.has(providerCallId) ? generateId() : providerCallId;
    this.ids.set(providerCallId, toolCallId);
    this.emitChunk({ type: "tool-input-available", toolCallId, toolName, input, providerMetadata });
  }

  /** May be called twice for one tool call: first with the rows, then with the rows and the check findings. */
  setOutput(providerCallId: string, output: unknown): void {
    const toolCallId = this.ids.get(providerCallId) ?? providerCallId;
    const call = this.calls.find((part) => part.toolCallId === toolCallId);
    if (call && call.output !== output) this.emitChunk({ type: "tool-output-available", toolCallId, output });
  }

  /** Adds a completed tool call that no model requested. */
  addCall(toolName: keyof ChatTools, input: object, output: unknown): void {
    this.addCalls(toolName, [{ input, output }]);
  }

  /** Adds such calls as one step. */
  addCalls(toolName: keyof ChatTools, calls: { input: object; output: unknown }[]): void {
    this.startStep();
    this.appendCalls(toolName, calls);
  }

  /** Adds such calls to the current step. */
  appendCalls(toolName: keyof ChatTools, calls: { input: object; output: unknown }[]): void {
    for (const { input, output } of calls) {
      const toolCallId = generateId();
      this.startCall({ toolCallId, toolName, input });
      this.setOutput(toolCallId, output);
    }
  }

  /** Ends the current text, and replaces the HTML of every text. */
  transformHtml(transform: (html: string) => string): void {
    this.endText();
    for (const [index, part] of this.parts.entries()) {
      if (part.type !== "text" || part.html === undefined) continue;
      const html = transform(part.html);
      if (html !== part.html)
        this.emitChunk({ type: "data-html", data: { keep: 0, add: html, index }, transient: true });
    }
  }

  /** Ends the text and cancels pending tool calls. */
  close(): void {
    this.endText();
    for (const chunk of this.listCancellations()) this.emitChunk(chunk);
  }

  /** The parts that `close` would leave if it were called now. */
  getClosedParts(): ChatMessage["parts"] {
    if (this.renderTimer) this.renderHtml();
    return this.listCancellations().reduce(applyChunk, this.answer).parts;
  }

  /** Providers reject a history that has a call with no result. */
  private listCancellations(): ChatChunk[] {
    const output = { error: { code: "cancelled", message: "Stopped." } };
    return this.calls
      .filter(({ state }) => state === "input-available")
      .map(({ toolCallId }) => ({ type: "tool-output-available", toolCallId, output }));
  }

  private emitChunk(chunk: ChatChunk): void {
    this.answer = applyChunk(this.answer, chunk);
    this.publish(chunk);
  }

  /** Publishes only the HTML after the prefix shared with the previous rendering. */
  private renderHtml(pendingText = ""): void {
    clearTimeout(this.renderTimer);
    this.renderTimer = undefined;
    const { text, html: previousHtml = "" } = this.parts.at(-1) as TextPart;
    const html = renderMarkdown(text + pendingText);
    let keep = 0;
    while (keep < previousHtml.length && previousHtml[keep] === html[keep]) keep += 1;
    this.emitChunk({ type: "data-html", data: { keep, add: html.slice(keep) }, transient: true });
  }

  private endText(): void {
    if (this.renderTimer) this.renderHtml();
    if (this.textId) this.emitChunk({ type: "text-end", id: this.textId });
    this.textId = undefined;
  }
}
