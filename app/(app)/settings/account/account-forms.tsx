"use client";

import type { ReactNode } from "react";
import { changePassword, signOut } from "@/app/sign-in/actions";
import { NewPasswordField } from "@/components/access/password-field";
import { ActionForm } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/input";
import { showToast } from "@/components/ui/toast";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";

export function PasswordForm(): ReactNode {
  return (
    <ActionForm
      label="Change password"
      submit={({ getText: text }) => changePassword({ current: text("current"), password: text("password") })}
      onDone={() => showToast("Password changed")}
    >
      <Field label="Current password">
        <Input name="current" type="password" autoComplete="current-password" required />
      </Field>
      <NewPasswordField label="New password" />
    </ActionForm>
  );
}

export function SignOutButton(): ReactNode {
  function handleClick(): void {
    // Deletes this tab's unsent drafts.
    sessionStorage.clear();
    unwrapActionResult(signOut());
  }
  return <Button onClick={handleClick}>Sign out</Button>;
}
