import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/page";
import { authorizePage } from "@/lib/auth/page";
import { findUser, hasPassword } from "@/lib/auth/users";
import { getSettings } from "@/lib/platform/settings";
import { PasswordForm, SignOutButton } from "./account-forms";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage(): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const user = findUser(actor.id) ?? notFound();
  return (
    <>
      <Section title={user.name} description={user.email} actions={<SignOutButton />} />
      {hasPassword(user.id) ? (
        <Section title="Password" description="Changing it signs you out of other browsers.">
          <div className="max-w-sm">
            <PasswordForm />
          </div>
        </Section>
      ) : (
        <Section
          title="Password"
          description={`You sign in through ${getSettings().oidc?.name ?? "single sign-on"}. For a password, ask an administrator for a reset link.`}
        />
      )}
    </>
  );
}
