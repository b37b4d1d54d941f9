import { cancelImport, discardUploads, matchFiles, startImport } from "@/app/(app)/data/actions";
import type { ErrorBody } from "@/core/contract/errors";
import type { ReadOptions } from "@/core/contract/import";
import { maxUploadFiles } from "@/core/contract/limits";
import { formatNumber } from "@/core/text/format-text";
import { catchNetworkError, networkError } from "@/lib/platform/http/browser";
import type { ImportEvent, ImportRequest, ImportResult } from "@/lib/sources/files/imports";
import type { ImportDestination } from "@/lib/sources/files/sources";
import { createUpdateRequest, mergeGroups, UpdateDraft, type UpdateGroup, type UploadedFile } from "./update-draft";
import { uploadFile } from "./upload-file";

export type ImportStep =
  | { name: "working"; label: string; share?: number }
  | { name: "choosing"; destinations: ImportDestination[] }
  | { name: "updating"; draft: UpdateDraft; groups: UpdateGroup[]; databases: ImportDestination[] }
  | { name: "failed"; error: ErrorBody }
  /** `files` are those that can be read again with other options. */
  | { name: "done"; imported: ImportResult; files: UploadedFile[] };

/** The import of one batch of files. They are uploaded once and reused when the read options change. */
export class ImportRun {
  /** The results of the updates to existing databases, which precede `request`. */
  readonly updates: ImportResult[] = [];
  /** The files that update no existing database. */
  private request: ImportRequest = { files: [], options: {} };
  private readonly uploads: UploadedFile[] = [];
  private skippedFiles: UploadedFile[] = [];
  private collections: ImportDestination[] = [];
  private readonly abortController = new AbortController();
  private jobId?: string;

  constructor(
    private readonly files: File[],
    private readonly setStep: (step: ImportStep) => void,
  ) {}

  /** `into` is the id of the upload that the files were chosen for, and `currentSourceId` that of the source on the page. */
  async start(into?: string, currentSourceId?: string): Promise<void> {
    if (this.files.length > maxUploadFiles) {
      const message = `The upload has ${formatNumber(this.files.length)} files, over the limit of ${formatNumber(maxUploadFiles)}.`;
      const hint = "Add the files in several uploads, or name their directory on the command line.";
      return this.setStep({ name: "failed", error: { code: "too_large", message, hint } });
    }
    if (!(await this.uploadFiles())) return;
    this.request.files = this.uploads;
    this.setStep({ name: "working", label: "Matching" });
    const { data, error } = await catchNetworkError(matchFiles({ files: this.uploads, into, currentSourceId }));
    if (error) return this.setStep({ name: "failed", error });

    const { candidates, databases, matches } = data;
    this.collections = candidates.filter(({ kind }) => kind === "documents");
    const selectedKey = databases.find(({ id }) => id === into)?.key;
    const tabularKey = matches.find(({ kind, source }) => kind === "tabular" && source)?.source;
    const groups = this.uploads.flatMap((file, index): UpdateGroup[] => {
      const { kind, source } = matches[index] ?? {};
      if (kind !== "tabular" && kind !== "sqlite") return [];
      const isSqliteFile = kind === "sqlite";
      // A SQLite file replaces everything, so it goes into the chosen upload only if it comes alone.
      const key = isSqliteFile
        ? (this.uploads.length === 1 && selectedKey) || source
        : (selectedKey ?? source ?? tabularKey);
      return [{ id: file.id, into: key, isSqliteFile, files: [file] }];
    });
    const hasCandidate = candidates.some(({ key }) => databases.some((database) => database.key === key));
    if (!groups.some((group) => group.into || hasCandidate)) return this.importRemainingFiles();

    this.request.files = this.uploads.filter((_, index) => matches[index]?.kind === "other");
    this.skippedFiles = this.uploads.filter((_, index) => matches[index]?.kind === "skipped");
    const draft: UpdateDraft = new UpdateDraft(mergeGroups(groups), () =>
      this.setStep({ name: "updating", draft, groups: draft.groups, databases }),
    );
    draft.loadMissingPreviews();
  }

