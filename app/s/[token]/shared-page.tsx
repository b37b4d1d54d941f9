import clsx from "clsx";
import type { ReactNode } from "react";
import { Logo } from "@/components/ui/logo";
import type { Share } from "@/lib/shares/store";

interface SharedPageProps {
  share: Share;
  action?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

/** The layout of a shared snapshot. It has no sidebar, since the viewer may be anonymous. */
export function SharedPage({ share, action, wide, children }: SharedPageProps): ReactNode {
  const formattedCreatedAt = new Date(share.createdAt).toLocaleString("en", {
    dateStyle: "long",
    timeStyle: "short",
    timeZone: "UTC",
  });
  return (
    <div className={clsx("mx-auto flex w-full flex-col px-4 pb-16", wide ? "max-w-7xl" : "max-w-4xl")}>
      <header className="flex h-16 items-center justify-between gap-4">
        <a href="/" className="flex rounded-md">
          <Logo />
        </a>
        {action}
      </header>
      <main className="flex flex-col gap-6 pt-6">
        <div className="space-y-1.5 border-b pb-5">
          <h1 className="wrap-anywhere font-semibold text-2xl tracking-tight">{share.title}</h1>
          <p className="text-muted">A read-only copy from {formattedCreatedAt} UTC.</p>
        </div>
        {children}
      </main>
    </div>
  );
}
