import type { ReactNode } from "react";
import { Transcript } from "@/components/chat/transcript";
import { getButtonClassName } from "@/components/ui/button";
import { toDisplayedMessage } from "@/lib/shares/projection";
import type { ChatMessage } from "@/lib/threads/chat-message";
import { messagesPerSharedPage } from "@/lib/threads/page-sizes";

interface SharedThreadProps {
  messages: ChatMessage[];
  /** The raw `page` query parameter. An out-of-range value is clamped. */
  page?: string;
}

/** One page of a shared thread, with links to the others. */
export function SharedThread({ messages, page: requestedPage }: SharedThreadProps): ReactNode {
  const pageCount = Math.ceil(messages.length / messagesPerSharedPage);
  const page = Math.max(1, Math.min(pageCount, Math.trunc(Number(requestedPage)) || 1));
  const start = (page - 1) * messagesPerSharedPage;
  const pageLinks = Object.entries({ First: 1, Earlier: page - 1, Later: page + 1, Last: pageCount });
  return (
    <>
      <Transcript messages={messages.slice(start, start + messagesPerSharedPage).map(toDisplayedMessage)} />
      {pageCount > 1 && (
        <nav aria-label="Pages" className="flex flex-wrap items-center gap-2 border-t pt-5">
          <p className="mr-auto text-muted">
            Page {page} of {pageCount}
          </p>
          {pageLinks
            .filter(([, to]) => to !== page && to >= 1 && to <= pageCount)
            .map(([label, to]) => (
              <a key={label} href={`?page=${to}`} className={getButtonClassName()}>
                {label}
              </a>
            ))}
        </nav>
      )}
    </>
  );
}
