import type { Metadata } from "next";
import Link from "next/link";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { RemoveDocumentButton } from "@/components/search/remove-document-button";
import { Badge } from "@/components/ui/badge";
import { getButtonClassName } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { EmptyState, Page } from "@/components/ui/page";
import { ItemList, ListItem } from "@/components/ui/rows";
import { formatCount } from "@/core/text/format-text";
import { canManageSource } from "@/lib/auth/grants";
import { authorizePage } from "@/lib/auth/page";
import { buildDocumentUrl } from "@/lib/sources/search/document-urls";
import { findCollectionInPath, listDocuments } from "@/lib/sources/search/documents";
import { buildNewChatUrl } from "@/lib/threads/source-option";

export const metadata: Metadata = { title: "Files" };

export default async function DocumentsPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const source = (await findCollectionInPath(actor, (await params).id)) ?? notFound();
  const { documents, error } = await listDocuments(actor, source.key);
  const canRemove = source.origin === "upload" && canManageSource(actor, source);
  const askLink = (
    <Link href={buildNewChatUrl(source.id)} prefetch={false} className={getButtonClassName()}>
      Ask a question
    </Link>
  );

  return (
    <Page title={source.name} description={!error && formatCount(documents.length, "file")} actions={askLink}>
      {error && <ErrorNotice error={error} />}
      {!error && documents.length === 0 && <EmptyState title="This collection has no documents." />}
      {documents.length > 0 && (
        <ItemList>
          {documents.map(({ name, passageCount, problem }) => {
            const title = (
              <>
                <Link href={buildDocumentUrl(source.id, name)} prefetch={false} className="hover:underline">
                  {name}
                </Link>
                {problem && <Badge tone="warning">{passageCount > 0 ? "Partly searched" : "Not searched"}</Badge>}
              </>
            );
            return (
              <ListItem key={name} title={title} detail={problem ?? `Ready · ${formatCount(passageCount, "passage")}`}>
                {canRemove && <RemoveDocumentButton collectionKey={source.key} file={name} />}
              </ListItem>
            );
          })}
        </ItemList>
      )}
    </Page>
  );
}
