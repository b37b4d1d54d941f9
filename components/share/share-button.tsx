"use client";

import { Share2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { createShareLink, listShareLinks, revokeShareLink, type SharingState } from "@/app/s/actions";
import { ActionForm } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { CopyField } from "@/components/ui/copy-field";
import { Dialog } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/spinner";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import type { BoardRequest } from "@/lib/boards/board-request";
import type { Audience } from "@/lib/shares/kinds";
import type { ShareTarget } from "@/lib/shares/store";

const audienceNames: Record<Audience, string> = { members: "Members only", anyone: "Anyone with the link" };

export function ShareDialog(props: { title: string; description?: string; children: ReactNode }): ReactNode {
  const trigger = (
    <Button size="sm">
      <Share2 />
      Share
    </Button>
  );
  return <Dialog {...props} trigger={trigger} />;
}

export function ShareButton(target: ShareTarget): ReactNode {
  return (
    <ShareDialog
      title={`Share this ${target.kind}`}
      description="A link shows it as it is now, rows included. It runs nothing, and later changes stay private."
    >
      <ShareLinks {...target} />
    </ShareDialog>
  );
}

export function ShareLinks({ kind, id, request }: ShareTarget & { request?: BoardRequest }): ReactNode {
  const [sharing, setSharing] = useState<SharingState>();
  useEffect(() => {
    unwrapActionResult(listShareLinks({ kind, id })).then(setSharing);
  }, [kind, id]);
  if (!sharing) return <Spinner />;

  const target = { kind, id };
  const revoke = async (token: string): Promise<void> =>
    setSharing((await unwrapActionResult(revokeShareLink({ target, token }))) ?? sharing);
  return (
    <>
      {sharing.isLoopbackOnly && (
        <Notice>The link works only on this machine. To reach others, deploy Asklite with ASKLITE_PUBLIC_URL.</Notice>
      )}
      <ActionForm
        label="Create link"
        submit={({ getText: text }) =>
          createShareLink({ target, request, audience: text("audience") === "anyone" ? "anyone" : "members" })
        }
        onDone={setSharing}
      >
        {sharing.hasMembers && (
          <Field label="Who can open it" hint="Administrators can open and revoke a link that is for anyone.">
            <Select name="audience">
              <option value="members">{audienceNames.members}</option>
              <option value="anyone">{audienceNames.anyone}</option>
            </Select>
          </Field>
        )}
      </ActionForm>
      {sharing.links.map(({ token, url, audience, createdAt }) => (
        <div key={token} className="space-y-1.5 border-t pt-4">
          <CopyField label="Link" value={url} />
          <div className="flex items-center justify-between gap-2 text-muted text-xs">
            <span>
              {sharing.hasMembers && `${audienceNames[audience]} · `}
              {new Date(createdAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
            </span>
            <Button size="sm" onClick={() => revoke(token)}>
              Revoke
            </Button>
          </div>
        </div>
      ))}
    </>
  );
}
