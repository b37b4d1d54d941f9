import clsx from "clsx";
import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  type SyntheticEvent,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";
import type { Completion, CompletionRequest } from "@/core/semantic/definitions/complete-names";
import { formatCount } from "@/core/text/format-text";
import { requestJson } from "@/lib/platform/http/browser";
import { isComposing } from "./is-composing";

type TextControl = HTMLTextAreaElement | HTMLInputElement;

interface CompletionOptions extends Omit<CompletionRequest, "text"> {
  /** Without a database, nothing is completed. */
  database?: string;
  /** Where the list appears, relative to its nearest positioned ancestor. */
  placement: "above" | "below";
  /** Called after a completion changes the control's value. */
  onAccept: (value: string) => void;
}

interface CompletionControls {
  inputProps: Pick<ComponentProps<"input">, "aria-autocomplete" | "aria-controls" | "aria-activedescendant"> &
    Record<"onInput" | "onCompositionEnd" | "onBlur", (event: SyntheticEvent<TextControl>) => void>;
  /** Returns true if the key was used by the list. */
  handleKeyDown: (event: KeyboardEvent<TextControl>) => boolean;
  closeList: () => void;
  list: ReactNode;
}

interface OpenList {
  control: TextControl;
  /** The text before the caret that `completions` are for. */
  text: string;
  completions: Completion[];
  /** -1 until an arrow key is pressed, so that Enter and Tab keep their usual meaning. */
  activeIndex: number;
}

/** A name is completed from the end of the text, and the server refuses a very long one. */
const maxContextLength = 1_000;
const debounceMs = 120;

const getTextBeforeCaret = ({ value, selectionStart }: TextControl): string =>
  value.slice(0, selectionStart ?? undefined);

/** Completes column, metric and value names in a text control. */
export function useCompletion({ placement, onAccept, ...request }: CompletionOptions): CompletionControls {
  const listId = useId();
  const [state, setState] = useState<OpenList>();
  const pending = useRef<AbortController>(undefined);
  useEffect(() => () => pending.current?.abort(), []);

  function closeList(): void {
    pending.current?.abort();
    setState(undefined);
  }

  function requestCompletions({ currentTarget: control, nativeEvent }: SyntheticEvent<TextControl>): void {
    pending.current?.abort();
    const text = getTextBeforeCaret(control);
    if (!request.database || !text || (nativeEvent as InputEvent).isComposing) {
      closeList();
      return;
    }
    // The previous list stays visible until the response, but cannot be selected from.
    setState((previous) => previous && { ...previous, activeIndex: -1 });
    pending.current = new AbortController();
    const { signal } = pending.current;
    setTimeout(async () => {
      if (signal.aborted) return;
      const { data } = await requestJson<{ completions: Completion[] }>(
        "/api/completions",
        { ...request, text: text.slice(-maxContextLength) },
        signal,
      );
      if (signal.aborted) return;
      const isCurrent = data && data.completions.length > 0 && getTextBeforeCaret(control) === text;
      setState(isCurrent ? { control, text, completions: data.completions, activeIndex: -1 } : undefined);
    }, debounceMs);
  }

  function acceptCompletion({ control, text }: OpenList, completion: Completion): void {
    const start = text.length - completion.replacedLength;
    const current = getTextBeforeCaret(control);
    if (current.length >= start && current.startsWith(text.slice(0, start))) {
      control.setRangeText(completion.text, start, current.length, "end");
      onAccept(control.value);
    }
    closeList();
  }

  function handleKeyDown(event: KeyboardEvent<TextControl>): boolean {
    if (isComposing(event)) return false;
    const { key } = event;
    const active = state?.completions[state.activeIndex];
    if (state && (key === "ArrowDown" || key === "ArrowUp")) {
      const { length } = state.completions;
      const activeIndex =
        key === "ArrowDown" ? (state.activeIndex + 1) % length : (Math.max(0, state.activeIndex) + length - 1) % length;
      setState({ ...state, activeIndex });
    } else if (state && active && (key === "Enter" || key === "Tab") && !event.shiftKey) {
      acceptCompletion(state, active);
    } else {
      if (/^(?:Escape|Enter|ArrowLeft|ArrowRight|Home|End)$/.test(key)) closeList();
      if (!state || key !== "Escape") return false;
    }
    event.preventDefault();
    return true;
  }

  const list = (
    <>
      <span aria-live="polite" className="sr-only">
        {state && `${formatCount(state.completions.length, "completion")}. Use the arrow keys to select one.`}
      </span>
      {state && (
        <div
          id={listId}
          role="listbox"
          aria-label="Completions"
          className={clsx(
            "absolute left-0 z-20 w-full min-w-56 max-w-md rounded-xl border bg-surface p-1 font-normal text-sm shadow-float",
            placement === "above" ? "bottom-full mb-1.5" : "top-full mt-1",
          )}
        >
          {state.completions.map((completion, index) => (
            <div
              key={completion.text}
              id={`${listId}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === state.activeIndex}
              onMouseDown={(event) => {
                // Keeps the focus in the control.
                event.preventDefault();
                acceptCompletion(state, completion);
              }}
              className="flex cursor-pointer items-baseline justify-between gap-4 rounded-lg px-2.5 py-1.5 hover:bg-hover aria-selected:bg-accent-soft"
            >
              <span className="truncate">{completion.text}</span>
              <span className="max-w-1/2 shrink-0 truncate text-muted text-xs">{completion.detail}</span>
            </div>
          ))}
        </div>
      )}
    </>
  );

  return {
    inputProps: {
      "aria-autocomplete": request.database ? "list" : undefined,
      "aria-controls": state && listId,
      "aria-activedescendant": state && state.activeIndex >= 0 ? `${listId}-${state.activeIndex}` : undefined,
      onInput: requestCompletions,
      onCompositionEnd: requestCompletions,
      onBlur: closeList,
    },
    handleKeyDown,
    closeList,
    list,
  };
}
