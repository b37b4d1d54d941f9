import clsx from "clsx";
import type { ReactNode } from "react";
import { LogoMark } from "./logo";

interface TitledProps {
  title: ReactNode;
  description?: ReactNode;
  children?: ReactNode;
}

interface TitledPropsWithActions extends TitledProps {
  actions?: ReactNode;
}

/** The frame of a page beside the sidebar. Its children are usually Sections. */
export function Page({
  title,
  description,
  actions,
  wide,
  children,
}: TitledPropsWithActions & { wide?: boolean }): ReactNode {
  return (
    <div
      className={clsx(
        "mx-auto flex w-full flex-col gap-8 px-4 py-6 sm:px-8 sm:py-10 print:p-0",
        wide ? "max-w-7xl" : "max-w-4xl",
      )}
    >
      <header className="flex flex-wrap items-start justify-between gap-4">
        <div className="min-w-0 space-y-1.5">
          <h1 className="wrap-anywhere font-semibold text-2xl tracking-tight">{title}</h1>
          {description && <p className="max-w-2xl text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Section({ title, description, actions, children }: TitledPropsWithActions): ReactNode {
  return (
    <section className="flex flex-col gap-3">
      <div className="flex flex-wrap items-end justify-between gap-3">
        <div className="min-w-0 space-y-0.5">
          <h2 className="wrap-anywhere font-semibold text-base">{title}</h2>
          {description && <p className="max-w-2xl text-muted">{description}</p>}
        </div>
        {actions && <div className="flex items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** The placeholder for an empty list. `children` are the controls that add an item. */
export function EmptyState({ icon, title, description, children }: TitledProps & { icon?: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col items-center gap-1 rounded-xl border border-dashed px-6 py-10 text-center">
      {icon && <span className="mb-2 rounded-full bg-accent-soft p-3 text-accent [&>svg]:size-5">{icon}</span>}
      <p className="font-medium">{title}</p>
      {description && <p className="max-w-sm text-muted">{description}</p>}
      {children && <div className="mt-3">{children}</div>}
    </div>
  );
}

/** A small page with no sidebar, such as sign-in. */
export function StandalonePage({ title, description, children }: TitledProps): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col justify-center gap-6 px-4 pt-8 pb-24">
      <LogoMark className="size-10" />
      <div className="space-y-1.5">
        <h1 className="font-semibold text-2xl tracking-tight">{title}</h1>
        {description && <p className="wrap-anywhere text-muted">{description}</p>}
      </div>
      {children}
    </main>
  );
}
