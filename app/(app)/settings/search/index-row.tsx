import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ProgressBar } from "@/components/ui/progress-bar";
import { ListItem } from "@/components/ui/rows";
import type { IndexCommand, IndexStatus } from "@/core/contract/tools/search-admin";
import { formatCount, formatNumber, formatSize } from "@/core/text/format-text";

const states = {
  none: { label: "Not built", tone: "neutral", commands: { update: "Build" } },
  building: { label: "Building", tone: "accent", commands: { cancel: "Cancel" } },
  ready: { label: "Ready", tone: "success", commands: { optimise: "Optimise", rebuild: "Rebuild" } },
  stale: { label: "Data changed", tone: "warning", commands: { update: "Update", rebuild: "Rebuild" } },
  failed: { label: "Failed", tone: "danger", commands: { rebuild: "Rebuild" } },
} as const;

function describeIndexStatus({ state, table, rows, bytes = 0, progress, failure }: IndexStatus): string {
  if (state === "building") {
    const done = progress && formatNumber(progress.progress);
    const count = progress?.total ? `${done} of ${formatNumber(progress.total)}` : done;
    return progress ? `${progress.message}: ${count}` : "Working";
  }
  if (failure) return failure;
  if (rows === undefined) return "The first search will build it";
  return `${formatCount(rows, table === undefined ? "passage" : "row")} · ${formatSize(bytes)}`;
}

interface IndexRowProps {
  index: IndexStatus;
  /** Absent for a user who may search the source but does not manage it. */
  onCommand?: (command: IndexCommand) => void;
}

export function IndexRow({ index, onCommand }: IndexRowProps): ReactNode {
  const { database, table, state, progress, unreadable = [] } = index;
  const name = table === undefined ? database : `${database}.${table}`;
  const { label, tone, commands } = states[state];
  const fraction = progress?.total ? progress.progress / progress.total : undefined;
  const title = (
    <>
      {name}
      <Badge tone={tone}>{label}</Badge>
    </>
  );
  const detail = (
    <>
      {describeIndexStatus(index)}
      {state === "building" && (
        <span className="mt-1.5 block">
          <ProgressBar label={`Building ${name}`} share={fraction} />
        </span>
      )}
      {unreadable.map(({ source, reason }) => (
        <span key={source} className="mt-1 block">
          <span className="font-medium text-warning">{source} is not searched.</span> {reason}
        </span>
      ))}
    </>
  );
  const availableCommands = Object.entries(commands) as [IndexCommand["command"], string][];
  return (
    <ListItem title={title} detail={detail}>
      {onCommand &&
        availableCommands.map(([command, verb]) => (
          <Button
            key={command}
            size="sm"
            aria-label={`${verb} ${name}`}
            onClick={() => onCommand({ database, table, command })}
          >
            {verb}
          </Button>
        ))}
    </ListItem>
  );
}
