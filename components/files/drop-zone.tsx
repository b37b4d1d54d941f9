"use client";

import { FileUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { createContext, type ReactNode, type RefObject, use, useEffect, useRef, useState } from "react";
import { createLazyPanel } from "@/components/ui/create-lazy-panel";
import { useFileDrop } from "./use-file-drop";

const ImportDialog = createLazyPanel(() => import("./import-dialog"));

/** Opens the file picker. `into` is the id of the destination upload. */
const ChooseFilesContext = createContext<(into?: string) => void>(() => {});

export function useChooseFiles(): (into?: string) => void {
  return use(ChooseFilesContext);
}

const ImportCountContext = createContext(0);

/** The number of import dialogs that have closed on this page. It changes when the page's rows may be outdated. */
export function useImportCount(): number {
  return use(ImportCountContext);
}

const CurrentSourceContext = createContext<RefObject<string | undefined>>({ current: undefined });

/** Registers the page's source. If it is an upload, dropped files may go into it. */
export function useCurrentSource(sourceId: string): void {
  const currentSourceRef = use(CurrentSourceContext);
  useEffect(() => {
    currentSourceRef.current = sourceId;
    return () => {
      currentSourceRef.current = undefined;
    };
  }, [currentSourceRef, sourceId]);
}

/**
 * Takes files dropped anywhere on the page, or chosen through a button inside it.
 * It belongs in the layout: `router.refresh()` remounts a new chat, which would abort an import in progress.
 */
export function DropZone({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  const picker = useRef<HTMLInputElement>(null);
  const targetUploadId = useRef<string>(undefined);
  const currentSourceRef = useRef<string>(undefined);
  const [batch, setBatch] = useState<{ files: File[]; into?: string; currentSourceId?: string }>();
  const [importCount, setImportCount] = useState(0);
  const isDragging = useFileDrop((files) =>
    setBatch((current) => current ?? { files, currentSourceId: currentSourceRef.current }),
  );

  function chooseFiles(into?: string): void {
    targetUploadId.current = into;
    picker.current?.click();
  }

  function handleSelectedFiles(input: HTMLInputElement): void {
    if (input.files?.length)
      setBatch({ files: [...input.files], into: targetUploadId.current, currentSourceId: currentSourceRef.current });
    // Reset the input; otherwise selecting the same file again fires no change event.
    input.value = "";
  }

  function close(nextSourceId?: string): void {
    setBatch(undefined);
    setImportCount((count) => count + 1);
    if (nextSourceId) router.push(`/?source=${encodeURIComponent(nextSourceId)}`);
    router.refresh();
  }

  return (
    <ChooseFilesContext value={chooseFiles}>
      <CurrentSourceContext value={currentSourceRef}>
        <ImportCountContext value={importCount}>{children}</ImportCountContext>
      </CurrentSourceContext>
      <input ref={picker} type="file" multiple hidden onChange={(event) => handleSelectedFiles(event.currentTarget)} />
      {isDragging && !batch && (
        <div className="pointer-events-none fixed inset-0 z-50 bg-canvas/90 p-4">
          <div className="flex size-full flex-col items-center justify-center gap-2 rounded-2xl border-2 border-accent border-dashed">
            <FileUp className="size-8 text-accent" />
            <p className="font-semibold text-lg">Drop to add</p>
            <p className="text-muted">Spreadsheets dropped together go into one database, so that they join.</p>
          </div>
        </div>
      )}
      {batch && <ImportDialog {...batch} onClose={close} onUnreachable={() => setBatch(undefined)} />}
    </ChooseFilesContext>
  );
}
