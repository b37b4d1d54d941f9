import type { ImportReport } from "@/core/contract/import";
import { defineSourceMetadataFile } from "../sources/source-metadata-file";

/** The report of the import that a source's rows came from. */
export const importReportStore = defineSourceMetadataFile<ImportReport | null>("import-report.json");

/** The report of an upload's previous version. Null if that version was a SQLite file. */
export const previousReportStore = defineSourceMetadataFile<ImportReport | null>("earlier-report.json");
