"use client";

import type { ReactNode } from "react";
import { ActionForm } from "@/components/ui/action-form";
import { Field, Input } from "@/components/ui/input";
import { signIn } from "./actions";

/** Setting the session cookie makes Next re-render the page, which then redirects. */
export function SignInForm(): ReactNode {
  return (
    <ActionForm
      label="Sign in"
      submit={({ getText: text }) => signIn({ email: text("email"), password: text("password") })}
    >
      <Field label="Email">
        <Input name="email" type="email" autoComplete="username" required />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
    </ActionForm>
  );
}
