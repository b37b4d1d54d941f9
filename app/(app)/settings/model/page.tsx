import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { authorizePage } from "@/lib/auth/page";
import {
  applyEnvironment,
  describeModel,
  getCurrentModel,
  getDefaultProviderUrl,
  readSavedModel,
} from "@/lib/models/current";
import type { RemoteModel } from "@/lib/models/providers";
import { type ProviderName, providerNames } from "@/lib/platform/provider-names";
import { getSettings } from "@/lib/platform/settings";
import { ModelForm, type SavedModel } from "./model-form";

export const metadata: Metadata = { title: "Model" };

export default async function ModelPage(): Promise<ReactNode> {
  await authorizePage("admin");
  const choice = getCurrentModel();
  const { label, destination } = describeModel(choice);
  const { model, reasoningEffort, openAiApi } = getSettings();
  const isFixed = model !== undefined;
  const defaultUrls = Object.fromEntries(providerNames.map((name) => [name, getDefaultProviderUrl(name)]));
  const remoteModel = choice.provider === "builtin" ? readSavedModel() : choice;

  return (
    <Section
      title="Who answers"
      description={
        destination
          ? `${label} answers. Each question goes to ${destination} with the schema, sample values, your notes and the first rows of each result.`
          : "The built-in planner answers. It sends nothing anywhere, and declines what it cannot read. Connect a language model to ask anything."
      }
    >
      {isFixed && <Notice>ASKLITE_MODEL chooses the model. Unset it and restart to choose one here.</Notice>}
      <ModelForm
        activeProvider={choice.provider}
        saved={remoteModel && omitKey(applyEnvironment(remoteModel))}
        overrides={{ reasoningEffort, api: openAiApi }}
        defaultUrls={defaultUrls as Record<ProviderName, string>}
        isFixed={isFixed}
      />
    </Section>
  );
}

function omitKey({ key, ...model }: RemoteModel): SavedModel {
  return { ...model, hasKey: Boolean(key) };
}
