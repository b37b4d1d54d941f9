import { useEffect, useEffectEvent, useState } from "react";
import { isHiddenName } from "@/core/contract/hidden-names";

/** Calls `onDrop` with files dropped anywhere in the window. Returns whether files are being dragged over it. */
export function useFileDrop(onDrop: (files: File[]) => void): boolean {
  const [isDragging, setDragging] = useState(false);
  const emitDrop = useEffectEvent(onDrop);

  useEffect(() => {
    // Entering a child fires before leaving its parent, so the drag is over the window while this is above zero.
    let depth = 0;
    async function handleDragEvent(event: DragEvent): Promise<void> {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "dragenter") depth++;
      if (event.type === "dragleave") depth = Math.max(0, depth - 1);
      if (event.type === "drop") depth = 0;
      setDragging(depth > 0);
      const files = event.type === "drop" ? await getDroppedFiles(event.dataTransfer) : [];
      if (files.length > 0) emitDrop(files);
    }
    const controller = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, handleDragEvent, { signal: controller.signal });
    }
    return () => controller.abort();
  }, []);

  return isDragging;
}

async function getDroppedFiles({ items }: DataTransfer): Promise<File[]> {
  const fileLists = Array.from(items, (item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? listFilesRecursively(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(fileLists)).flat();
}

/** Each file is named by its path, starting with the dropped directory's name. */
async function listFilesRecursively(entry: FileSystemEntry): Promise<File[]> {
  if (isHiddenName(entry.name)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    // `readEntries` returns about 100 entries per call.
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    files.push(...(await Promise.all(entries.map(listFilesRecursively))).flat());
  }
}
