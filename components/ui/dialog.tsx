"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactElement, type ReactNode, useRef } from "react";
import { Button } from "./button";

const centred = "inset-x-3 top-[10dvh] mx-auto max-h-[80dvh] rounded-2xl border";

const sizes = {
  md: `${centred} max-w-md`,
  lg: `${centred} max-w-3xl`,
  full: "inset-0 sm:inset-4 sm:rounded-2xl sm:border",
};

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** The button that opens it. Without one, pass `open` and `onOpenChange`. */
  trigger?: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  size?: keyof typeof sizes;
  /** Set when closing would discard work. */
  ignoreOutsideClick?: boolean;
  children: ReactNode;
}

export function Dialog({
  title,
  description,
  trigger,
  size = "md",
  ignoreOutsideClick,
  children,
  ...state
}: DialogProps): ReactNode {
  // Radix gives focus back to a trigger only, and a dialog may be opened without one.
  const opener = useRef<Element | null>(null);

  function rememberOpener(): void {
    opener.current = document.activeElement;
  }

  function focusOpener(event: Event): void {
    if (trigger || !(opener.current instanceof HTMLElement)) return;
    event.preventDefault();
    opener.current.focus();
  }

  return (
    <Primitive.Root {...state}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Primitive.Content
          {...(description ? {} : { "aria-describedby": undefined })}
          onOpenAutoFocus={rememberOpener}
          onInteractOutside={(event) => ignoreOutsideClick && event.preventDefault()}
          onCloseAutoFocus={focusOpener}
          className={clsx("fixed z-40 flex animate-appear flex-col bg-surface shadow-float outline-none", sizes[size])}
        >
          <div className="space-y-1 px-5 pt-4 pr-14 pb-2">
            <Primitive.Title className="wrap-anywhere font-semibold text-base leading-7">{title}</Primitive.Title>
            {description && <Primitive.Description className="text-muted">{description}</Primitive.Description>}
          </div>
          <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-auto px-5 pt-2 pb-5">{children}</div>
          <Primitive.Close asChild>
            <Button variant="ghost" size="sm" square aria-label="Close" className="absolute top-4 right-4">
              <X />
            </Button>
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** The row of buttons at a dialog's foot: Cancel, then the children. */
export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex justify-end gap-2 pt-1">
      <Primitive.Close asChild>
        <Button>Cancel</Button>
      </Primitive.Close>
      {children}
    </div>
  );
}
