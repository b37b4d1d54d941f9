import type { Metadata } from "next";
import Link from "next/link";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { DefinitionSections } from "@/components/knowledge/definition-sections";
import { DefinitionsFileButtons } from "@/components/knowledge/definitions-file-buttons";
import { ExampleList } from "@/components/knowledge/example-list";
import { NoteList } from "@/components/knowledge/note-list";
import { getButtonClassName } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { toErrorBody } from "@/core/contract/errors";
import { authorizePage } from "@/lib/auth/page";
import { loadDefinitionsView, viewRequestSchema } from "@/lib/knowledge/definitions-view";
import { checkExample, listExamples } from "@/lib/knowledge/examples";
import { listNotes } from "@/lib/knowledge/notes";
import type { CheckedExample } from "@/lib/knowledge/records";
import { findDatabaseInPath, readTables } from "@/lib/sources/explorer/databases";
import { buildBrowseUrl } from "@/lib/sources/explorer/urls";
import { buildNewChatUrl } from "@/lib/threads/source-option";

export const metadata: Metadata = { title: "Definitions" };

interface DefinitionsPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<unknown>;
}

export default async function DefinitionsPage({ params, searchParams }: DefinitionsPageProps): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const source = (await findDatabaseInPath(actor, (await params).id)) ?? notFound();
  const { data: profiles, error } = await readTables(actor, source);
  const request = viewRequestSchema.parse(await searchParams);
  const view = error ?? (await loadDefinitionsView(actor, source, request).catch(toErrorBody));
  if ("code" in view) {
    return (
      <Page title={source.name}>
        <ErrorNotice error={view} />
      </Page>
    );
  }

  const tables = (profiles ?? []).map(({ name, columns }) => ({ name, columns: columns.map((column) => column.name) }));
  const examples: CheckedExample[] = [];
  // One at a time, so that a long list never fills the server's queue.
  for (const example of listExamples(actor, source)) examples.push(await checkExample(actor, source, example));

  const links = (
    <>
      <Link href={buildBrowseUrl(source.id)} prefetch={false} className={getButtonClassName({ variant: "ghost" })}>
        Browse tables
      </Link>
      <Link href={buildNewChatUrl(source.id)} prefetch={false} className={getButtonClassName()}>
        Ask a question
      </Link>
    </>
  );
  return (
    <Page title={source.name} description="Definitions, shared by all who use this database." actions={links}>
      <DefinitionSections database={source.id} view={view} search={request.search}>
        <DefinitionsFileButtons database={source.id} />
      </DefinitionSections>
      <div id="notes">
        <NoteList database={source.id} tables={tables} notes={listNotes(actor, source)} />
      </div>
      <ExampleList database={source.id} examples={examples} />
    </Page>
  );
}
