import { ArrowDown, ArrowUp, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, type RefObject, useRef, useState } from "react";
import { removeTile } from "@/app/(app)/boards/actions";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import type { Tile } from "@/lib/boards/tiles";

interface TileMenuProps {
  tile: Tile;
  index: number;
  isLast: boolean;
  buttonRef: RefObject<HTMLButtonElement | null>;
  onEdit: () => void;
  onMove: (index: number) => void;
}

export function TileMenu({ tile: { id, title }, index, isLast, buttonRef, onEdit, onMove }: TileMenuProps): ReactNode {
  const [isRemoving, setRemoving] = useState(false);
  const isEditSelected = useRef(false);

  function confirmRemoval(): void {
    // Focus the trigger first: the dialog restores focus on close, when the menu item is already unmounted.
    buttonRef.current?.focus();
    setRemoving(true);
  }

  // The editor opens after the menu has closed, which would otherwise take the focus back from it.
  function openEditorIfSelected(): void {
    if (isEditSelected.current) onEdit();
    isEditSelected.current = false;
  }

  const trigger = (
    <Button ref={buttonRef} variant="ghost" size="sm" square aria-label={`Options for ${title}`}>
      <Ellipsis />
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger} onCloseAutoFocus={openEditorIfSelected}>
        <MenuItem
          onSelect={() => {
            isEditSelected.current = true;
          }}
        >
          <Pencil /> Edit
        </MenuItem>
        <MenuItem disabled={index === 0} onSelect={() => onMove(index - 1)}>
          <ArrowUp /> Move earlier
        </MenuItem>
        <MenuItem disabled={isLast} onSelect={() => onMove(index + 1)}>
          <ArrowDown /> Move later
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={confirmRemoval}>
          <Trash2 /> Remove
        </MenuItem>
      </Menu>
      {isRemoving && (
        <ConfirmDialog
          verb="Remove"
          subject={title}
          consequence="It cannot be restored. A thread that it came from stays."
          run={() => removeTile({ id })}
          open
          onOpenChange={setRemoving}
        />
      )}
    </>
  );
}
