"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import type { SettingsItem } from "./nav-items";

export function SettingsTabs({ items }: { items: SettingsItem[] }): ReactNode {
  const pathname = usePathname();
  return (
    <nav aria-label="Settings" className="-mt-4 flex flex-wrap gap-x-3 border-b max-sm:text-[0.8125rem] sm:gap-x-5">
      {items.map(({ href, label }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          aria-current={pathname.startsWith(href) ? "page" : undefined}
          className="whitespace-nowrap border-transparent border-b-2 py-2.5 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current=page]:border-accent aria-[current=page]:text-ink"
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
