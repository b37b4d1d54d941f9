"use client";

import { Server } from "lucide-react";
import { type ReactNode, useState, useTransition } from "react";
import { addConnection, testConnection } from "@/app/(app)/data/actions";
import { ActionForm } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox, Field, Input } from "@/components/ui/input";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import type { ActionResult } from "@/lib/platform/action-result";
import { catchNetworkError } from "@/lib/platform/http/browser";
import type { ConnectionTest } from "@/lib/sources/connections";

const urlHint = (
  <>
    Also <code>mysql://USER:PASSWORD@HOST/DATABASE</code> and <code>trino://USER@HOST:PORT/CATALOG/SCHEMA</code>. It is
    stored encrypted and never shown again.
  </>
);

export function AddConnectionDialog(): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const trigger = (
    <Button>
      <Server /> Add a connection
    </Button>
  );
  return (
    <Dialog
      open={isOpen}
      onOpenChange={setIsOpen}
      trigger={trigger}
      ignoreOutsideClick
      title="Add a connection"
      description="PostgreSQL, MySQL, MariaDB or Trino. Queries run on the server, and only read."
    >
      <ConnectionForm onDone={() => setIsOpen(false)} />
    </Dialog>
  );
}

function ConnectionForm({ onDone }: { onDone: () => void }): ReactNode {
  const [url, setUrl] = useState("");
  const [latestTest, setLatestTest] = useState<{ url: string; result: ActionResult<ConnectionTest> }>();
  const [isTesting, startTransition] = useTransition();
  const test = latestTest?.url === url ? latestTest.result : undefined;

  function runTest(): void {
    startTransition(async () => setLatestTest({ url, result: await catchNetworkError(testConnection(url)) }));
  }

  return (
    <ActionForm
      inDialog
      label="Add"
      submit={(fields) => addConnection({ url, schemas: test?.data && fields.getCheckedValues("schemas") })}
      onDone={onDone}
    >
      <Field label="Connection URL" hint={urlHint}>
        <Input
          value={url}
          onChange={(event) => setUrl(event.target.value)}
          placeholder="postgres://USER:PASSWORD@HOST/DATABASE"
          required
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
        />
      </Field>
      <Button className="self-start" busy={isTesting} disabled={!url.trim()} onClick={runTest}>
        Test connection
      </Button>
      {test?.error && <ErrorNotice error={test.error} />}
      {test?.data && <SchemaChoice {...test.data} />}
    </ActionForm>
  );
}

function SchemaChoice({ location, schemas }: ConnectionTest): ReactNode {
  return (
    <>
      <Notice tone="success">Connected to {location}.</Notice>
      <fieldset>
        <legend className="mb-1.5 font-medium">Schemas that can be read</legend>
        <div className="max-h-48 overflow-auto">
          {schemas.map(({ name, isSelected, isRequired }) => (
            <Checkbox
              key={name}
              name="schemas"
              value={name}
              label={name}
              defaultChecked={isSelected}
              disabled={isRequired}
            />
          ))}
        </div>
      </fieldset>
    </>
  );
}
