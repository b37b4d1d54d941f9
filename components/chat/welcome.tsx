import Link from "next/link";
import type { ReactNode } from "react";
import { AddFilesCard } from "@/components/files/add-files-buttons";
import { LogoMark } from "@/components/ui/logo";
import { buildNewChatUrl, type SourceOption } from "@/lib/threads/source-option";

function getIntroText(source: SourceOption, sourceOptions: SourceOption[]): string {
  if (sourceOptions.every(({ kind }) => kind === "all")) {
    return "Nothing has been shared with you yet. Ask an administrator for a database, or add a file of your own.";
  }
  return source.kind === "database"
    ? "Put it in plain words. You get the SQL, the rows, a chart and an answer."
    : "Say what you are looking for. You get the best matches, and where each is from.";
}

export function Greeting({
  source,
  sourceOptions,
}: {
  source: SourceOption;
  sourceOptions: SourceOption[];
}): ReactNode {
  return (
    <div className="mx-auto w-full max-w-3xl px-5 pt-2 pb-6 sm:px-6 sm:pt-[9vh]">
      <LogoMark className="mb-5 size-10 max-md:hidden" />
      <h1 className="wrap-anywhere font-semibold text-2xl tracking-tight sm:text-3xl">
        Ask about <span className="text-accent">{source.kind === "all" ? "all your sources" : source.name}</span>
      </h1>
      <p className="mt-2 text-base text-muted">{getIntroText(source, sourceOptions)}</p>
    </div>
  );
}

interface QuickStartProps {
  suggestions: ReactNode;
  otherSamples: SourceOption[];
}

/** The ways to start: a suggested question, a file of one's own, or a sample. */
export function QuickStart({ suggestions, otherSamples }: QuickStartProps): ReactNode {
  return (
    <div className="mx-auto flex w-full max-w-3xl flex-col gap-8 px-3 pt-4 pb-8 sm:px-4">
      {suggestions && <div className="min-h-30">{suggestions}</div>}
      <div className="flex flex-col gap-3">
        <AddFilesCard />
        {otherSamples.length > 0 && (
          <p className="flex gap-2 px-2 text-muted text-xs">
            Or try a sample:
            {otherSamples.map(({ id, name }) => (
              <Link key={id} href={buildNewChatUrl(id)} prefetch={false} className="link">
                {name}
              </Link>
            ))}
          </p>
        )}
      </div>
    </div>
  );
}
