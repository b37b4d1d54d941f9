import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { StandalonePage } from "@/components/ui/page";
import { findLink } from "@/lib/auth/accounts/links";
import { authorizePage } from "@/lib/auth/page";
import { getSettings } from "@/lib/platform/settings";
import { ProviderForm } from "../../sign-in/provider-form";
import { JoinForm } from "./join-form";

export const metadata: Metadata = { title: "Your account" };

const headingsByLinkKind = {
  setup: { title: "Set up Asklite", description: "This account is the administrator's. It invites the others." },
  invitation: { title: "Join Asklite", description: "Choose a password to finish your account." },
  reset: { title: "Choose a new password", description: "You will be signed out everywhere else." },
};

export default async function JoinPage({ params }: { params: Promise<{ token: string }> }): Promise<ReactNode> {
  const actor = await authorizePage("public");
  const { token } = await params;
  const link = findLink(token);
  const { oidc } = getSettings();
  // Also redirects a user who has just redeemed the link.
  if (!link && actor) redirect("/");
  if (!link) {
    return (
      <StandalonePage title="This link no longer works" description="It was used or has expired. Ask for a new one.">
        <a href="/sign-in" className="link">
          Sign in
        </a>
      </StandalonePage>
    );
  }
  return (
    <StandalonePage {...headingsByLinkKind[link.kind]}>
      {oidc && link.kind === "invitation" && <ProviderForm name={oidc.name} />}
      <JoinForm secret={token} email={link.email} isNew={link.kind !== "reset"} />
    </StandalonePage>
  );
}
