"use client";

import clsx from "clsx";
import { Check } from "lucide-react";
import { DropdownMenu as Primitive } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";

const item =
  "flex min-h-8 max-sm:min-h-11 cursor-pointer select-none items-center gap-2 rounded-md px-2 py-1 -outline-offset-2 data-disabled:opacity-50 data-highlighted:bg-hover";

interface MenuProps extends ComponentProps<typeof Primitive.Content> {
  trigger: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
}

/** The portal is outside the page's landmarks, so it is a landmark of its own. */
export function Menu({ trigger, open, onOpenChange, className, ...props }: MenuProps): ReactNode {
  return (
    <Primitive.Root modal={false} open={open} onOpenChange={onOpenChange}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <section aria-label="Actions">
          <Primitive.Content
            align="end"
            sideOffset={6}
            collisionPadding={8}
            {...props}
            className={clsx(
              "z-50 max-h-(--radix-dropdown-menu-content-available-height) min-w-44 max-w-[min(22rem,92vw)] overflow-auto",
              "animate-appear rounded-xl border bg-surface p-1 shadow-float outline-none",
              className,
            )}
          />
        </section>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** Takes `onSelect`, or `asChild` around a link. */
export function MenuItem({
  danger,
  ...props
}: ComponentProps<typeof Primitive.Item> & { danger?: boolean }): ReactNode {
  return <Primitive.Item {...props} className={clsx(item, danger ? "text-danger" : "[&>svg]:text-muted")} />;
}

export function MenuRadioGroup(props: ComponentProps<typeof Primitive.RadioGroup>): ReactNode {
  return <Primitive.RadioGroup {...props} />;
}

export function MenuRadioItem({ children, ...props }: ComponentProps<typeof Primitive.RadioItem>): ReactNode {
  return (
    <Primitive.RadioItem {...props} className={clsx(item, "[&>svg]:text-muted")}>
      {children}
      <Primitive.ItemIndicator className="ml-auto pl-3 text-accent">
        <Check />
      </Primitive.ItemIndicator>
    </Primitive.RadioItem>
  );
}

/** Selecting it leaves the menu open. */
export function MenuCheckboxItem({ children, ...props }: ComponentProps<typeof Primitive.CheckboxItem>): ReactNode {
  return (
    <Primitive.CheckboxItem {...props} onSelect={(event) => event.preventDefault()} className={item}>
      <span className="grid size-4 shrink-0 place-items-center rounded border border-current text-muted">
        <Primitive.ItemIndicator className="text-accent">
          <Check className="size-3.5" />
        </Primitive.ItemIndicator>
      </span>
      {children}
    </Primitive.CheckboxItem>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Primitive.Label className="px-2 pt-2 pb-1 font-medium text-muted text-xs">{children}</Primitive.Label>;
}

export function MenuSeparator(): ReactNode {
  return <Primitive.Separator className="-mx-1 my-1 border-t" />;
}
