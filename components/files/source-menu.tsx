"use client";

import { ClipboardList, Download, Ellipsis, FilePlus2, Pencil, Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { removeSource, renameSource, restoreSourceVersion } from "@/app/(app)/data/actions";
import { ActionForm } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/input";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import type { SourceSummary } from "@/lib/sources/files/sources";
import { useChooseFiles } from "./drop-zone";
import { ReportView } from "./report-view";

const consequences = {
  upload: "Its data, indexes, notes and Undo copies are deleted for good. Threads about it are kept.",
  file: "Its indexes, notes and Undo copies are deleted. The file itself and threads about it are kept.",
  import: "Its copy, with any edits, indexes and notes, is deleted. The file itself and threads about it are kept.",
  url: "Its indexes and notes are deleted. The database itself and threads about it are kept.",
  federation: "",
  connection: "Its stored URL, indexes and notes are deleted. The database itself and threads about it are kept.",
  sample: "Its indexes and notes are deleted, and threads about it are kept. It returns when Asklite next starts.",
};

export function SourceMenu({ source }: { source: SourceSummary }): ReactNode {
  const { id, key, name, report, isManaged } = source;
  const chooseFiles = useChooseFiles();
  const [dialog, setDialog] = useState<"report" | "rename" | "restore" | "remove">();
  const close = (): void => setDialog(undefined);
  const trigger = (
    <Button size="sm" variant="ghost" square aria-label={`More for ${name}`}>
      <Ellipsis />
    </Button>
  );

  return (
    <>
      <Menu trigger={trigger}>
        {report && (
          <MenuItem onSelect={() => setDialog("report")}>
            <ClipboardList /> Import report
          </MenuItem>
        )}
        {isManaged && source.origin === "upload" && (
          <MenuItem onSelect={() => chooseFiles(id)}>
            <FilePlus2 /> Add or update files
          </MenuItem>
        )}
        {isManaged && source.hasPreviousVersion && (
          <MenuItem onSelect={() => setDialog("restore")}>
            <Undo2 /> Restore the previous version
          </MenuItem>
        )}
        {isManaged && source.kind === "database" && !source.dialect && (
          <MenuItem asChild>
            <a href={`/api/sources/${key}/download`} download>
              <Download /> Download
            </a>
          </MenuItem>
        )}
        {isManaged && (
          <>
            <MenuItem onSelect={() => setDialog("rename")}>
              <Pencil /> Rename
            </MenuItem>
            <MenuSeparator />
            <MenuItem onSelect={() => setDialog("remove")}>
              <Trash2 /> Remove
            </MenuItem>
          </>
        )}
      </Menu>
      <Dialog open={dialog === "report"} onOpenChange={close} size="lg" title={`Latest import into ${name}`}>
        {report && <ReportView report={report} />}
      </Dialog>
      <Dialog open={dialog === "rename"} onOpenChange={close} title={`Rename ${name}`}>
        <ActionForm
          inDialog
          label="Rename"
          submit={(fields) => renameSource({ key, name: fields.getText("name") })}
          onDone={close}
        >
          <Field label="Name" hint={`Links, tokens and tools go on using its id, ${id}.`}>
            <Input name="name" defaultValue={name} required maxLength={100} />
          </Field>
        </ActionForm>
      </Dialog>
      <Dialog
        open={dialog === "restore"}
        onOpenChange={close}
        title={`Restore ${name}?`}
        description="It goes back to how it was before the latest import or restore. What it holds now is kept as the previous version."
      >
        <ActionForm inDialog label="Restore" submit={() => restoreSourceVersion(key)} onDone={close} />
      </Dialog>
      <ConfirmDialog
        verb="Remove"
        subject={name}
        consequence={consequences[source.origin]}
        run={() => removeSource(key)}
        open={dialog === "remove"}
        onOpenChange={close}
      />
    </>
  );
}
