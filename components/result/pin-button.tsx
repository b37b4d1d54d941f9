import { Pin } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { listBoards, pinResult } from "@/app/(app)/boards/actions";
import { ActionForm, type FormFields } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox, Field, Input, Select } from "@/components/ui/input";
import { showToast } from "@/components/ui/toast";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import type { Board } from "@/lib/boards/boards";
import type { PinRequest } from "@/lib/boards/pin";
import type { ActionResult } from "@/lib/platform/action-result";

type PinProps = Omit<PinRequest, "board">;

/** The database and query that a board needs to rerun a result. */
export type PinnableQuery = Pick<PinRequest, "database" | "query">;

function PinForm({ pin, boards, onDone }: { pin: PinProps; boards: Board[]; onDone: () => void }): ReactNode {
  const router = useRouter();
  const [boardId, setBoardId] = useState(boards[0]?.id ?? "");

  function submit(fields: FormFields): Promise<ActionResult<Board>> {
    const board = boardId ? { id: boardId } : { title: fields.getText("boardTitle") };
    const chart = fields.getText("asTable") ? { type: "none" as const, y: [] } : pin.chart;
    return pinResult({ ...pin, board, chart, title: fields.getText("title") });
  }

  function handlePinned({ id, title }: Board): void {
    showToast(`Pinned to ${title}`, { action: { label: "Open board", onClick: () => router.push(`/boards/${id}`) } });
    onDone();
  }

  return (
    <ActionForm inDialog label="Pin" submit={submit} onDone={handlePinned}>
      <Field label="Tile title">
        <Input name="title" defaultValue={pin.title.slice(0, 200)} maxLength={200} required />
      </Field>
      {boards.length > 0 && (
        <Field label="Board">
          <Select value={boardId} onChange={({ target }) => setBoardId(target.value)}>
            {boards.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
            <option value="">New board…</option>
          </Select>
        </Field>
      )}
      {!boardId && (
        <Field label="New board's name">
          <Input name="boardTitle" defaultValue="Overview" maxLength={200} required />
        </Field>
      )}
      {pin.chart?.type !== "none" && <Checkbox name="asTable" label="Show the table instead of the chart" />}
    </ActionForm>
  );
}

export function PinButton(pin: PinProps): ReactNode {
  const [boards, setBoards] = useState<Board[]>();
  const close = (): void => setBoards(undefined);
  return (
    <>
      <Button
        size="sm"
        variant="ghost"
        aria-label="Pin to a board"
        onClick={async () => setBoards(await unwrapActionResult(listBoards()))}
      >
        <Pin />
        <span className="max-sm:hidden">Pin</span>
      </Button>
      {boards && (
        <Dialog
          title="Pin to a board"
          description="A board runs the query again each time it opens."
          open
          onOpenChange={close}
        >
          <PinForm pin={pin} boards={boards} onDone={close} />
        </Dialog>
      )}
    </>
  );
}
