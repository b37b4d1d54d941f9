import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EmptyState, Section } from "@/components/ui/page";
import { ItemList } from "@/components/ui/rows";
import type { Source } from "@/core/contract/sources";
import { qualifySourceNames, qualifyUserNames } from "@/core/text/qualify-names";
import { everyoneGrantee, issuerGrantee } from "@/lib/auth/actor";
import { canManageSource, listGrantees, listManagedSources } from "@/lib/auth/grants";
import { authorizePage } from "@/lib/auth/page";
import { listUsers, type User } from "@/lib/auth/users";
import { getSettings } from "@/lib/platform/settings";
import { GrantCheckbox } from "./grant-checkbox";

export const metadata: Metadata = { title: "Access" };

export default async function AccessPage(): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const sources = qualifySourceNames(await listManagedSources(actor));
  const users = qualifyUserNames(listUsers());
  if (sources.length === 0) {
    return (
      <EmptyState title="Nothing of yours to share" description="What you upload is private until you share it here." />
    );
  }
  return (
    <Section title="Who may use each database" description="A change counts from their next request.">
      <ItemList>
        {sources.map((source) => (
          <SourceGrants key={source.key} source={source} people={users} />
        ))}
      </ItemList>
    </Section>
  );
}

function SourceGrants({ source, people: users }: { source: Source; people: User[] }): ReactNode {
  const { jwt } = getSettings();
  const grantees = listGrantees(source);
  const renderCheckbox = (grantee: string, label: string, implied?: boolean): ReactNode => (
    <GrantCheckbox
      key={grantee}
      sourceKey={source.key}
      granted={grantees.includes(grantee)}
      {...{ grantee, label, implied }}
    />
  );
  return (
    <li className="px-4 py-3">
      <fieldset className="flex flex-wrap gap-x-6 gap-y-1">
        <legend className="wrap-anywhere mb-1 font-medium">{source.name}</legend>
        {renderCheckbox(everyoneGrantee, "Every member")}
        {users.map((user) =>
          renderCheckbox(user.id, user.name, grantees.includes(everyoneGrantee) || canManageSource(user, source)),
        )}
        {jwt && renderCheckbox(issuerGrantee, `JWTs from ${jwt.issuer}`)}
      </fieldset>
    </li>
  );
}
