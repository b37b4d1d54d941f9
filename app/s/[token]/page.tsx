import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { SharedBoard } from "@/components/boards/shared-board";
import { authorizePage, redirectToSignIn } from "@/lib/auth/page";
import { openShare } from "@/lib/shares/sharing";
import { findSnapshotSource } from "@/lib/shares/threads";
import { ContinueButton } from "./continue-button";
import { SharedPage } from "./shared-page";
import { SharedThread } from "./shared-thread";

export const metadata: Metadata = { title: "Shared", robots: { index: false } };

interface SharePageProps {
  params: Promise<{ token: string }>;
  searchParams: Promise<{ page?: string }>;
}

export default async function SharePage({ params, searchParams }: SharePageProps): Promise<ReactNode> {
  const actor = await authorizePage("public");
  const share = openShare(actor, (await params).token) ?? notFound();
  if (share === "sign_in") return redirectToSignIn();
  if (share.kind === "board") {
    return (
      <SharedPage share={share} wide>
        <SharedBoard {...share.snapshot} />
      </SharedPage>
    );
  }

  const canContinue = actor && (await findSnapshotSource(actor, share.snapshot)) !== undefined;
  return (
    <SharedPage share={share} action={canContinue && <ContinueButton token={share.token} />}>
      <SharedThread messages={share.snapshot.messages} page={(await searchParams).page} />
    </SharedPage>
  );
}
