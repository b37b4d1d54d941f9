"use client";

import clsx from "clsx";
import { type ReactNode, useCallback, useRef } from "react";
import { useCurrentSource } from "@/components/files/drop-zone";
import { SqlDraftContext } from "@/components/result/use-sql-draft";
import { ShareButton } from "@/components/share/share-button";
import type { ModelDescription } from "@/lib/models/current";
import { isRunning } from "@/lib/threads/message-parts";
import type { SourceOption } from "@/lib/threads/source-option";
import { Announcer } from "./announcer";
import { ChatHeader } from "./chat-header";
import type { ThreadPage } from "./conversation";
import { InputArea, type InputHandle } from "./input-area";
import { MessageScroller } from "./message-scroller";
import { PreviousMessagesLoader } from "./previous-messages-loader";
import { StatusLine } from "./status-line";
import { Suggestions } from "./suggestions";
import { ThreadContext } from "./thread-context";
import { Transcript } from "./transcript";
import { useConversation } from "./use-conversation";
import { useDraft } from "./use-draft";
import { useLiveThread } from "./use-live-thread";
import { useSchemaPanel } from "./use-schema-panel";
import { useThreadUrl } from "./use-thread-url";
import { Greeting, QuickStart } from "./welcome";

interface ChatProps {
  threadId: string;
  title?: string;
  page: ThreadPage;
  source: SourceOption;
  sourceOptions: SourceOption[];
  model: ModelDescription;
  userId: string;
  isAdmin: boolean;
  /** Streamed after the page, because suggestions require the schema. */
  suggestions?: Promise<string[]>;
  initialDraft?: string;
}

export function Chat(props: ChatProps): ReactNode {
  const { threadId, source, sourceOptions } = props;
  const [conversation, { messages, hasOlderMessages, isStored }] = useConversation(threadId, props.page);
  const draft = useDraft(props.userId, isStored ? threadId : "new", isStored ? undefined : props.initialDraft);
  const scroller = useRef<HTMLDivElement>(null);
  const scrollToEnd = useCallback(() => scroller.current?.scrollTo({ top: 0 }), []);
  const isAnswering = isRunning(messages.at(-1));
  const isEmpty = messages.length === 0;
  const otherSamples = sourceOptions.filter(({ id, isSample }) => isSample && id !== source.id);
  const [thread, submitFailure] = useLiveThread({ conversation, source, draft, isAnswering, onAdd: scrollToEnd });
  const input = useRef<InputHandle>(null);
  const schema = useSchemaPanel(thread, input, messages.at(-1));
  const suggestions = props.suggestions && <Suggestions questions={props.suggestions} messages={messages} />;
  useThreadUrl(threadId, isStored);
  useCurrentSource(source.id);

  return (
    <ThreadContext value={thread}>
      <SqlDraftContext value={`sql:${props.userId}:${isStored ? threadId : `new:${source.id}`}`}>
        <div className="relative flex min-h-0 flex-1">
          <div className={clsx("flex min-w-0 flex-1 flex-col", schema.panel && "max-lg:invisible")}>
            <ChatHeader title={props.title} firstMessage={hasOlderMessages ? undefined : messages[0]}>
              {schema.button}
              {isStored && <ShareButton kind="thread" id={threadId} />}
            </ChatHeader>
            <div className={clsx("flex min-h-0 flex-1 flex-col", isEmpty && "overflow-y-auto")}>
              {isEmpty ? (
                <Greeting source={source} sourceOptions={sourceOptions} />
              ) : (
                <MessageScroller ref={scroller}>
                  {hasOlderMessages && <PreviousMessagesLoader conversation={conversation} />}
                  <Transcript messages={messages} />
                  {suggestions}
                </MessageScroller>
              )}
              <div className={clsx("mx-auto w-full px-3 sm:px-4", isEmpty ? "max-w-3xl" : "max-w-4xl")}>
                <InputArea
                  ref={input}
                  thread={thread}
                  source={source}
                  sourceOptions={sourceOptions}
                  draft={draft}
                  submitFailure={submitFailure}
                />
                <StatusLine model={props.model} isAdmin={props.isAdmin} />
              </div>
              {isEmpty && <QuickStart suggestions={suggestions} otherSamples={otherSamples} />}
            </div>
          </div>
          {schema.panel}
        </div>
      </SqlDraftContext>
      <Announcer last={messages.at(-1)} />
    </ThreadContext>
  );
}
