"use client";

import type { ReactNode } from "react";
import { removeDocument } from "@/app/(app)/data/actions";
import { ConfirmButton } from "@/components/ui/confirm-dialog";

export function RemoveDocumentButton({ collectionKey, file }: { collectionKey: string; file: string }): ReactNode {
  return (
    <ConfirmButton
      verb="Remove"
      subject={file}
      consequence="It is deleted from this collection, and searches no longer find it."
      run={() => removeDocument({ key: collectionKey, file })}
    />
  );
}