  /** Updates each database in its own transaction. After a failure, the screen shows the groups that remain. */
  async applyUpdates(draft: UpdateDraft): Promise<void> {
    for (const group of draft.groups.filter(({ into }) => into)) {
      const event = await this.runRequest(createUpdateRequest(group));
      if (!event) return;
      if ("error" in event) return void draft.patchGroup(group, event);
      this.updates.push(event.imported);
      draft.groups = draft.groups.filter(({ id }) => id !== group.id);
    }
    const newSourceFiles = draft.groups.flatMap(({ files }) => files);
    if (newSourceFiles.length > 0 || this.request.files.length === 0) this.collections = [];
    if (newSourceFiles.length + this.request.files.length === 0) {
      return this.setStep({
        name: "done",
        imported: { sources: [], skipped: this.skippedFiles.map(({ name }) => name) },
        files: [],
      });
    }
    this.request.files = [...newSourceFiles, ...this.request.files, ...this.skippedFiles];
    return this.importRemainingFiles();
  }

  importWithOptions(options: ImportRequest["options"], into = this.request.into): Promise<void> {
    this.request = { ...this.request, into, options: { ...this.request.options, ...options } };
    return this.importFiles();
  }

  importWithFileOptions(fileName: string, options: ReadOptions): Promise<void> {
    this.request.files = this.request.files.map((file) =>
      file.name === fileName ? { ...file, options: { ...file.options, ...options } } : file,
    );
    return this.importFiles();
  }

  /** Replaces the tables that were just made, with other options for `fileName`. */
  reimportTables({ sources, report }: ImportResult, fileName: string, options: ReadOptions): Promise<void> {
    const files = this.request.files.filter(({ name }) => report?.tables.some(({ file }) => file === name));
    this.request = { files, into: sources[0]?.key, isReimport: true, options: { existing: "replace" } };
    return this.importWithFileOptions(fileName, options);
  }

  private async importRemainingFiles(): Promise<void> {
    if (this.collections.length > 0) this.setStep({ name: "choosing", destinations: this.collections });
    else await this.importFiles();
  }

  /** Aborts any upload or import in progress, and deletes the uploaded files. */
  async close(): Promise<void> {
    this.abortController.abort();
    if (this.jobId) await catchNetworkError(cancelImport(this.jobId));
    if (this.uploads.length > 0) await catchNetworkError(discardUploads(this.uploads.map(({ id }) => id)));
  }

  private async uploadFiles(): Promise<boolean> {
    const total = this.files.reduce((sum, { size }) => sum + size, 0);
    let uploadedBytes = 0;
    for (const file of this.files) {
      const onProgress = (bytes: number): void =>
        this.setStep({
          name: "working",
          label: `Uploading ${file.name}`,
          share: (uploadedBytes + bytes) / (total || 1),
        });
      onProgress(0);
      const { data: id, error } = await uploadFile(file, this.abortController.signal, onProgress);
      if (error) {
        if (!this.abortController.signal.aborted) this.setStep({ name: "failed", error });
        return false;
      }
      this.uploads.push({ id, name: file.name });
      uploadedBytes += file.size;
    }
    return true;
  }

  private async importFiles(): Promise<void> {
    const event = await this.runRequest(this.request);
    if (event)
      this.setStep(
        "error" in event ? { name: "failed", ...event } : { name: "done", ...event, files: this.request.files },
      );
  }

  /** Returns the last event of the import, or undefined if the run is closed. */
  private async runRequest(request: ImportRequest): Promise<Exclude<ImportEvent, { progress: unknown }> | undefined> {
    if (this.abortController.signal.aborted) return;
    this.setStep({ name: "working", label: "Reading" });
    const { data: job, error } = await catchNetworkError(startImport(request));
    if (error) return { error };
    this.jobId = job.id;
    if (this.abortController.signal.aborted) return void (await this.close());

    const events = job.events.getReader();
    for (;;) {
      const { value: event = { error: networkError } } = await events.read().catch(() => ({ value: undefined }));
      if (!("progress" in event)) {
        this.jobId = undefined;
        return event;
      }
      const { progress, total = 1, message } = event.progress;
      this.setStep({ name: "working", label: `Reading ${message}`, share: progress / total });
    }
  }
}
