import { LayoutDashboard } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { EmptyState, Page, Section } from "@/components/ui/page";
import { RefreshOnRestore } from "@/components/ui/refresh-on-restore";
import { formatCount } from "@/core/text/format-text";
import { authorizePage } from "@/lib/auth/page";
import { findUser } from "@/lib/auth/users";
import { type Board, listBoards, listSharedBoards } from "@/lib/boards/boards";

export const metadata: Metadata = { title: "Boards" };

function BoardList({ boards, showsOwner }: { boards: Board[]; showsOwner?: boolean }): ReactNode {
  return (
    <ul className="grid gap-3 sm:grid-cols-2">
      {boards.map(({ id, owner, title, tileCount }) => (
        <li key={id} className="min-w-0">
          <Link href={`/boards/${id}`} className="card flex items-center gap-3 p-4 hover:border-accent">
            <LayoutDashboard className="text-accent" />
            <span className="min-w-0 flex-1 truncate font-medium">{title}</span>
            <span className="max-w-1/2 truncate text-muted text-xs">
              {showsOwner ? findUser(owner)?.name : formatCount(tileCount, "tile")}
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

export default async function BoardsPage(): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const [boards, sharedBoards] = [listBoards(actor), listSharedBoards(actor)];
  return (
    <Page title="Boards" description="Pinned results that run again each time you open them, with no model call.">
      <RefreshOnRestore renderId={crypto.randomUUID()} />
      {boards.length + sharedBoards.length === 0 && (
        <EmptyState
          icon={<LayoutDashboard />}
          title="No boards yet"
          description="Ask a question, then choose Pin under its result."
        />
      )}
      {boards.length > 0 && <BoardList boards={boards} />}
      {sharedBoards.length > 0 && (
        <Section title="Shared with you">
          <BoardList boards={sharedBoards} showsOwner />
        </Section>
      )}
    </Page>
  );
}
