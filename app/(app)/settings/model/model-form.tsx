"use client";

import { type ReactNode, useEffect, useRef, useState, useTransition } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/input";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { OptionList } from "@/components/ui/option-list";
import { formatNumber } from "@/core/text/format-text";
import { getOpenAiApi, providers, type RemoteModel } from "@/lib/models/providers";
import { catchNetworkError } from "@/lib/platform/http/browser";
import { type OpenAiApi, type ProviderName, providerNames, type ReasoningEffort } from "@/lib/platform/provider-names";
import { listProviderModels, saveModelSettings, testModelConnection } from "./actions";
import { ModelField } from "./model-field";

/** The key never leaves the server. */
export type SavedModel = Omit<RemoteModel, "key"> & { hasKey: boolean };

type Fields = Omit<RemoteModel, "provider"> & { provider: ProviderName | "builtin"; key: string };

interface ModelFormProps {
  activeProvider: Fields["provider"];
  /** The active language model, or the last saved one while the planner is active. */
  saved?: SavedModel;
  /** The values that environment variables set. */
  overrides: Pick<RemoteModel, "reasoningEffort" | "api">;
  defaultUrls: Record<ProviderName, string>;
  isFixed: boolean;
}

const effortLabels: Record<ReasoningEffort, string> = {
  none: "None",
  low: "Low",
  medium: "Medium",
  high: "High",
  default: "The model's default",
};

