import { KeyRound } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ConfirmButton } from "@/components/ui/confirm-dialog";
import { EmptyState, Section } from "@/components/ui/page";
import { ItemList, ListItem } from "@/components/ui/rows";
import { qualifySourceNames, qualifyUserNames } from "@/core/text/qualify-names";
import { hasScope, tokenScopes } from "@/lib/auth/actor";
import { authorizePage } from "@/lib/auth/page";
import { type ApiToken, listTokens } from "@/lib/auth/tokens";
import { listUsers } from "@/lib/auth/users";
import { listSources } from "@/lib/mcp";
import { getBaseUrl } from "@/lib/platform/settings";
import { deleteApiToken } from "./actions";
import { NewTokenButton } from "./new-token-button";

export const metadata: Metadata = { title: "API tokens" };

export default async function TokensPage(): Promise<ReactNode> {
  const actor = await authorizePage("user");
  const tokens = listTokens(actor);
  const sources = qualifySourceNames(await listSources(actor)).map(({ key, name }) => ({ value: key, label: name }));
  return (
    <Section
      title="API tokens"
      description={`A token lets a program act for you. MCP is at ${getBaseUrl()}/api/mcp.`}
      actions={<NewTokenButton scopes={tokenScopes.filter((scope) => hasScope(actor, scope))} sources={sources} />}
    >
      {tokens.length === 0 ? (
        <EmptyState icon={<KeyRound />} title="No tokens yet" />
      ) : (
        <ItemList>
          {tokens.map((token) => (
            <TokenRow key={token.id} token={token} isOwn={token.owner === actor.id} />
          ))}
        </ItemList>
      )}
    </Section>
  );
}

function TokenRow({ token, isOwn }: { token: ApiToken; isOwn: boolean }): ReactNode {
  const details = [
    !isOwn && qualifyUserNames(listUsers()).find(({ id }) => id === token.owner)?.name,
    describeTokenSources(token, isOwn),
    `Created ${new Date(token.createdAt).toLocaleDateString("en", { dateStyle: "medium" })}`,
  ];
  const badges = token.scopes.map((scope) => <Badge key={scope}>{scope}</Badge>);
  return (
    <ListItem title={[token.name, ...badges]} detail={details.filter(Boolean).join(" · ")}>
      <ConfirmButton
        verb="Revoke"
        subject={token.name}
        consequence="Whatever uses this token is refused from now on."
        run={deleteApiToken.bind(null, token.id)}
      />
    </ListItem>
  );
}

/** Source ids are hidden for another user's token, which may name a private upload. */
function describeTokenSources({ sources }: ApiToken, isOwn: boolean): string {
  if (!sources) return "All of its owner's databases";
  return isOwn ? sources.map(({ id }) => id).join(", ") : "Some of its owner's databases";
}
