import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { StandalonePage } from "@/components/ui/page";
import { getRejectionMessage } from "@/lib/auth/accounts/oidc-rejections";
import { localActor } from "@/lib/auth/actor";
import { authorizePage } from "@/lib/auth/page";
import { findUser } from "@/lib/auth/users";
import { getSettings } from "@/lib/platform/settings";
import { toNextPath } from "./next-path";
import { ProviderForm } from "./provider-form";
import { SignInForm } from "./sign-in-form";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage(props: {
  searchParams: Promise<{ next?: string; error?: string }>;
}): Promise<ReactNode> {
  const actor = await authorizePage("public");
  const { next, error } = await props.searchParams;
  if (actor && !actor.scopes) redirect(toNextPath(next));
  const { oidc } = getSettings();

  if (!findUser(localActor.id)) {
    return (
      <StandalonePage
        title="Not set up yet"
        description="Open the set-up link that the server printed as it started."
      />
    );
  }
  return (
    <StandalonePage title="Sign in to Asklite">
      {oidc && error && <Notice tone="danger">{getRejectionMessage(String(error))}</Notice>}
      {oidc && <ProviderForm name={oidc.name} next={toNextPath(next)} />}
      <SignInForm />
      <p className="text-muted">No account, or lost your password? Ask an administrator for a link.</p>
    </StandalonePage>
  );
}
