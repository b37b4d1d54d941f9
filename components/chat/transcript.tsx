"use client";

import type { ReactNode } from "react";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { Answer } from "./answer";
import { Question } from "./question";

/** A thread's messages. Outside a ThreadContext they are read-only and run nothing. */
export function Transcript({ messages }: { messages: ChatMessage[] }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      {messages.map((message, index) => {
        const isLast = index === messages.length - 1;
        if (message.role === "user") {
          const isSql = messages[index + 1]?.metadata?.model === "editor";
          return <Question key={message.id} message={message} isSql={isSql} isLast={index >= messages.length - 2} />;
        }
        return <Answer key={message.id} message={message} question={messages[index - 1]} isLast={isLast} />;
      })}
    </div>
  );
}
