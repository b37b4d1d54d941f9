"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { navItems } from "./nav-items";

const row =
  "flex h-8 items-center gap-2.5 rounded-lg px-2.5 -outline-offset-2 hover:bg-hover aria-[current=page]:bg-hover aria-[current=page]:font-medium";

export function NavList(): ReactNode {
  const pathname = usePathname();
  return (
    <nav aria-label="Pages" className="flex flex-col gap-px px-2">
      {navItems.map(({ href, label, icon: Icon }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          aria-current={pathname.startsWith(href) ? "page" : undefined}
          className={row}
        >
          <Icon className="text-muted" />
          {label}
        </Link>
      ))}
    </nav>
  );
}
