import { redirect } from "next/navigation";
import { filterVisibleSettings, settingsItems } from "@/components/shell/nav-items";
import { authorizePage } from "@/lib/auth/page";
import { getSettings } from "@/lib/platform/settings";

export default async function SettingsPage(): Promise<never> {
  const [first] = filterVisibleSettings(settingsItems, await authorizePage("user"), getSettings().deployed);
  redirect(first?.href ?? "/");
}
