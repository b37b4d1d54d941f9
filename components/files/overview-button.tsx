import { useRouter } from "next/navigation";
import { type ReactNode, useTransition } from "react";
import { Button } from "@/components/ui/button";
import { showErrorToast } from "@/components/ui/toast";
import { sendRequest } from "@/lib/platform/http/browser";
import { generateMessageId } from "@/lib/threads/generate-message-id";
import { overviewQuestion } from "@/lib/threads/source-option";

/** Starts a thread that asks for an overview of `database`, and opens it. */
export function OverviewButton({ database, onStart }: { database: string; onStart: () => void }): ReactNode {
  const router = useRouter();
  const [isBusy, startTransition] = useTransition();

  async function startOverview(): Promise<void> {
    const id = generateMessageId();
    const message = { role: "user", parts: [{ type: "text", text: overviewQuestion }] };
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const { data: response, error } = await sendRequest("/api/chat", { id, message, database, timeZone });
    if (error) return showErrorToast(error);
    // The run continues on the server, and the thread's page subscribes to it.
    await response.body?.cancel();
    router.push(`/t/${id}`);
    onStart();
  }

  return (
    <Button busy={isBusy} onClick={() => startTransition(startOverview)}>
      {overviewQuestion}
    </Button>
  );
}
