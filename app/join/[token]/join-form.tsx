"use client";

import type { ReactNode } from "react";
import { redeemAccountLink } from "@/app/sign-in/actions";
import { NewPasswordField } from "@/components/access/password-field";
import { ActionForm } from "@/components/ui/action-form";
import { Field, Input } from "@/components/ui/input";

export function JoinForm({
  secret,
  email,
  isNew,
}: {
  secret: string;
  email: string | null;
  isNew: boolean;
}): ReactNode {
  return (
    <ActionForm
      label={isNew ? "Create account" : "Set password"}
      submit={({ getText: text }) =>
        redeemAccountLink({ secret, name: text("name"), email: text("email"), password: text("password") })
      }
    >
      {isNew && (
        <Field label="Name">
          <Input name="name" autoComplete="name" required maxLength={100} />
        </Field>
      )}
      <Field label="Email">
        <Input
          name="email"
          type="email"
          autoComplete="username"
          required
          defaultValue={email ?? ""}
          readOnly={!!email}
        />
      </Field>
      <NewPasswordField label="Password" />
    </ActionForm>
  );
}
