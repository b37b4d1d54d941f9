import { z } from "zod";
import { AskliteError } from "@/core/contract/errors";
import type { Actor } from "@/lib/auth/actor";
import { authorize } from "@/lib/auth/authorize";
import { prepareStatement } from "@/lib/platform/history/database";
import { openAiApis, providerNames, reasoningEfforts } from "@/lib/platform/provider-names";
import { getSettings } from "@/lib/platform/settings";
import { applyEnvironment, getDefaultProviderUrl, isSameServer, readSavedModel, type SavedChoice } from "./current";
import { fetchModelIds } from "./list-models";
import type { RemoteModel } from "./providers";
import { type ConnectionTestResult, testConnection } from "./test-connection";

export const serverFormSchema = z.object({
  provider: z.enum(providerNames),
  /** Empty selects the provider's default URL. */
  url: z.literal("").or(z.url({ protocol: /^https?$/, error: "must start with http:// or https://" })),
  /** Empty keeps the saved key. */
  key: z
    .string()
    .trim()
    .regex(/^[!-~]*$/, "must have only ASCII characters, and no spaces"),
});

const remoteFormSchema = serverFormSchema.extend({
  model: z.string().trim().min(1, "is required").max(200),
  reasoningEffort: z.enum(reasoningEfforts).optional(),
  api: z.enum(openAiApis).optional(),
});

export const modelFormSchema = z.discriminatedUnion("provider", [
  z.object({ provider: z.literal("builtin") }),
  remoteFormSchema,
]);

export type ModelForm = z.infer<typeof modelFormSchema>;

export function saveModel(actor: Actor, form: ModelForm): void {
  authorize(actor, "admin");
  if (getSettings().model) {
    throw new AskliteError("conflict", "ASKLITE_MODEL chooses the model.", "Unset it and restart to choose here.");
  }
  const choice: SavedChoice =
    form.provider === "builtin" ? { provider: "builtin", inactiveModel: readSavedModel() } : toRemoteModel(form);
  prepareStatement("REPLACE INTO model_choice VALUES (1, ?)").run(JSON.stringify(choice));
}

export async function testModel(actor: Actor, form: ModelForm): Promise<ConnectionTestResult> {
  authorize(actor, "admin");
  if (form.provider === "builtin") throw new AskliteError("invalid_request", "The built-in planner needs no test.");
  return testConnection(applyEnvironment(toRemoteModel(form)));
}

export async function listModels(actor: Actor, form: z.infer<typeof serverFormSchema>): Promise<string[]> {
  authorize(actor, "admin");
  return fetchModelIds(applyEnvironment(toRemoteModel({ ...form, model: "" })));
}

/** A saved key is reused only for the provider and server that it was saved for. */
function toRemoteModel(form: z.infer<typeof remoteFormSchema>): RemoteModel {
  const { provider } = form;
  const url = form.url.replace(/\/+$/, "") || getDefaultProviderUrl(provider);
  const saved = readSavedModel();
  const savedKey = saved?.provider === provider && isSameServer(provider, saved.url, url) ? saved.key : undefined;
  return { ...form, url, key: form.key || savedKey };
}
