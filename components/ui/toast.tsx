"use client";

import { CircleAlert } from "lucide-react";
import { Toast as Primitive } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import type { ErrorBody } from "@/core/contract/errors";
import { Button } from "./button";

interface ToastOptions {
  tone?: "danger";
  action?: { label: string; onClick: () => void };
}

interface Notice extends ToastOptions {
  id: number;
  message: string;
}

let lastId = 0;
let enqueueToast: ((notice: Notice) => void) | undefined;

/** Shows a transient notification. Callable from any client code. */
export function showToast(message: string, options: ToastOptions = {}): void {
  lastId += 1;
  enqueueToast?.({ id: lastId, message, ...options });
}

/** For an error that has no inline location on the page. */
export function showErrorToast({ message, hint }: ErrorBody): void {
  showToast(hint ? `${message} ${hint}` : message, { tone: "danger" });
}

export function Toaster(): ReactNode {
  const [notices, setNotices] = useState<Notice[]>([]);

  useEffect(() => {
    enqueueToast = (notice) =>
      setNotices((visibleNotices) => {
        // A toast with an action is never displaced, since its Undo would be lost.
        const retained = visibleNotices
          .filter(({ action, message }) => !action && message !== notice.message)
          .slice(-2);
        return [...visibleNotices.filter((visible) => visible.action || retained.includes(visible)), notice];
      });
  }, []);

  return (
    <Primitive.Provider>
      {notices.map(({ id, message, tone, action }) => (
        <Primitive.Root
          key={id}
          duration={action || tone ? 10_000 : 2_500}
          onOpenChange={() => setNotices((visibleNotices) => visibleNotices.filter((notice) => notice.id !== id))}
          className="flex min-h-11 animate-appear items-center gap-3 rounded-xl border bg-surface px-4 py-2 shadow-float"
        >
          {tone && <CircleAlert className="text-danger" />}
          <Primitive.Description className="wrap-anywhere">{message}</Primitive.Description>
          {action && (
            <Primitive.Action asChild altText={action.label} onClick={action.onClick}>
              <Button size="sm">{action.label}</Button>
            </Primitive.Action>
          )}
        </Primitive.Root>
      ))}
      <Primitive.Viewport className="fixed inset-x-3 z-50 flex w-fit max-w-sm flex-col items-start gap-2 max-md:top-0.5 max-md:mx-auto md:bottom-3" />
    </Primitive.Provider>
  );
}
