import { type ReactNode, useEffect, useState } from "react";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { getMessageText } from "@/lib/threads/message-parts";
import { formatTitle } from "@/lib/threads/title";

interface ChatHeaderProps {
  /** Absent for a thread that began on this page. */
  title?: string;
  /** Absent until the thread's start is loaded. */
  firstMessage?: ChatMessage;
  /** Buttons at the end. */
  children?: ReactNode;
}

export function ChatHeader({ title, firstMessage, children }: ChatHeaderProps): ReactNode {
  // As on the server, a title derived from the first question follows edits to it; a user-defined title does not.
  const derivedTitle = firstMessage && formatTitle(getMessageText(firstMessage));
  const [original] = useState(derivedTitle);
  const displayedTitle = title === undefined || title === original ? derivedTitle : title;

  useEffect(() => {
    if (displayedTitle) document.title = `${displayedTitle} · Asklite`;
  }, [displayedTitle]);

  return (
    <header className="flex h-12 shrink-0 items-center justify-end gap-1 border-transparent border-b px-3 has-[h1]:border-line md:h-14 md:pl-5">
      {displayedTitle && <h1 className="mr-auto truncate pl-1 font-medium">{displayedTitle}</h1>}
      {children}
    </header>
  );
}
