"use client";

import { FileUp, Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/icon-button";
import { useChooseFiles } from "./drop-zone";

export function AddFilesButton(): ReactNode {
  const chooseFiles = useChooseFiles();
  return (
    <IconButton label="Add files" onClick={() => chooseFiles()}>
      <Paperclip />
    </IconButton>
  );
}

/** A drop-target prompt that also opens the file picker. */
export function AddFilesCard(): ReactNode {
  const chooseFiles = useChooseFiles();
  return (
    <button
      type="button"
      onClick={() => chooseFiles()}
      className="flex items-center gap-4 rounded-xl border border-line-strong/60 border-dashed p-4 text-left transition-colors hover:border-accent hover:bg-hover"
    >
      <span className="rounded-full bg-accent-soft p-2.5 text-accent">
        <FileUp className="size-5" />
      </span>
      <span>
        <span className="block font-medium">Drop your own files here, or choose them</span>
        <span className="text-muted">
          SQLite, DuckDB, Parquet, CSV, Excel and JSON to query; PDF, Word, Markdown and text to search.
        </span>
      </span>
    </button>
  );
}
