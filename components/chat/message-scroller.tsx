import { ArrowDown } from "lucide-react";
import { type ReactNode, type RefObject, useState } from "react";
import { Button } from "@/components/ui/button";

const nearEndPx = 80;

interface MessageScrollerProps {
  ref: RefObject<HTMLDivElement | null>;
  children: ReactNode;
}

/**
 * `flex-col-reverse` anchors scrolling at the bottom: the page opens at the latest answer before hydration, follows a
 * stream only while scrolled to the end, and keeps its position when messages are prepended.
 */
export function MessageScroller({ ref, children }: MessageScrollerProps): ReactNode {
  const [isScrolledUp, setIsScrolledUp] = useState(false);
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={ref}
        data-testid="messages"
        data-message-scroller
        onScroll={(event) => setIsScrolledUp(event.currentTarget.scrollTop < -nearEndPx)}
        className="relative flex flex-1 flex-col-reverse overflow-y-auto lg:[scrollbar-gutter:stable_both-edges]"
      >
        <div className="mx-auto mb-auto flex w-full flex-col gap-3 max-w-4xl px-3 pt-6 pb-4 sm:px-4">{children}</div>
      </div>
      {isScrolledUp && (
        <Button
          size="sm"
          className="absolute bottom-3 z-20 self-center shadow-float"
          onClick={() => ref.current?.scrollTo({ top: 0 })}
        >
          <ArrowDown />
          Jump to latest
        </Button>
      )}
    </div>
  );
}
