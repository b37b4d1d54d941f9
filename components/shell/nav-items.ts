import { Database, LayoutDashboard, Settings } from "lucide-react";
import type { Actor } from "@/lib/auth/actor";

/** The sidebar's links. */
export const navItems = [
  { href: "/data", label: "Data", icon: Database },
  { href: "/boards", label: "Boards", icon: LayoutDashboard },
  { href: "/settings", label: "Settings", icon: Settings },
];

export interface SettingsItem {
  href: string;
  label: string;
  adminOnly?: boolean;
  deployedOnly?: boolean;
}

/** The tabs of the settings pages. /settings redirects to the first one visible to the user. */
export const settingsItems: SettingsItem[] = [
  { href: "/settings/model", label: "Model", adminOnly: true },
  { href: "/settings/search", label: "Search" },
  { href: "/settings/people", label: "People", adminOnly: true },
  { href: "/settings/access", label: "Access", deployedOnly: true },
  { href: "/settings/links", label: "Public links", adminOnly: true, deployedOnly: true },
  { href: "/settings/tokens", label: "API tokens" },
  { href: "/settings/account", label: "Account", deployedOnly: true },
];

export function filterVisibleSettings(items: SettingsItem[], actor: Actor, deployed: boolean): SettingsItem[] {
  return items.filter((item) => (actor.role === "admin" || !item.adminOnly) && (deployed || !item.deployedOnly));
}
