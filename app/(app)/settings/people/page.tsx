import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ConfirmButton } from "@/components/ui/confirm-dialog";
import { EmptyState, Section } from "@/components/ui/page";
import { ItemList, ListItem } from "@/components/ui/rows";
import type { Source } from "@/core/contract/sources";
import { formatCount, formatNumber } from "@/core/text/format-text";
import { qualifySourceNames, qualifyUserNames } from "@/core/text/qualify-names";
import { type AccountLink, listInvitations } from "@/lib/auth/accounts/links";
import { type Actor, everyoneGrantee, localActor } from "@/lib/auth/actor";
import { listGrantees, listManagedSources } from "@/lib/auth/grants";
import { authorizePage } from "@/lib/auth/page";
import { listUsers, type User } from "@/lib/auth/users";
import { listSources } from "@/lib/mcp";
import { getSettings } from "@/lib/platform/settings";
import { type AccountUsage, listUsage } from "@/lib/threads/usage";
import { deleteUserAccount } from "./actions";
import { InviteButton, ResetPasswordButton, RoleSelect } from "./user-controls";

export const metadata: Metadata = { title: "People" };

export default async function UsersPage(): Promise<ReactNode> {
  const actor = await authorizePage("admin");
  if (!getSettings().deployed) {
    const description = "To invite others, start Asklite with ASKLITE_PUBLIC_URL and ASKLITE_DATA_DIR set.";
    return <EmptyState title="This Asklite is yours alone" description={description} />;
  }

  const restrictedSources = qualifySourceNames(await listManagedSources(actor)).filter(
    (source) => !listGrantees(source).includes(everyoneGrantee),
  );
  const allSources = await listSources(localActor);
  const usage = listUsage(actor);
  const describeOwnerUsage = (id: string): string => describeUsage(usage.find(({ owner }) => owner === id));
  const domains = getSettings().oidc?.domains.join(" or ");
  const admission = domains
    ? `Anyone with a verified address at ${domains} joins as a member, and others by invitation.`
    : "Nobody joins without an invitation.";
  const jwtUsage = usage.filter(({ owner }) => owner.startsWith("jwt:"));
  return (
    <Section
      title="People"
      description={`${admission} Usage is for the last 30 days.`}
      actions={<InviteButton sources={restrictedSources.map(({ key, name }) => ({ value: key, label: name }))} />}
    >
      <ItemList>
        {qualifyUserNames(listUsers()).map((user) => (
          <ListItem key={user.id} title={user.name} detail={`${user.email} · ${describeOwnerUsage(user.id)}`}>
            {[localActor.id, actor.id].includes(user.id) ? <Badge>Administrator</Badge> : <UserControls user={user} />}
          </ListItem>
        ))}
        {listInvitations().map((invitation) => (
          <ListItem
            key={invitation.userId}
            title={invitation.email}
            detail={describeInvitation(actor, invitation, allSources)}
          >
            <ConfirmButton
              verb="Withdraw"
              subject={`the invitation of ${invitation.email}`}
              consequence="Its link stops working."
              run={deleteUserAccount.bind(null, invitation.userId)}
            />
          </ListItem>
        ))}
        {jwtUsage.map(({ owner }) => (
          <ListItem key={owner} title={owner} detail={`From the JWT issuer · ${describeOwnerUsage(owner)}`} />
        ))}
      </ItemList>
    </Section>
  );
}

function UserControls({ user }: { user: User }): ReactNode {
  return (
    <>
      <RoleSelect user={user} />
      <ResetPasswordButton user={user} />
      <ConfirmButton
        verb="Remove"
        subject={user.name}
        consequence="Their threads, boards, share links and tokens are deleted. Their uploads pass to the administrators."
        run={deleteUserAccount.bind(null, user.id)}
      />
    </>
  );
}

/** Sources that `viewer` cannot use are counted and not named: they are another administrator's uploads. */
function describeInvitation(viewer: Actor, { userId, role }: AccountLink, allSources: Source[]): string {
  const granted = allSources.filter((source) => listGrantees(source).includes(userId));
  const names = qualifySourceNames(allSources.filter(({ key }) => viewer.sources?.includes(key)))
    .filter(({ key }) => granted.some((source) => source.key === key))
    .map(({ name }) => name);
  if (names.length < granted.length) names.push(formatCount(granted.length - names.length, "private upload"));
  const grants = names.length > 0 ? `May also use ${names.join(", ")}` : "No additional databases";
  return `Invited as ${role === "admin" ? "an administrator" : "a member"}, and has not joined yet · ${grants}`;
}

function describeUsage(usage: AccountUsage | undefined): string {
  if (!usage) return "No questions";
  const { questions, inputTokens, outputTokens } = usage;
  return `${formatCount(questions, "question")} · ${formatNumber(inputTokens)} tokens in, ${formatNumber(outputTokens)} out`;
}
