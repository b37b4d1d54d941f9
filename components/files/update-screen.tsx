import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { DialogActions } from "@/components/ui/dialog";
import { ErrorNotice } from "@/components/ui/notice";
import type { ReadOptions } from "@/core/contract/import";
import { describeRowChanges } from "@/core/contract/import-changes";
import { truncateText } from "@/core/text/format-text";
import type { ImportDestination } from "@/lib/sources/files/sources";
import { DestinationField } from "./destination-choice";
import { ReadOptionQuestions, ReadOptionsFields } from "./read-options-fields";
import { SheetUpdate } from "./sheet-update";
import { getSheetChoice, listUnresolvedFiles, type UpdateDraft, type UpdateGroup } from "./update-draft";

interface UpdateScreenProps {
  draft: UpdateDraft;
  groups: UpdateGroup[];
  databases: ImportDestination[];
  onApply: () => void;
}

const getSectionId = (fileName: string): string => `update-${encodeURIComponent(fileName)}`;

/** Shows what each dropped file would change, with a choice for each table. */
export function UpdateScreen({ draft, groups, databases, onApply }: UpdateScreenProps): ReactNode {
  const isLoading = groups.some((group) => group.isLoading);
  const unresolvedFiles = groups.flatMap(listUnresolvedFiles);
  const isReady = unresolvedFiles.length === 0;
  const scrollToUnresolvedFile = (): void =>
    void document.getElementById(getSectionId(unresolvedFiles[0] ?? ""))?.scrollIntoView();
  return (
    <>
      {groups.map((group) => (
        <div key={group.id} aria-busy={group.isLoading} className="wrap-anywhere flex flex-col gap-3">
          <DestinationField
            hint={
              group.into
                ? "It keeps its threads, definitions and boards."
                : group.files.map(({ name }) => name).join(", ")
            }
            destinations={databases}
            value={group.into}
            onChange={(key) => draft.setDestination(group, key)}
          />
          {group.error && <ErrorNotice error={group.error} />}
          {group.into &&
            group.files.map((file, index) => (
              <FileUpdate key={file.id} draft={draft} group={group} fileIndex={index} />
            ))}
        </div>
      ))}
      <div className="sticky -bottom-5 -mb-5 flex items-center justify-between gap-3 bg-surface pt-1 pb-5">
        <p role="status" className="text-muted">
          {isLoading ? (
            "Comparing…"
          ) : isReady ? (
            "Nothing changes until you import."
          ) : (
            <button type="button" className="text-left text-accent underline" onClick={scrollToUnresolvedFile}>
              Needs your choice: {truncateText(unresolvedFiles.join(", "), 80)}
            </button>
          )}
        </p>
        <DialogActions>
          <Button variant="primary" disabled={!isReady} onClick={onApply}>
            Import
          </Button>
        </DialogActions>
      </div>
    </>
  );
}

function FileUpdate({
  draft,
  group,
  fileIndex,
}: {
  draft: UpdateDraft;
  group: UpdateGroup;
  fileIndex: number;
}): ReactNode {
  const { preview, files, isSqliteFile } = group;
  const file = files[fileIndex];
  const sheets = preview?.sheets.filter((sheet) => sheet.fileIndex === fileIndex) ?? [];
  if (!file) return null;
  const setReadOptions = (options: ReadOptions): void => draft.setReadOptions(group, file, options);
  return (
    <section id={getSectionId(file.name)} aria-label={file.name} className="space-y-2 rounded-xl border px-3 py-2.5">
      <h3 className="font-semibold">{file.name}</h3>
      {isSqliteFile && <p className="text-muted">This file replaces the whole database.</p>}
      {preview?.databaseTables?.map(({ name, rows, columnChanges }) => (
        <p key={name} className="tabular-nums">
          <span className="font-medium">{name}</span>: {describeRowChanges(rows, "replace")} {columnChanges.join(" ")}
        </p>
      ))}
      {sheets.map((sheet) => (
        <SheetUpdate
          key={sheet.sheetIndex}
          sheet={sheet}
          choice={getSheetChoice(group, sheet)}
          tableNames={preview?.tableNames ?? []}
          onChange={(change) => draft.setSheetChoice(group, sheet, change)}
        />
      ))}
      <ReadOptionQuestions fileName={file.name} tables={sheets.map(({ report }) => report)} onChange={setReadOptions} />
      {!isSqliteFile && (
        <ReadOptionsFields
          fileName={file.name}
          options={file.options}
          rememberedOptions={sheets[0]?.rememberedOptions}
          onChange={setReadOptions}
        />
      )}
    </section>
  );
}
