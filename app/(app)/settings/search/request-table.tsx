"use client";

import { type ReactNode, useState, useSyncExternalStore } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/page";
import type { LoggedRequest } from "@/core/contract/tools/search-admin";
import { formatCount, formatNumber } from "@/core/text/format-text";

const pageRows = 50;
const subscribeNoop = (): (() => void) => () => {};

/** The server does not know the browser's time zone, so times are in UTC until hydration. */
function useTimeFormat(): Intl.DateTimeFormat {
  const timeZone = useSyncExternalStore(
    subscribeNoop,
    () => undefined,
    () => "UTC",
  );
  return new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium", timeZone });
}

function Outcome({ code, reason, results }: LoggedRequest): ReactNode {
  if (!code) return results === undefined ? "Answered" : formatCount(results, "result");
  return <span className="text-danger">{reason ?? code}</span>;
}

export function RequestTable({ requests }: { requests: LoggedRequest[] }): ReactNode {
  const [visibleCount, setVisibleCount] = useState(pageRows);
  const timeFormat = useTimeFormat();
  if (requests.length === 0) return <EmptyState title="No requests yet" />;
  return (
    <>
      <table className="card block w-full text-left text-xs sm:table sm:border-separate sm:border-spacing-0 [&_:is(th,td)]:px-3 sm:[&_:is(th,td)]:py-2">
        <thead className="text-muted max-sm:sr-only [&_th]:font-medium">
          <tr>
            <th>When</th>
            <th>Who</th>
            <th>Intent</th>
            <th>About</th>
            <th className="text-right">Time</th>
            <th>Outcome</th>
          </tr>
        </thead>
        <tbody className="align-top max-sm:block max-sm:divide-y sm:[&_td]:border-t">
          {requests.slice(0, visibleCount).map((request) => (
            <tr key={request.id} className="flex-wrap gap-y-1 py-2 max-sm:flex">
              <td className="whitespace-nowrap tabular-nums">{timeFormat.format(request.at)}</td>
              <td>{request.actor}</td>
              <td>{request.intent}</td>
              <td className="wrap-anywhere min-w-32">{request.subject}</td>
              <td className="whitespace-nowrap text-right tabular-nums">
                {formatNumber(Math.ceil(request.elapsedMs))} ms
              </td>
              <td className="wrap-anywhere">
                <Outcome {...request} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {visibleCount < requests.length && (
        <Button size="sm" className="self-start" onClick={() => setVisibleCount(visibleCount + 4 * pageRows)}>
          Show older requests
        </Button>
      )}
    </>
  );
}
