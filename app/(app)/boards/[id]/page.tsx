import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { BoardView } from "@/components/boards/board-view";
import { RefreshOnRestore } from "@/components/ui/refresh-on-restore";
import { authorizePage } from "@/lib/auth/page";
import { findUser } from "@/lib/auth/users";
import { findViewableBoard } from "@/lib/boards/boards";
import { loadBoard } from "@/lib/boards/load-board";
import { getSettings } from "@/lib/platform/settings";

export const metadata: Metadata = { title: "Board" };

export default async function BoardPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const { id } = findViewableBoard(actor, (await params).id) ?? notFound();
  const { board } = await loadBoard(actor, id);
  const ownerName = board.isOwner ? undefined : findUser(board.owner)?.name;
  return (
    <>
      <RefreshOnRestore renderId={crypto.randomUUID()} />
      <BoardView board={board} ownerName={ownerName} hasMembers={getSettings().deployed} />
    </>
  );
}
