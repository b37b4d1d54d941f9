import clsx from "clsx";
import { Download } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { z } from "zod";
import { MarkedText } from "@/components/search/marked-text";
import { getButtonClassName } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { toErrorBody } from "@/core/contract/errors";
import type { DocumentPassage } from "@/core/contract/tools/documents";
import { authorizePage } from "@/lib/auth/page";
import { callTool } from "@/lib/mcp";
import { buildCollectionUrl, buildDocumentDownloadUrl, buildDocumentUrl } from "@/lib/sources/search/document-urls";
import { findCollectionInPath } from "@/lib/sources/search/documents";

export const metadata: Metadata = { title: "Document" };

const passagesPerPage = 50;
const searchParamsSchema = z.object({
  file: z.string().catch(""),
  q: z.string().max(2_000).catch(""),
  passage: z.coerce.number().int().min(0).optional().catch(undefined),
});

interface DocumentPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<unknown>;
}

function getLocationLabel({ headingPath, page }: DocumentPassage): string {
  return page === null ? headingPath : `Page ${page}`;
}

export default async function DocumentPage({ params, searchParams }: DocumentPageProps): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const source = (await findCollectionInPath(actor, (await params).id)) ?? notFound();
  const { file, q: query, passage: selected } = searchParamsSchema.parse(await searchParams);
  const offset = Math.floor((selected ?? 0) / passagesPerPage) * passagesPerPage;
  const document = await callTool(actor, "read_document", {
    source: source.key,
    file,
    query,
    offset,
    limit: passagesPerPage,
  }).catch(toErrorBody);
  const collectionLink = (
    <Link href={buildCollectionUrl(source.id)} prefetch={false} className="underline">
      {source.name}
    </Link>
  );
  if (!("passages" in document)) {
    return (
      <Page title={file || source.name} description={collectionLink}>
        <ErrorNotice error={document} />
      </Page>
    );
  }

  const { passages, passageCount, problem } = document;
  const renderPageLink = (position: number, label: string): ReactNode =>
    position >= 0 &&
    position < passageCount && (
      <Link
        href={buildDocumentUrl(source.id, file, position, query)}
        prefetch={false}
        className={getButtonClassName({ variant: "ghost" })}
      >
        {label}
      </Link>
    );
  return (
    <div>
      {/* Sticky, because a hit opens the page scrolled to its passage. */}
      <header className="sticky top-0 border-b bg-canvas">
        <div className="mx-auto flex max-w-3xl items-center justify-between gap-3 px-4 py-2 sm:px-8">
          <div className="min-w-0">
            <h1 title={file} className="truncate font-semibold text-base">
              {file}
            </h1>
            <p className="truncate text-muted text-xs">In {collectionLink}</p>
          </div>
          <a href={buildDocumentDownloadUrl(source.key, file)} download className={getButtonClassName()}>
            <Download />
            <span className="max-sm:sr-only">Download the original</span>
          </a>
        </div>
      </header>
      <article className="mx-auto flex max-w-3xl flex-col px-1 py-4 sm:px-5">
        {problem && (
          <Notice tone="warning" className="mx-3">
            {problem}
          </Notice>
        )}
        {renderPageLink(offset - 1, "Previous passages")}
        {passages.map((passage, index) => {
          const { position, markedText } = passage;
          const [label, previous] = [getLocationLabel(passage), passages[index - 1]];
          const isSelected = position === selected;
          const showsLabel = label && (isSelected || !previous || getLocationLabel(previous) !== label);
          return (
            <section
              key={position}
              id={isSelected ? "passage" : undefined}
              className={clsx(
                "scroll-mt-24 space-y-1.5 rounded-lg border px-3 py-2.5",
                showsLabel && "not-first:mt-4",
                isSelected ? "border-accent bg-surface" : "border-transparent",
              )}
            >
              {showsLabel && <h2 className="wrap-anywhere font-semibold text-base">{label}</h2>}
              <p className="wrap-anywhere whitespace-pre-wrap leading-relaxed">
                <MarkedText snippet={markedText} />
              </p>
            </section>
          );
        })}
        {renderPageLink(offset + passagesPerPage, "Next passages")}
      </article>
    </div>
  );
}
