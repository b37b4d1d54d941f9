import { Database, FileText } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { getButtonClassName } from "@/components/ui/button";
import { ItemList, ListItem } from "@/components/ui/rows";
import { formatSize } from "@/core/text/format-text";
import { buildBrowseUrl, buildDefinitionsUrl } from "@/lib/sources/explorer/urls";
import type { SourceSummary } from "@/lib/sources/files/sources";
import { buildCollectionUrl } from "@/lib/sources/search/document-urls";
import { buildNewChatUrl } from "@/lib/threads/source-option";
import { AddFilesCard } from "./add-files-buttons";
import { SourceMenu } from "./source-menu";
import { SourceReplacementNotice } from "./source-replacement-notice";

const origins = {
  sample: "Sample",
  file: "Opened in place",
  import: "Imported from a named file",
  upload: "Uploaded",
  url: "Named on the command line",
  federation: "Several sources",
  connection: "Connection",
};

export function SourceList({ sources }: { sources: SourceSummary[] }): ReactNode {
  return (
    <>
      {sources.map((source) => source.hasReplaced && <SourceReplacementNotice key={source.key} source={source} />)}
      <AddFilesCard />
      {sources.length > 0 && (
        <ItemList>
          {sources.map((source) => (
            <SourceRow key={source.key} source={source} />
          ))}
        </ItemList>
      )}
    </>
  );
}

function SourceRow({ source }: { source: SourceSummary }): ReactNode {
  const { name, kind, origin, bytes, path } = source;
  const Icon = kind === "database" ? Database : FileText;
  const details = [
    origins[origin],
    bytes && formatSize(bytes),
    source.id !== name && `id ${source.id}`,
    path,
    !source.hasReplaced && source.warning,
  ];
  const ghostButtonClass = getButtonClassName({ size: "sm", variant: "ghost" });
  const title = (
    <>
      <Icon className="text-muted" />
      {name}
      {source.writable && <Badge tone="warning">writes on</Badge>}
    </>
  );

  return (
    <ListItem title={title} detail={details.filter(Boolean).join(" · ")}>
      {kind === "database" && (
        <>
          <Link href={buildBrowseUrl(source.id)} aria-label={`Tables of ${name}`} className={ghostButtonClass}>
            Tables
          </Link>
          <Link
            href={buildDefinitionsUrl(source.id)}
            aria-label={`Definitions of ${name}`}
            className={ghostButtonClass}
          >
            Definitions
          </Link>
        </>
      )}
      {kind === "documents" && (
        <Link
          href={buildCollectionUrl(source.id)}
          prefetch={false}
          aria-label={`Files of ${name}`}
          className={ghostButtonClass}
        >
          Files
        </Link>
      )}
      <Link
        href={buildNewChatUrl(source.id)}
        aria-label={`Ask about ${name}`}
        className={getButtonClassName({ size: "sm" })}
      >
        Ask
      </Link>
      {(source.isManaged || source.report) && <SourceMenu source={source} />}
    </ListItem>
  );
}
