import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/page";
import { listManagedSources } from "@/lib/auth/grants";
import { authorizePage } from "@/lib/auth/page";
import { listIndexes } from "@/lib/sources/search/indexes";
import { listRequests } from "@/lib/sources/search/requests";
import { IndexList } from "./index-list";
import { RequestTable } from "./request-table";

export const metadata: Metadata = { title: "Search" };

export default async function SearchPage(): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const [indexes, requests, managed] = await Promise.all([
    listIndexes(actor),
    listRequests(actor),
    listManagedSources(actor),
  ]);
  return (
    <>
      <Section title="Indexes" description="Each is built when it is first searched, and follows changes by itself.">
        <IndexList initial={indexes} managed={managed.map(({ id }) => id)} />
      </Section>
      <Section
        title="Requests"
        description="The latest searches and structured queries, from the chat, the API and MCP."
      >
        <RequestTable requests={requests} />
      </Section>
    </>
  );
}
