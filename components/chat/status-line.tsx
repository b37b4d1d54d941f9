import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import type { ModelDescription } from "@/lib/models/current";
import { type ServerState, useServerState } from "./use-server-state";

const states: Record<ServerState, { label: string; dot: string }> = {
  connecting: { label: "Connecting", dot: "bg-line-strong" },
  ready: { label: "Ready", dot: "bg-success" },
  restarted: { label: "Restarted", dot: "bg-warning" },
  down: { label: "Not reachable, trying again", dot: "bg-danger" },
};

/** Shows the server state, the active model and the destination that receives the question. */
export function StatusLine({ model, isAdmin }: { model: ModelDescription; isAdmin: boolean }): ReactNode {
  const { state, model: current = model } = useServerState();
  const { label, dot } = states[state];
  const isPlanner = current.id === "builtin";

  return (
    <div className="flex items-start justify-between gap-4 px-2 py-2 text-muted text-xs">
      <p>
        {current.destination
          ? `${current.label} answers. Your question, the schema and some rows go to ${current.destination}.`
          : "The built-in planner answers, and sends nothing elsewhere."}{" "}
        {isPlanner && !isAdmin && "An administrator can connect a model."}
        {isPlanner && isAdmin && (
          <Link href="/settings/model" prefetch={false} className="link whitespace-nowrap">
            Connect a model
          </Link>
        )}
      </p>
      <p role="status" data-testid="server-state" className="flex shrink-0 items-center gap-1.5">
        <span className={clsx("size-1.5 rounded-full", dot)} />
        {label}
      </p>
    </div>
  );
}
