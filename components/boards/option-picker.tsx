import { Popover } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";
import { Input } from "@/components/ui/input";

interface OptionPickerProps {
  label: string;
  trigger: ReactElement;
  isOpen: boolean;
  onOpenChange: (isOpen: boolean) => void;
  /** Receives the text of the search box. */
  renderOptions: (text: string) => ReactNode;
}

function PickerContent({ label, renderOptions }: OptionPickerProps): ReactNode {
  const [text, setText] = useState("");
  return (
    <>
      <Input
        type="search"
        aria-label={`Search ${label}`}
        placeholder="Search"
        maxLength={200}
        className="shrink-0"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <div className="wrap-anywhere flex flex-col gap-1 overflow-y-auto p-1">{renderOptions(text.trim())}</div>
    </>
  );
}

/** A popover with a search box above a list. */
export function OptionPicker(props: OptionPickerProps): ReactNode {
  return (
    <Popover.Root open={props.isOpen} onOpenChange={props.onOpenChange}>
      <Popover.Trigger asChild>{props.trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={props.label}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="z-50 flex max-h-[min(24rem,var(--radix-popover-content-available-height))] w-64 flex-col gap-1.5 rounded-xl border bg-surface p-2 shadow-float outline-none"
        >
          <PickerContent {...props} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
