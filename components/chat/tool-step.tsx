import clsx from "clsx";
import { Check, ChevronRight, CircleSlash, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { HighlightContext } from "@/components/result/highlight-context";
import { SqlText } from "@/components/result/sql-text";
import { Spinner } from "@/components/ui/spinner";
import {
  getPersistentCaveats,
  getSql,
  getStepTitle,
  getToolError,
  getToolRows,
  hasResult,
  isDataCheck,
  isRunning,
} from "@/lib/threads/message-parts";
import { type StepProps, StepResult } from "./step-result";
import { type StepState, summarizeStep } from "./step-summary";
import type { FigureHighlight } from "./use-figure-highlight";

const icons: Record<StepState, ReactNode> = {
  running: <Spinner />,
  done: <Check className="text-accent" />,
  failed: <X className="text-danger" />,
  stopped: <CircleSlash />,
};

function StepDetails({ part }: Pick<StepProps, "part">): ReactNode {
  const failure = getToolError(part);
  const { input, output } = part;
  const tables = output && "tables" in output ? output.tables : undefined;
  const namedItems = tables ?? (output && "columns" in output ? output.columns : undefined);
  return (
    <div className="wrap-anywhere space-y-2 rounded-lg bg-sunken px-3 py-2.5 text-xs">
      {namedItems ? (
        namedItems.map(({ name }) => name).join(", ")
      ) : (
        <SqlText sql={getSql(part) ?? JSON.stringify(input ?? {})} />
      )}
      {failure && (
        <p>
          <span className="text-danger">{failure.message}</span> {failure.hint}
        </p>
      )}
    </div>
  );
}

interface ToolStepProps extends StepProps {
  isOpenByDefault: boolean;
  /** The cells of this step's result that the figure under the pointer or in focus comes from. */
  highlight?: FigureHighlight;
}

/** A collapsible one-line step summary. Expanded by default if its result answers the question. */
export function ToolStep({ isOpenByDefault, highlight, ...props }: ToolStepProps): ReactNode {
  const { part, answer } = props;
  const [openOverride, setOpenOverride] = useState<boolean>();
  const isOpen = openOverride ?? isOpenByDefault;
  const { state, label, detail } = summarizeStep(part, isRunning(answer));
  const rows = getToolRows(part);
  const caveats = rows && !isOpen ? getPersistentCaveats(rows).join(" ") : "";

  const title = props.isSqlFolded && state === "done" ? getStepTitle(part) : undefined;
  const isProblem = title !== undefined && isDataCheck(answer);
  const container = useRef<HTMLDivElement>(null);
  const isRevealed = highlight?.isRevealed === true;
  if (isRevealed && !isOpen) setOpenOverride(true);
  useEffect(() => {
    if (isRevealed) container.current?.scrollIntoView({ block: "nearest" });
  }, [isRevealed]);

  return (
    // Typing in the result keeps it open when a later one arrives.
    <div ref={container} onInput={() => setOpenOverride(true)} className="flex flex-col gap-2">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpenOverride(!isOpen)}
        data-highlighted={(highlight && !isOpen) || undefined}
        className="flex min-h-6 max-w-full items-center gap-1.5 self-start rounded-md text-left text-muted text-xs hover:text-ink [&>svg]:size-3.5"
      >
        {isProblem ? <TriangleAlert className="text-warning" /> : icons[state]}
        <span className={clsx("font-medium", title ? "wrap-anywhere text-ink text-sm" : "shrink-0")}>
          {title ?? label}
        </span>
        {!isOpen && !title && (
          <span className={clsx("max-w-md truncate", state !== "failed" && "font-mono")}>{detail}</span>
        )}
        <ChevronRight className={clsx("transition-transform", isOpen && "rotate-90")} />
      </button>
      {caveats && (
        <p className="wrap-anywhere -mt-1.5 flex gap-1.5 pl-5 text-muted text-xs">
          <TriangleAlert className="size-3.5 text-warning" />
          {caveats}
        </p>
      )}
      <HighlightContext value={highlight?.cells}>
        {isOpen && (hasResult(part) ? <StepResult {...props} /> : <StepDetails part={part} />)}
      </HighlightContext>
    </div>
  );
}
