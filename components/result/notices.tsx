import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

/** Warnings from the result checks, such as a tie at the LIMIT boundary. */
export function Notices({ notices = [] }: { notices?: string[] }): ReactNode {
  return notices.map((notice) => (
    <p key={notice} className="wrap-anywhere flex gap-2 bg-warning-soft px-3 py-2 text-xs">
      <TriangleAlert className="text-warning" />
      {notice}
    </p>
  ));
}
