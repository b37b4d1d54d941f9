import { previewFiles } from "@/app/(app)/data/actions";
import type { ErrorBody } from "@/core/contract/errors";
import type { ImportMode, ReadOptions, SheetChoice } from "@/core/contract/import";
import { createSheetChoice, findModeProblem, isAppendMode } from "@/core/contract/import-changes";
import type { ImportPreview, SheetPreview } from "@/core/contract/import-preview";
import { catchNetworkError } from "@/lib/platform/http/browser";
import type { ImportRequest } from "@/lib/sources/files/imports";

export type UploadedFile = ImportRequest["files"][number];

/** Files that go into one source in one transaction. */
export interface UpdateGroup {
  id: string;
  /** The key of the source. Undefined for a new source. */
  into?: string;
  isSqliteFile: boolean;
  files: UploadedFile[];
  preview?: ImportPreview;
  error?: ErrorBody;
  isLoading?: boolean;
}

/** Groups tabular files by destination. Each SQLite file has its own group. */
export function mergeGroups(groups: UpdateGroup[]): UpdateGroup[] {
  const groupsByDestination = Map.groupBy(groups, ({ id, into, isSqliteFile }) => (isSqliteFile ? id : into));
  return [...groupsByDestination.values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return first ?? [];
    return {
      id: first.id,
      into: first.into,
      isSqliteFile: false,
      files: [first, ...others].flatMap(({ files }) => files),
    };
  });
}

export function getSheetChoice({ files }: UpdateGroup, sheet: SheetPreview): SheetChoice & { mode: ImportMode } {
  const choice = files[sheet.fileIndex]?.sheets?.find(({ sheetIndex }) => sheetIndex === sheet.sheetIndex);
  return { sheetIndex: sheet.sheetIndex, ...choice, mode: choice?.mode ?? sheet.suggestedMode };
}

/** Returns the names of the files that have no current preview, or that need a choice from the user. */
export function listUnresolvedFiles(group: UpdateGroup): string[] {
  if (!group.into) return [];
  if (!group.preview || group.isLoading) return group.files.map(({ name }) => name);
  const unresolvedSheets = group.preview.sheets.filter((sheet) => {
    const { mode, units } = getSheetChoice(group, sheet);
    const { changes, report } = sheet;
    if (report.columns.some(({ needs }) => needs)) return true;
    return (
      changes && isAppendMode(mode) && (findModeProblem(changes, mode) || (changes.unitChanges.length > 0 && !units))
    );
  });
  return [...new Set(unresolvedSheets.map(({ report }) => report.file))];
}

/** Names the table and mode of every sheet, so that the import does what the preview showed. */
export function createUpdateRequest(group: UpdateGroup): ImportRequest {
  const files = group.files.map((file, index) => {
    const sheets = group.preview?.sheets
      .filter(({ fileIndex }) => fileIndex === index)
      .map((sheet) => {
        const { mode, units } = getSheetChoice(group, sheet);
        return { ...createSheetChoice(sheet, mode), units };
      });
    return { ...file, sheets };
  });
  return { files, into: group.into, options: group.isSqliteFile ? { existing: "replace" } : {} };
}

/** The choices on the update screen. It requests a new preview whenever a choice outdates the current one. */
export class UpdateDraft {
  constructor(
    public groups: UpdateGroup[],
    private readonly onChange: () => void,
  ) {}

  loadMissingPreviews(): void {
    for (const group of this.groups) if (group.into && !group.preview && !group.isLoading) void this.loadPreview(group);
    this.onChange();
  }

  setDestination({ id, isSqliteFile, files }: UpdateGroup, into: string | undefined): void {
    const moved = { id, into, isSqliteFile, files: files.map(({ sheets: _, ...file }) => file) };
    this.groups = mergeGroups(this.groups.map((group) => (group.id === id ? moved : group)));
    this.loadMissingPreviews();
  }

  setReadOptions(group: UpdateGroup, file: UploadedFile, options: ReadOptions): void {
    const files = group.files.map((other) =>
      other.id === file.id ? { ...other, options: { ...other.options, ...options } } : other,
    );
    void this.loadPreview(this.patchGroup(group, { files }));
  }

  setSheetChoice(group: UpdateGroup, sheet: SheetPreview, change: Omit<SheetChoice, "sheetIndex">): void {
    const { fileIndex, sheetIndex } = sheet;
    const files = group.files.map((file, index) => {
      if (index !== fileIndex) return file;
      const { true: [previous] = [], false: others = [] } = Object.groupBy(file.sheets ?? [], (choice) =>
        String(choice.sheetIndex === sheetIndex),
      );
      const table = sheet.changes && sheet.report.name;
      return {
        ...file,
        sheets: [...others, change.table ? { sheetIndex, ...change } : { sheetIndex, table, ...previous, ...change }],
      };
    });
    const changed = this.patchGroup(group, { files });
    // One comparison gives the row counts of every mode.
    if (!change.mode || group.isLoading) void this.loadPreview(changed);
  }

  patchGroup({ id }: UpdateGroup, patch: Partial<UpdateGroup>): UpdateGroup {
    this.groups = this.groups.map((group) => (group.id === id ? { ...group, ...patch } : group));
    this.onChange();
    return this.groups.find((group) => group.id === id) as UpdateGroup;
  }

  private async loadPreview(group: UpdateGroup): Promise<void> {
    const { files, into } = group;
    if (!into) return;
    this.patchGroup(group, { isLoading: true, error: undefined });
    const { data: preview, error } = await catchNetworkError(previewFiles({ files, into }));
    // A later choice has replaced `files`, and has requested its own preview.
    if (this.groups.some((current) => current.files === files))
      this.patchGroup(group, { preview, error, isLoading: false });
  }
}
