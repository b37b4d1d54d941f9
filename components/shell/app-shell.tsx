"use client";

import clsx from "clsx";
import { MenuIcon, X } from "lucide-react";
import Link from "next/link";
import { type MouseEvent, type ReactNode, useState } from "react";
import { Button, getButtonClassName } from "@/components/ui/button";
import { Logo } from "@/components/ui/logo";

/** A sidebar beside the page. On a phone it is a bar, whose button swaps the page for the sidebar's links. */
export function AppShell({ sidebar, children }: { sidebar: ReactNode; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);

  function closeOnLink({ target }: MouseEvent): void {
    if (target instanceof Element && target.closest("a")) setOpen(false);
  }

  return (
    <div className="flex h-dvh flex-col md:flex-row print:block print:h-auto">
      <a
        href="#main"
        className={clsx(getButtonClassName(), "fixed top-2 left-2 z-50 not-focus:-translate-y-16 print:hidden")}
      >
        Skip to content
      </a>
      <aside
        aria-label="Sidebar"
        onClickCapture={closeOnLink}
        className={clsx(
          "flex min-h-0 flex-col bg-sunken max-md:border-b md:w-64 md:border-r print:hidden",
          open && "max-md:flex-1",
        )}
      >
        <div className="flex h-12 shrink-0 items-center justify-between pr-2 pl-4 md:h-14">
          <Link href="/" prefetch={false} className="flex rounded-md">
            <Logo />
          </Link>
          <Button
            variant="ghost"
            square
            aria-label="Menu"
            aria-expanded={open}
            className="md:hidden"
            onClick={() => setOpen(!open)}
          >
            {open ? <X /> : <MenuIcon />}
          </Button>
        </div>
        <div className={clsx("flex min-h-0 flex-1 flex-col gap-3", !open && "max-md:hidden")}>{sidebar}</div>
      </aside>
      <main
        id="main"
        className={clsx(
          "relative flex min-h-0 min-w-0 flex-1 flex-col overflow-y-auto print:overflow-visible",
          open && "max-md:hidden",
        )}
      >
        {children}
      </main>
    </div>
  );
}
