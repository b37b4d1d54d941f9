import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { ReadOptions } from "@/core/contract/import";
import { formatCount, truncateText } from "@/core/text/format-text";
import type { ImportResult } from "@/lib/sources/files/imports";
import { needsImportReview } from "@/lib/sources/files/needs-review";
import { OverviewButton } from "./overview-button";
import { ReadOptionQuestions, ReadOptionsFields } from "./read-options-fields";
import { ReportView } from "./report-view";
import type { UploadedFile } from "./update-draft";

interface ImportOutcomeProps {
  imported: ImportResult;
  /** The results of the updates to existing databases, whose options were chosen beforehand. */
  updates: ImportResult[];
  files: UploadedFile[];
  onReimport: (fileName: string, options: ReadOptions) => void;
  onClose: (next?: string) => void;
}

export function ImportOutcome({ imported, updates, files, onReimport, onClose }: ImportOutcomeProps): ReactNode {
  const { sources, report, skipped = [], unreadable = [] } = imported;
  const tablesByFile = Map.groupBy(report?.tables ?? [], ({ file }) => file);
  // The uploaded files are deleted unless a table needs review.
  const reviewedFiles = report?.tables.some(needsImportReview)
    ? files.filter(({ name }) => tablesByFile.has(name))
    : [];
  const first = updates[0]?.sources[0] ?? sources[0];

  function renderFileOptions(fileName: string): ReactNode {
    const file = reviewedFiles.find(({ name }) => name === fileName);
    const onChange = (change: ReadOptions): void => onReimport(fileName, change);
    return file && <ReadOptionsFields fileName={fileName} options={file.options} onChange={onChange} />;
  }

  return (
    <>
      {updates.map((update) => update.report && <ReportView key={update.sources[0]?.key} report={update.report} />)}
      {reviewedFiles.map(({ id, name }) => (
        <ReadOptionQuestions
          key={id}
          fileName={name}
          tables={tablesByFile.get(name) ?? []}
          onChange={(change) => onReimport(name, change)}
        />
      ))}
      {report && <ReportView report={report} renderFileOptions={renderFileOptions} />}
      {sources.slice(report ? 1 : 0).map(({ key, name, kind }) =>
        kind === "documents" && unreadable.length > 0 ? (
          <Notice key={key} tone="warning">
            In “{name}”, {formatCount(unreadable.length, "file")} cannot be searched in full:
            <ul className="mt-1 max-h-40 list-disc overflow-y-auto pl-5">
              {unreadable.map((document) => (
                <li key={document.name}>
                  {document.name}: {document.problem}
                </li>
              ))}
            </ul>
          </Notice>
        ) : (
          <Notice key={key} tone="success">
            {name} is ready to {kind === "database" ? "query" : "search"}.
          </Notice>
        ),
      )}
      {skipped.length > 0 && (
        <Notice tone="warning">
          Left out {formatCount(skipped.length, "file")}, empty or of a kind that Asklite does not read:{" "}
          {truncateText(skipped.join(", "), 300)}
        </Notice>
      )}
      <div className="sticky -bottom-5 -mb-5 flex flex-wrap justify-end gap-2 bg-surface pt-2 pb-5">
        <Button onClick={() => onClose()}>Done</Button>
        {first?.kind === "database" && <OverviewButton database={first.id} onStart={() => onClose()} />}
        <Button variant="primary" className="max-w-2/3" autoFocus onClick={() => onClose(first?.id)}>
          <span className="truncate">Ask about {first?.name}</span>
        </Button>
      </div>
    </>
  );
}
