"use client";

import { SquarePen } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { ThreadList } from "@/components/threads/thread-list";
import { useThreads } from "@/components/threads/use-threads";
import { getButtonClassName } from "@/components/ui/button";
import { allSourcesId } from "@/lib/threads/chat-message";
import { buildNewChatUrl } from "@/lib/threads/source-option";
import type { Thread } from "@/lib/threads/threads";
import { NavList } from "./nav-list";

export function Sidebar({ threads: initialThreads, footer }: { threads: Thread[]; footer?: ReactNode }): ReactNode {
  const threadSearch = useThreads(initialThreads);
  const pathname = usePathname();
  const activeThread = threadSearch.threads.find(({ id }) => pathname === `/t/${id}`);
  // A new chat uses the active thread's source.
  const newChat = activeThread ? buildNewChatUrl(activeThread.source?.id ?? allSourcesId) : "/";

  return (
    <>
      <Link href={newChat} prefetch={false} className={`${getButtonClassName()} mx-2 justify-start gap-2.5 px-2.25!`}>
        <SquarePen className="text-accent" />
        New chat
      </Link>
      <NavList />
      <ThreadList {...threadSearch} openId={activeThread?.id} />
      {footer}
    </>
  );
}
