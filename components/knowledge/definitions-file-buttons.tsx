"use client";

import { type ReactNode, useState } from "react";
import { exportDefinitions, importDefinitions } from "@/app/(app)/data/[id]/definitions/actions";
import { ActionForm, type FormFields } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox, Field } from "@/components/ui/input";
import { saveFile } from "@/components/ui/save-file";
import { showToast } from "@/components/ui/toast";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import { formatCount, formatNumber } from "@/core/text/format-text";

/** Below the body size limit of a server action. */
const maxFileBytes = 500_000;

export function DefinitionsFileButtons({ database }: { database: string }): ReactNode {
  const [isImporting, setIsImporting] = useState(false);
  const [file, setFile] = useState<File>();

  async function downloadFile(): Promise<void> {
    const exported = await unwrapActionResult(exportDefinitions({ database }));
    if (exported) saveFile(new Blob([exported.text], { type: "application/yaml" }), `${database}.definitions.yaml`);
  }

  async function importFile({ getText }: FormFields): ReturnType<typeof importDefinitions> {
    if (file && file.size > maxFileBytes) {
      const message = `${file.name} has ${formatNumber(file.size)} bytes; the limit is ${formatNumber(maxFileBytes)}.`;
      return { error: { code: "too_large", message } };
    }
    return importDefinitions({
      database,
      text: (await file?.text()) ?? "",
      removesOthers: getText("removesOthers") !== "",
    });
  }

  function reportImport({ definitionCount, problemCount }: { definitionCount: number; problemCount: number }): void {
    setIsImporting(false);
    const problemText = problemCount > 0 ? ` ${formatCount(problemCount, "problem")} to correct.` : "";
    showToast(`Imported ${formatCount(definitionCount, "definition")}.${problemText}`);
  }

  return (
    <>
      <Button onClick={downloadFile}>Export</Button>
      <Dialog
        title="Import definitions"
        description="Each definition in the file replaces the one with the same name."
        trigger={<Button>Import</Button>}
        open={isImporting}
        onOpenChange={setIsImporting}
      >
        <ActionForm inDialog label="Import" submit={importFile} onDone={reportImport}>
          <Field label="Definitions file">
            <input
              type="file"
              required
              accept=".yaml,.yml,.json"
              onChange={({ target }) => setFile(target.files?.[0])}
              className="file:mr-3 file:h-9 file:rounded-lg file:border file:px-3.5 file:font-medium"
            />
          </Field>
          <Checkbox name="removesOthers" label="Delete the definitions that are not in the file" />
        </ActionForm>
      </Dialog>
    </>
  );
}
