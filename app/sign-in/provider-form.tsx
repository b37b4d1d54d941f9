"use client";

import type { ReactNode } from "react";
import { ActionForm } from "@/components/ui/action-form";
import { signInWithProvider } from "./actions";

/** The button for the OIDC provider, and the divider above the password form. */
export function ProviderForm({ name, next = "/" }: { name: string; next?: string }): ReactNode {
  return (
    <>
      <ActionForm
        label={`Continue with ${name}`}
        submit={() => signInWithProvider({ next })}
        onDone={(url) => window.location.assign(url)}
      />
      <p className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-t after:flex-1 after:border-t">
        or use a password
      </p>
    </>
  );
}
