"use client";

import type { ReactNode } from "react";
import { CheckboxList, type CheckboxOption } from "@/components/access/checkbox-list";
import { SecretDialog } from "@/components/access/secret-dialog";
import { Field, Input } from "@/components/ui/input";
import type { TokenScope } from "@/lib/auth/actor";
import { issueApiToken } from "./actions";

const scopeDescriptions: Record<TokenScope, string> = {
  "mcp.search": "Search and structured queries",
  "mcp.sql": "Read schemas and run SELECT",
  "mcp.write": "Change data, with no approval",
  ask: "Ask questions in plain language",
};

export function NewTokenButton({ scopes, sources }: { scopes: TokenScope[]; sources: CheckboxOption[] }): ReactNode {
  const scopeChoices = scopes.map((scope) => ({ value: scope, label: `${scopeDescriptions[scope]} (${scope})` }));
  return (
    <SecretDialog
      primary
      triggerLabel="New token"
      title="New API token"
      secretLabel="Token"
      instructions="Copy it now: it is not stored, so it cannot be shown again."
      create={({ getText: text, getCheckedValues: ticked }) =>
        issueApiToken({ name: text("name"), scopes: ticked("scopes") as TokenScope[], sources: ticked("sources") })
      }
    >
      <Field label="Name">
        <Input name="name" required maxLength={100} placeholder="What will use it" autoComplete="off" />
      </Field>
      <CheckboxList legend="Scopes" name="scopes" choices={scopeChoices} />
      <CheckboxList
        legend="Only these databases"
        hint="With none ticked, it reaches all that you may use."
        name="sources"
        choices={sources}
      />
    </SecretDialog>
  );
}
