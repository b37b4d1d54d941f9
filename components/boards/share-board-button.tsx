import { type ReactNode, useEffect, useState, useTransition } from "react";
import { addViewer, getLiveSharing, type LiveSharingState, removeViewer } from "@/app/(app)/boards/actions";
import { ShareDialog, ShareLinks } from "@/components/share/share-button";
import { Button } from "@/components/ui/button";
import { CopyField } from "@/components/ui/copy-field";
import { Field, Select } from "@/components/ui/input";
import { OptionList } from "@/components/ui/option-list";
import { Spinner } from "@/components/ui/spinner";
import { unwrapActionResult } from "@/components/ui/unwrap-action-result";
import type { BoardAudience } from "@/lib/boards/viewers";
import type { ActionResult } from "@/lib/platform/action-result";
import { createBoardRequest } from "./create-board-request";

interface ShareBoardProps {
  id: string;
  search: string;
  hasMembers: boolean;
}

function formatNames(sources: BoardAudience["missingSources"]): string {
  return new Intl.ListFormat("en").format(sources.map(({ name }) => name));
}

function LiveSharing({ id, search }: ShareBoardProps): ReactNode {
  const [sharing, setSharing] = useState<LiveSharingState>();
  const [selectedGrantee, setSelectedGrantee] = useState<string>();
  const [isBusy, startTransition] = useTransition();
  useEffect(() => void unwrapActionResult(getLiveSharing({ id })).then(setSharing), [id]);
  if (!sharing) return <Spinner />;

  function applyChange(change: () => Promise<ActionResult<LiveSharingState>>): void {
    startTransition(async () => setSharing((await unwrapActionResult(change())) ?? sharing));
  }

  const { audiences, url } = sharing;
  const viewers = audiences.filter(({ isViewer }) => isViewer);
  const { grantee, isViewer, missingSources } = (audiences.find((item) => item.grantee === selectedGrantee) ??
    audiences[0]) as BoardAudience;
  const grantableSources = missingSources.filter(({ canGrant }) => canGrant);
  const share = (grantsSources: boolean): void => applyChange(() => addViewer({ id, grantee, grantsSources }));
  return (
    <>
      <Field label="Share with">
        <Select value={grantee} onChange={({ target }) => setSelectedGrantee(target.value)}>
          <OptionList options={Object.fromEntries(audiences.map((item) => [item.grantee, item.label]))} />
        </Select>
      </Field>
      {missingSources.length > 0 && (
        <p className="text-muted text-xs">
          Without access to {formatNames(missingSources)}, its tiles stay hidden. With access, a member can query all of
          it.
        </p>
      )}
      <div className="flex flex-wrap justify-end gap-2 empty:hidden">
        {!isViewer && (
          <Button
            variant={grantableSources.length > 0 ? "secondary" : "primary"}
            disabled={isBusy}
            onClick={() => share(false)}
          >
            Share the board
          </Button>
        )}
        {grantableSources.length > 0 && (
          <Button variant="primary" disabled={isBusy} onClick={() => share(true)}>
            Share and give access
          </Button>
        )}
      </div>
      {viewers.length > 0 && <CopyField label="Live link" value={search ? `${url}?${search}` : url} />}
      {viewers.map((viewer) => (
        <div key={viewer.grantee} className="flex items-center justify-between gap-2">
          <span className="wrap-anywhere">{viewer.label}</span>
          <Button
            size="sm"
            aria-label={`Stop sharing with ${viewer.label}`}
            onClick={() => applyChange(() => removeViewer({ id, grantee: viewer.grantee }))}
          >
            Stop sharing
          </Button>
        </div>
      ))}
    </>
  );
}

function SharingSection(props: { title: string; description: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={props.title} className="flex flex-col gap-3 not-first:border-t not-first:pt-4">
      <div>
        <h3 className="font-semibold">{props.title}</h3>
        <p className="text-muted">{props.description}</p>
      </div>
      {props.children}
    </section>
  );
}

export function ShareBoardButton(props: ShareBoardProps): ReactNode {
  return (
    <ShareDialog title="Share this board">
      {props.hasMembers && (
        <SharingSection title="Live" description="Members see current data under their own access, and cannot edit.">
          <LiveSharing {...props} />
        </SharingSection>
      )}
      <SharingSection title="Snapshot" description="A link shows the rows as they are now, under the current filters.">
        <ShareLinks kind="board" id={props.id} request={createBoardRequest(props.search)} />
      </SharingSection>
    </ShareDialog>
  );
}
