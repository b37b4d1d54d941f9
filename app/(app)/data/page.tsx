import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AddConnectionDialog } from "@/components/files/add-connection-dialog";
import { SourceList } from "@/components/files/source-list";
import { Page } from "@/components/ui/page";
import { authorizePage } from "@/lib/auth/page";
import { summarizeSources } from "@/lib/sources/files/sources";

export const metadata: Metadata = { title: "Data" };

export default async function DataPage(): Promise<ReactNode> {
  const actor = await authorizePage("user");
  return (
    <Page
      title="Data"
      description="The databases and documents that you can ask about."
      actions={actor.role === "admin" && <AddConnectionDialog />}
    >
      <SourceList sources={await summarizeSources(actor)} />
    </Page>
  );
}
