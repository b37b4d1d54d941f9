import { Blocks, Bookmark, Ellipsis, Pencil, Plus, Printer, SquareTerminal, Trash2, Type } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { deleteBoard, renameBoard, saveDefaultFilters } from "@/app/(app)/boards/actions";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { RenameDialog } from "@/components/ui/rename-dialog";
import { showErrorToast, showToast } from "@/components/ui/toast";
import type { LoadedBoard } from "@/lib/boards/load-board";
import type { TileQuery } from "@/lib/boards/tile-query";
import { catchNetworkError } from "@/lib/platform/http/browser";

interface AddTileMenuProps {
  /** The source that a new query reads. Absent if no tile has one. */
  database?: string;
  onAdd: (query: TileQuery) => void;
}

export function AddTileMenu({ database, onAdd }: AddTileMenuProps): ReactNode {
  const trigger = (
    <Button size="sm">
      <Plus className="size-3.5" /> Add tile
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem onSelect={() => onAdd({ text: "" })}>
        <Type /> Text
      </MenuItem>
      {database !== undefined && (
        <>
          <MenuItem onSelect={() => onAdd({ semantic: { dimensions: [], measures: [], stages: [] } })}>
            <Blocks /> Query on {database}
          </MenuItem>
          <MenuItem onSelect={() => onAdd({ sql: "" })}>
            <SquareTerminal /> SQL on {database}
          </MenuItem>
        </>
      )}
    </Menu>
  );
}

export function BoardMenu({
  board: { id, title, isOwner },
  search,
}: {
  board: LoadedBoard;
  search: string;
}): ReactNode {
  const buttonRef = useRef<HTMLButtonElement>(null);
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const closeDialog = (): void => setDialog(undefined);

  function openDialog(name: typeof dialog): void {
    buttonRef.current?.focus();
    setDialog(name);
  }

  async function saveDefault(): Promise<void> {
    const { error } = await catchNetworkError(saveDefaultFilters({ id, search }));
    if (error) showErrorToast(error);
    else showToast("The board now opens with these filters.");
  }

  const trigger = (
    <Button ref={buttonRef} size="sm" square aria-label="Board options">
      <Ellipsis />
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger} className="print:hidden">
        <MenuItem onSelect={() => window.print()}>
          <Printer /> Print
        </MenuItem>
        {isOwner && (
          <>
            <MenuItem onSelect={saveDefault}>
              <Bookmark /> Save filters as default
            </MenuItem>
            <MenuItem onSelect={() => openDialog("rename")}>
              <Pencil /> Rename
            </MenuItem>
            <MenuSeparator />
            <MenuItem danger onSelect={() => openDialog("delete")}>
              <Trash2 /> Delete
            </MenuItem>
          </>
        )}
      </Menu>
      {dialog === "rename" && (
        <RenameDialog
          kind="board"
          title={title}
          rename={(newTitle) => renameBoard({ id, title: newTitle })}
          onClose={closeDialog}
        />
      )}
      {dialog === "delete" && (
        <ConfirmDialog
          verb="Delete"
          subject={title}
          consequence="Its tiles and share links are deleted too. Threads stay."
          run={() => deleteBoard({ id })}
          open
          onOpenChange={closeDialog}
        />
      )}
    </>
  );
}
