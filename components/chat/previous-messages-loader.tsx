import { type ReactNode, useEffect, useEffectEvent, useRef, useTransition } from "react";
import { Button } from "@/components/ui/button";
import { showErrorToast } from "@/components/ui/toast";
import type { Conversation } from "./conversation";

/** Loads the previous page of messages on click or when scrolled into view. */
export function PreviousMessagesLoader({ conversation }: { conversation: Conversation }): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const [isLoading, startLoading] = useTransition();

  function loadPreviousPage(): void {
    startLoading(async () => {
      const error = await conversation.loadPreviousMessages();
      if (error) showErrorToast(error);
    });
  }

  const onVisible = useEffectEvent(loadPreviousPage);
  useEffect(() => {
    const observer = new IntersectionObserver(([entry]) => entry?.isIntersecting && onVisible());
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, []);

  return (
    <div className="mb-3 flex justify-center [overflow-anchor:none]">
      <Button ref={button} size="sm" busy={isLoading} onClick={loadPreviousPage}>
        Show earlier questions
      </Button>
    </div>
  );
}