export function ModelForm({ activeProvider, saved, overrides, defaultUrls, isFixed }: ModelFormProps): ReactNode {
  const getInitialFields = (provider: Fields["provider"]): Fields => {
    if (provider === saved?.provider) return { ...saved, key: "" };
    if (provider === "builtin") return { provider, model: "", url: "", key: "" };
    return { provider, model: providers[provider].suggestedModel, url: defaultUrls[provider], key: "" };
  };
  const [fields, setFields] = useState(() => getInitialFields(activeProvider));
  const [modelIds, setModelIds] = useState<string[]>();
  const [notice, setNotice] = useState<ReactNode>();
  const [isListing, startList] = useTransition();
  const [isTesting, startTest] = useTransition();
  const [isSaving, startSave] = useTransition();
  // Incremented by each edit, so that a response for earlier field values is ignored.
  const revision = useRef(0);
  const buttonsRef = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (notice) buttonsRef.current?.scrollIntoView({ block: "nearest" });
  }, [notice]);

  function updateFields(changed: Partial<Fields>): void {
    revision.current += 1;
    setFields({ ...fields, ...changed });
    setNotice(undefined);
    if ("url" in changed) setModelIds(undefined);
  }

  function changeProvider(provider: Fields["provider"]): void {
    const initialFields = { api: undefined, ...getInitialFields(provider) };
    updateFields(initialFields);
    // The other providers need a key first, and listing sends that key.
    if (provider === "ollama") startList(() => runList(initialFields));
  }

  async function runList({ provider, url, key, model }: Fields): Promise<void> {
    if (provider === "builtin") return;
    const requestRevision = revision.current;
    const { data: ids, error } = await catchNetworkError(listProviderModels({ provider, url, key }));
    if (revision.current !== requestRevision) return;
    if (error) return setNotice(<ErrorNotice error={error} />);
    const [firstId] = ids;
    if (!firstId) {
      const hint = provider === "ollama" && ` Download one with "ollama pull ${providers.ollama.suggestedModel}".`;
      return setNotice(<Notice tone="warning">The server lists no model that can call tools.{hint}</Notice>);
    }
    const isSavedModel = provider === saved?.provider && model === saved.model;
    const listedId = ids.find((id) => id === model || id === `${model}:latest`);
    updateModel(isSavedModel ? model : (listedId ?? firstId));
    setModelIds(ids);
    setNotice(undefined);
  }

  function updateModel(model: string): void {
    setFields((latest) => ({ ...latest, model }));
  }

  async function runTest(): Promise<void> {
    const requestRevision = revision.current;
    const { data, error } = await catchNetworkError(testModelConnection(fields));
    if (revision.current !== requestRevision) return;
    if (error) return setNotice(<ErrorNotice error={error} />);
    setNotice(
      data.hasUsedResult ? (
        <Notice tone="success">
          It works: {fields.model} called a tool and answered in {formatNumber(data.elapsedMs)} ms.
        </Notice>
      ) : (
        <Notice tone="warning">
          It works, but {fields.model} left the tool's result out of its answer. Its answers may be unreliable.
        </Notice>
      ),
    );
  }

  async function runSave(): Promise<void> {
    const { error } = await catchNetworkError(saveModelSettings(fields));
    if (error) return setNotice(<ErrorNotice error={error} />);
    setFields((latest) => ({ ...latest, key: "" }));
    setNotice(<Notice tone="success">Saved. It answers from the next question on.</Notice>);
  }

  const isRemote = fields.provider !== "builtin";
  const keepsKey = saved?.hasKey && saved.provider === fields.provider && saved.url === fields.url;
  const newKeyHint = `${fields.provider === "ollama" ? "A local Ollama needs none. " : ""}It stays on the server, and is never shown again.`;
  return (
    <form
      className="card flex flex-col gap-4 p-4 *:max-w-xl"
      onSubmit={(event) => {
        event.preventDefault();
        startSave(runSave);
      }}
    >
      <fieldset disabled={isFixed} className="flex min-w-0 flex-col gap-4">
        <Field label="Provider">
          <Select value={fields.provider} onChange={({ target }) => changeProvider(target.value as ProviderName)}>
            <option value="builtin">Built-in planner (no key)</option>
            {providerNames.map((name) => (
              <option key={name} value={name}>
                {providers[name].label}
              </option>
            ))}
          </Select>
        </Field>
        {isRemote && (
          <>
            <Field label="URL" hint="Change it for a gateway or a local server. A saved key is then dropped.">
              <Input type="url" value={fields.url} onChange={({ target }) => updateFields({ url: target.value })} />
            </Field>
            <Field label="API key" hint={keepsKey ? "A key is set. Leave this blank to keep it." : newKeyHint}>
              <Input
                type="password"
                autoComplete="new-password"
                value={fields.key}
                onChange={({ target }) => updateFields({ key: target.value })}
              />
            </Field>
            <ModelField
              value={fields.model}
              modelIds={modelIds}
              isListing={isListing}
              onChange={(model) => updateFields({ model })}
              onList={() => startList(() => runList(fields))}
              onCloseList={() => setModelIds(undefined)}
            />
            <div className="flex flex-col gap-4 *:flex-1 sm:flex-row">
              <Field
                label="Reasoning effort"
                hint={overrides.reasoningEffort ? "Set by ASKLITE_REASONING_EFFORT." : "More is slower and costs more."}
              >
                <Select
                  disabled={Boolean(overrides.reasoningEffort)}
                  value={overrides.reasoningEffort ?? fields.reasoningEffort ?? "low"}
                  onChange={({ target }) => updateFields({ reasoningEffort: target.value as ReasoningEffort })}
                >
                  <OptionList options={effortLabels} />
                </Select>
              </Field>
              {fields.provider === "openai" && (
                <Field
                  label="Protocol"
                  hint={overrides.api ? "Set by ASKLITE_OPENAI_API." : "A gateway to OpenAI needs Responses."}
                >
                  <Select
                    disabled={Boolean(overrides.api)}
                    value={overrides.api ?? getOpenAiApi({ ...fields, url: fields.url || defaultUrls.openai })}
                    onChange={({ target }) => updateFields({ api: target.value as OpenAiApi })}
                  >
                    <option value="responses">Responses</option>
                    <option value="chat">Chat Completions</option>
                  </Select>
                </Field>
              )}
            </div>
          </>
        )}
      </fieldset>
      {notice}
      <div ref={buttonsRef} className="flex scroll-mb-4 gap-2">
        <Button type="submit" variant="primary" busy={isSaving} disabled={isFixed}>
          Save
        </Button>
        {isRemote && (
          <Button busy={isTesting} onClick={() => startTest(runTest)}>
            Test connection
          </Button>
        )}
      </div>
    </form>
  );
}
