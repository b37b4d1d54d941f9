import { afterAll } from "vitest";
import { FakeAnthropic } from "@/e2e/fake-anthropic";
import { FakeChatCompletions } from "@/e2e/fake-chat-completions";
import { FakeOllama } from "@/e2e/fake-ollama";
import { FakeOpenAiResponses } from "@/e2e/fake-openai-responses";
import { fakeApiKey } from "@/e2e/fake-provider";
import { askQuestion } from "@/lib/agent/ask";
import { localActor } from "@/lib/auth/actor";
import { saveModel } from "@/lib/models/connect";
import type { RemoteModel } from "@/lib/models/providers";
import type { OpenAiApi, ProviderName } from "@/lib/platform/provider-names";
import { setUpChat } from "./chat-harness";
import { makeDatabase } from "./temp-files";

/** Calls `setUpChat` with a table `t(n)` that holds 7, and starts a fake for each provider. Returns them by name. */
export async function setUpProviders() {
  const files = [makeDatabase("CREATE TABLE t (n); INSERT INTO t VALUES (7)")];
  const gemini = await setUpChat({ files, env: { ASKLITE_MODEL: "" } });
  const fakes = [new FakeAnthropic(), new FakeOpenAiResponses(), new FakeChatCompletions(), new FakeOllama()] as const;
  const [anthropic, responses, chat, ollama] = fakes;
  for (const fake of fakes) await fake.listen();
  afterAll(() => {
    for (const fake of fakes) fake.close();
  });

  const createTarget = <Fake extends { url: string }>(
    fake: Fake,
    provider: ProviderName,
    model: string,
    api?: OpenAiApi,
  ) => {
    const form = { provider, model, api, url: fake.url, key: fakeApiKey };
    return {
      fake,
      form,
      /** Saves this model, with `overrides` applied to its form, and asks one question. */
      askQuestion({ threadId, question = "What is n?", ...overrides }: QuestionOptions = {}) {
        saveModel(localActor, { ...form, ...overrides });
        return askQuestion(localActor, { question, threadId });
      },
    };
  };
  return {
    google: createTarget(gemini, "google", "gemini-3.8-flash"),
    anthropic: createTarget(anthropic, "anthropic", "claude-sonnet-5-5"),
    responses: createTarget(responses, "openai", "gpt-5.6", "responses"),
    plain: createTarget(chat, "openai", "plain"),
    groq: createTarget(chat, "openai", "groq"),
    deepseek: createTarget(chat, "openai", "deepseek"),
    ollama: createTarget(ollama, "ollama", "qwen3"),
  };
}

type QuestionOptions = Partial<RemoteModel> & { threadId?: string; question?: string };
