import type { ReactNode } from "react";
import { filterVisibleSettings, settingsItems } from "@/components/shell/nav-items";
import { SettingsTabs } from "@/components/shell/settings-tabs";
import { Page } from "@/components/ui/page";
import { authorizePage } from "@/lib/auth/page";
import { getSettings } from "@/lib/platform/settings";

export default async function SettingsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await authorizePage("user");
  return (
    <Page title="Settings">
      <SettingsTabs items={filterVisibleSettings(settingsItems, actor, getSettings().deployed)} />
      {children}
    </Page>
  );
}
