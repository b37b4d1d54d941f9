import { LayoutDashboard } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, use, useState, useTransition } from "react";
import { saveBoard } from "@/app/(app)/boards/actions";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import type { ErrorBody } from "@/core/contract/errors";
import { catchNetworkError } from "@/lib/platform/http/browser";
import type { AnalysisOutput } from "@/lib/threads/chat-message";
import { ThreadContext } from "./thread-context";

/** What an analysis covered, unless `answerText` already says so, and the button that saves its results as a board. */
export function AnalysisStep({ scope, board, answerText }: AnalysisOutput & { answerText: string }): ReactNode {
  const database = use(ThreadContext)?.database;
  const router = useRouter();
  const [error, setError] = useState<ErrorBody>();
  const [isBusy, startTransition] = useTransition();

  async function saveAndOpenBoard(): Promise<void> {
    if (!database || !board) return;
    const { data, error } = await catchNetworkError(saveBoard({ database, ...board }));
    setError(error);
    if (data) startTransition(() => router.push(`/boards/${data.id}`));
  }

  return (
    <>
      {!answerText.includes(scope) && <p className="wrap-anywhere text-muted text-xs">{scope}</p>}
      {database && board && (
        <Button
          variant="primary"
          className="self-start"
          busy={isBusy}
          onClick={() => startTransition(saveAndOpenBoard)}
        >
          <LayoutDashboard className="size-4" />
          Save as board
        </Button>
      )}
      {error && <ErrorNotice error={error} />}
    </>
  );
}
