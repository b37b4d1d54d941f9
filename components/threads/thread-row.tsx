import clsx from "clsx";
import { Pin } from "lucide-react";
import Link from "next/link";
import { memo, type ReactNode } from "react";
import type { Thread } from "@/lib/threads/threads";
import { ThreadMenu } from "./thread-menu";

export const ThreadRow = memo(function ThreadRow({ thread, isOpen }: { thread: Thread; isOpen: boolean }): ReactNode {
  return (
    <li className={clsx("group flex items-center rounded-lg pr-0.5 hover:bg-hover", isOpen && "bg-hover font-medium")}>
      <Link
        href={`/t/${thread.id}`}
        prefetch={false}
        title={thread.title}
        aria-current={isOpen ? "page" : undefined}
        className="flex h-8 min-w-0 flex-1 items-center gap-1.5 rounded-lg pl-2.5 -outline-offset-2"
      >
        {thread.pinned && <Pin role="img" aria-label="Pinned" className="size-3.5 text-accent" />}
        <span className="truncate">{thread.title}</span>
      </Link>
      <span className="on-hover flex">
        <ThreadMenu thread={thread} isOpen={isOpen} />
      </span>
    </li>
  );
});
