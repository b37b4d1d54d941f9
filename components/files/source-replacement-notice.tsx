"use client";

import type { ReactNode } from "react";
import { submitSourceReplacement } from "@/app/(app)/data/actions";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import type { SourceSummary } from "@/lib/sources/files/sources";

export function SourceReplacementNotice({ source: { key, name } }: { source: SourceSummary }): ReactNode {
  const createClickHandler = (isNewVersion: boolean) => (): unknown =>
    unwrapActionResult(submitSourceReplacement({ key, isNewVersion }));
  return (
    <Notice tone="warning">
      Another file has taken the place of {name}. If it is a copy of the same database, it can take over the threads,
      notes and boards, and every person and token that could use the old file can then use this one. If it is not, any
      Undo copies of the old file are deleted.
      <div className="mt-2 flex flex-wrap gap-2">
        <Button size="sm" onClick={createClickHandler(true)}>
          It is the same database
        </Button>
        <Button size="sm" onClick={createClickHandler(false)}>
          It is a different one
        </Button>
      </div>
    </Notice>
  );
}
