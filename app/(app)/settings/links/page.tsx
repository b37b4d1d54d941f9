import { Share2 } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ConfirmButton } from "@/components/ui/confirm-dialog";
import { EmptyState, Section } from "@/components/ui/page";
import { ItemList, ListItem } from "@/components/ui/rows";
import { authorizePage } from "@/lib/auth/page";
import { findUser } from "@/lib/auth/users";
import { listPublicShares, type Share } from "@/lib/shares/store";
import { revokePublicLink } from "./actions";

export const metadata: Metadata = { title: "Public links" };

export default async function PublicLinksPage(): Promise<ReactNode> {
  await authorizePage("admin");
  const shares = listPublicShares();
  return (
    <Section title="Public links" description="Every account's share links that open without signing in.">
      {shares.length === 0 ? (
        <EmptyState icon={<Share2 />} title="No public links" />
      ) : (
        <ItemList>
          {shares.map((share) => (
            <PublicLinkRow key={share.token} share={share} />
          ))}
        </ItemList>
      )}
    </Section>
  );
}

function PublicLinkRow({ share }: { share: Share }): ReactNode {
  const details = [
    share.kind === "thread" ? "Thread" : "Board",
    findUser(share.owner)?.email,
    `Created ${new Date(share.createdAt).toLocaleDateString("en", { dateStyle: "medium" })}`,
  ];
  const link = (
    <a href={`/s/${share.token}`} className="underline underline-offset-2">
      {share.title}
    </a>
  );
  return (
    <ListItem title={link} detail={details.filter(Boolean).join(" · ")}>
      <ConfirmButton
        verb="Revoke"
        subject={`the link to “${share.title}”`}
        consequence={`The link stops working. Its owner keeps the ${share.kind}.`}
        run={revokePublicLink.bind(null, share.token)}
      />
    </ListItem>
  );
}
