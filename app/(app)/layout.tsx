import type { ReactNode } from "react";
import { DropZone } from "@/components/files/drop-zone";
import { AppShell } from "@/components/shell/app-shell";
import { Sidebar } from "@/components/shell/sidebar";
import { authorizePage } from "@/lib/auth/page";
import { threadsPerPage } from "@/lib/threads/page-sizes";
import { listThreads } from "@/lib/threads/threads";

export default async function AppLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const threads = listThreads(actor, { limit: threadsPerPage });
  return (
    <DropZone>
      <AppShell sidebar={<Sidebar threads={threads} />}>{children}</AppShell>
    </DropZone>
  );
}
