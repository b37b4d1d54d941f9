import { ChevronDown, Combine, Database, FolderOpen, Layers, Plus } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import {
  Menu,
  MenuCheckboxItem,
  MenuItem,
  MenuLabel,
  MenuRadioGroup,
  MenuRadioItem,
  MenuSeparator,
} from "@/components/ui/menu";
import { buildNewChatUrl, type SourceOption } from "@/lib/threads/source-option";

const icons = { database: Database, documents: FolderOpen, all: Layers, unavailable: Database };

function SourceName({ source }: { source: SourceOption }): ReactNode {
  const Icon = source.memberIds ? Combine : icons[source.kind];
  return (
    <>
      <Icon />
      <span className="truncate">{source.name}</span>
    </>
  );
}

interface SourcePickerProps {
  source: SourceOption;
  sourceOptions: SourceOption[];
}

/** The menu's content. It is unmounted when the menu closes, which discards an unfinished selection. */
function SourceChoices({ source, sourceOptions }: SourcePickerProps): ReactNode {
  const router = useRouter();
  const databases = sourceOptions.filter(({ kind }) => kind === "database");
  const [checkedIds, setCheckedIds] = useState<string[]>();

  if (checkedIds) {
    const toggleSource = (id: string, isChecked: boolean): void =>
      setCheckedIds(isChecked ? [...checkedIds, id] : checkedIds.filter((other) => other !== id));
    return (
      <>
        <MenuLabel>Sources to join</MenuLabel>
        {databases.map(({ id, name }, index) => (
          <MenuCheckboxItem
            key={id}
            ref={index === 0 ? focusElement : undefined}
            checked={checkedIds.includes(id)}
            onCheckedChange={(isChecked) => toggleSource(id, isChecked)}
          >
            <span className="truncate">{name}</span>
          </MenuCheckboxItem>
        ))}
        <MenuSeparator />
        <MenuItem disabled={checkedIds.length < 2} onSelect={() => router.push(buildNewChatUrl(...checkedIds))}>
          <Combine />
          {checkedIds.length < 2 ? "Select at least two" : `Ask across ${checkedIds.length} sources`}
        </MenuItem>
      </>
    );
  }

  function startSelection(event: Event): void {
    event.preventDefault();
    setCheckedIds(source.memberIds ?? (source.kind === "database" ? [source.id] : []));
  }
  return (
    <>
      <MenuRadioGroup value={source.kind === "unavailable" ? "" : source.id}>
        {(source.memberIds ? [source, ...sourceOptions] : sourceOptions).map((choice) => (
          <MenuRadioItem key={choice.id} value={choice.id} onSelect={() => router.push(buildNewChatUrl(choice.id))}>
            <SourceName source={choice} />
            {choice.isSample && <Badge>Sample</Badge>}
          </MenuRadioItem>
        ))}
      </MenuRadioGroup>
      <MenuSeparator />
      {databases.length > 1 && (
        <MenuItem onSelect={startSelection}>
          <Combine />
          Join several sources…
        </MenuItem>
      )}
      <MenuItem asChild>
        <Link href="/data" prefetch={false}>
          <Plus />
          Add data
        </Link>
      </MenuItem>
    </>
  );
}

/** The item that had the focus is removed when the checkboxes appear. */
function focusElement(element: HTMLElement | null): void {
  // The menu's own focus handling runs first.
  requestAnimationFrame(() => element?.focus());
}

/** A thread's source is immutable, so selecting another source opens a new chat. */
export function SourcePicker({ source, sourceOptions }: SourcePickerProps): ReactNode {
  const trigger = (
    <Button variant="ghost" aria-label={`Source: ${source.name}`} className="min-w-0 max-w-64 shrink! px-2!">
      <SourceName source={source} />
      <ChevronDown className="size-3.5" />
    </Button>
  );
  return (
    <Menu trigger={trigger} align="start" className="min-w-60">
      <SourceChoices source={source} sourceOptions={sourceOptions} />
    </Menu>
  );
}
