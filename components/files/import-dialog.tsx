import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { ProgressBar } from "@/components/ui/progress-bar";
import type { ErrorBody } from "@/core/contract/errors";
import { formatCount } from "@/core/text/format-text";
import { DestinationChoice } from "./destination-choice";
import { EncodingChoice } from "./encoding-choice";
import { ImportOutcome } from "./import-outcome";
import { ImportRun, type ImportStep } from "./import-run";
import { UpdateScreen } from "./update-screen";

interface ImportDialogProps {
  files: File[];
  /** The id of the upload that the files were chosen for. */
  into?: string;
  currentSourceId?: string;
  /** With the id of the source to ask about next, if any. */
  onClose: (next?: string) => void;
}

export default function ImportDialog({ files, into, currentSourceId, onClose }: ImportDialogProps): ReactNode {
  const [step, setStep] = useState<ImportStep>({ name: "working", label: "Uploading" });
  const [run, setRun] = useState<ImportRun>();

  useEffect(() => {
    const importRun = new ImportRun(files, setStep);
    setRun(importRun);
    importRun.start(into, currentSourceId);
    return () => void importRun.close();
  }, [files, into, currentSourceId]);

  const skippedCount = step.name === "done" ? (step.imported.skipped?.length ?? 0) : 0;
  const subject = files.length === 1 ? files[0]?.name : formatCount(files.length - skippedCount, "file");
  const verbs: Record<string, string> = { updating: "Update from", done: run?.updates[0] ? "Updated from" : "Added" };
  return (
    <Dialog
      open
      ignoreOutsideClick
      size="lg"
      title={`${verbs[step.name] ?? "Add"} ${subject}`}
      onOpenChange={() => onClose()}
    >
      {step.name !== "done" &&
        run?.updates.map(({ sources: [source] }) => (
          <Notice key={source?.key} tone="success">
            {source?.name} was updated.
          </Notice>
        ))}
      {run && step.name === "updating" && <UpdateStep step={step} files={files} run={run} />}
      {step.name === "working" && <ImportProgress {...step} />}
      {run && step.name === "choosing" && (
        <DestinationChoice
          destinations={step.destinations}
          preferExisting={into !== undefined}
          onChoose={(key) => run.importWithOptions({}, key)}
        />
      )}
      {run && step.name === "failed" && <ImportFailure error={step.error} files={files} run={run} />}
      {run && step.name === "done" && (
        <ImportOutcome
          imported={step.imported}
          updates={run.updates}
          files={step.files}
          onReimport={(fileName, options) => run.reimportTables(step.imported, fileName, options)}
          onClose={onClose}
        />
      )}
    </Dialog>
  );
}

/** A file whose encoding is unknown cannot be compared, so that question comes first. */
function UpdateStep({
  step,
  files,
  run,
}: {
  step: Extract<ImportStep, { name: "updating" }>;
  files: File[];
  run: ImportRun;
}): ReactNode {
  for (const group of step.groups) {
    const file = group.error && findUndecodableFile(group.error, files);
    const upload = group.files.find(({ name }) => name === file?.name);
    if (!group.error || !file || !upload) continue;
    const onChoose = (encoding: string): void => step.draft.setReadOptions(group, upload, { encoding });
    return <EncodingChoice file={file} message={group.error.message} submitLabel="Continue" onChoose={onChoose} />;
  }
  return <UpdateScreen {...step} onApply={() => run.applyUpdates(step.draft)} />;
}

/** The message starts with the file's name, or for an archive with "In NAME, ". */
function findUndecodableFile({ code, message }: ErrorBody, files: File[]): File | undefined {
  const isNamed = ({ name }: File): boolean => message.startsWith(`${name} is`) || message.startsWith(`In ${name}, `);
  return code === "bad_encoding" ? files.find(isNamed) : undefined;
}

function ImportProgress({ label, share }: { label: string; share?: number }): ReactNode {
  return (
    <>
      <div className="flex justify-between gap-4">
        <span role="status" className="truncate">
          {label}…
        </span>
        {share !== undefined && <span className="text-muted tabular-nums">{Math.floor(share * 100)}%</span>}
      </div>
      <ProgressBar label={label} share={share} />
      <DialogActions>{null}</DialogActions>
    </>
  );
}

/** Encoding errors and document name conflicts prompt the user and retry without another upload. */
function ImportFailure({ error, files, run }: { error: ErrorBody; files: File[]; run: ImportRun }): ReactNode {
  const undecodableFile = findUndecodableFile(error, files);
  if (undecodableFile) {
    return (
      <EncodingChoice
        file={undecodableFile}
        message={error.message}
        onChoose={(encoding) => run.importWithFileOptions(undecodableFile.name, { encoding })}
        submitLabel="Import"
      />
    );
  }
  if (error.code !== "conflict") {
    return (
      <>
        <ErrorNotice error={error} />
        <DialogActions>{null}</DialogActions>
      </>
    );
  }
  return (
    <>
      <Notice tone="warning">{error.message} Nothing has been changed.</Notice>
      <DialogActions>
        <Button onClick={() => run.importWithOptions({ existing: "append" })}>Append</Button>
        <Button variant="danger" onClick={() => run.importWithOptions({ existing: "replace" })}>
          Replace
        </Button>
      </DialogActions>
    </>
  );
}
