import { describe, expect, onTestFinished, test } from "vitest";
import { localActor } from "@/lib/auth/actor";
import { getSettings } from "@/lib/platform/settings";
import { setUpProviders } from "@/test/provider-fakes";
import { testModel } from "./connect";
import { getOpenAiApi, providers } from "./providers";

const targets = await setUpProviders();
const { google, anthropic, responses, plain, groq, deepseek, ollama } = targets;
const query = { sql: "SELECT n FROM t" };
const answer = { text: "It is 7." };
const expectedReply = { status: "answered", answer: answer.text, results: [{ rows: [[7]] }] };

describe.each(Object.entries(targets))("%s", (name, { fake, form, askQuestion }) => {
  test("answers a question and a follow-up with valid requests", async () => {
    fake.setScript(query, answer, query, answer);
    const first = await askQuestion();
    expect([first, await askQuestion({ threadId: first.threadId })]).toMatchObject([expectedReply, expectedReply]);
    expect(first.usage.outputTokens).toBe(40);
    expect(fake.rejections).toEqual(name === "plain" ? [expect.stringContaining("reasoning_effort")] : []);
  });

  test("accepts the final call, which allows no tool", async () => {
    fake.setScript(query, query, answer);
    expect((await askQuestion()).answer).toBe(answer.text);
    expect(JSON.stringify(fake.requests[2])).toContain("You can call no more tools");
    expect(fake.rejections).toEqual([]);
  });

  test("runs a tool call that was written as text", async () => {
    fake.setScript(
      { text: ["<tool", `_call>${JSON.stringify({ name: "run_select", arguments: query })}</tool_call>`] },
      answer,
    );
    expect(await askQuestion()).toMatchObject(expectedReply);
  });

  test.each([
    [429, "The daily quota resets at midnight."],
    [404, "This model was retired on 1 May."],
  ])("reports the explanation of HTTP %i", async (code, message) => {
    const failure = { failure: { code, message, retryDelay: "60s" } };
    fake.setScript(failure, failure, failure);
    expect((await askQuestion()).error.message).toContain(message);
  });

  test("reports an unknown finish reason", async () => {
    fake.setScript({ text: "It is", finishReason: "out_of_capacity" });
    expect((await askQuestion()).error.message).toContain("(out_of_capacity)");
  });

  test("passes the connection test after a tool round trip", async () => {
    fake.setScript(query, (request) => ({ text: JSON.stringify(request).match(/code\\n(\d+)/)[1] }));
    expect(await testModel(localActor, form)).toMatchObject({ hasUsedResult: true });
  });
});

test("a thread can change between any two providers", async () => {
  // A thread stores no reasoning, so the three Chat Completions servers leave the same messages in it.
  for (const previous of [google, anthropic, responses, deepseek, ollama]) {
    for (const next of Object.values(targets).filter((target) => target !== previous)) {
      previous.fake.setScript(query, answer);
      const { threadId } = await previous.askQuestion();
      next.fake.setScript(query, answer);
      expect(await next.askQuestion({ threadId })).toMatchObject(expectedReply);
      expect(next.fake.rejections).toEqual([]);
      if (next !== google) expect(JSON.stringify(next.fake.requests)).not.toContain("thought_signature");
    }
  }
});

test("Gemini's explanation of a finish reason is reported", async () => {
  google.fake.setScript({ finishReason: "LANGUAGE", finishMessage: "The language is not supported" });
  expect((await google.askQuestion()).error.message).toMatch(/\(LANGUAGE\): The language is not supported\.$/);
});

test("Anthropic's request has a cache breakpoint after the stable prompt", async () => {
  anthropic.fake.setScript(answer);
  await anthropic.askQuestion();
  expect(anthropic.fake.requests[0].system[0].cache_control).toEqual({ type: "ephemeral" });
});

describe("reasoning effort", () => {
  const cases = [
    [google, (request) => request.body.generationConfig.thinkingConfig.thinkingLevel],
    [anthropic, (request) => request.output_config?.effort],
    [responses, (request) => request.reasoning?.effort],
    [groq, (request) => request.reasoning_effort],
    [ollama, (request) => request.think],
  ] as const;

  test.each([
    [undefined, ["low", "low", "low", "low", "low"]],
    ["high", ["high", "high", "high", "high", "high"]],
    ["none", ["low", undefined, "none", "none", false]],
    ["default", [undefined, undefined, undefined, undefined, undefined]],
  ])("%s is sent in each provider's terms", async (reasoningEffort, expected) => {
    const efforts = [];
    for (const [{ fake, askQuestion }, getEffort] of cases) {
      fake.setScript(answer);
      await askQuestion({ reasoningEffort });
      efforts.push(getEffort(fake.requests[0]));
    }
    expect(efforts).toEqual(expected);
  });

  test("from the environment overrides the saved value", async () => {
    getSettings().reasoningEffort = "medium";
    onTestFinished(() => void delete getSettings().reasoningEffort);
    groq.fake.setScript(answer);
    await groq.askQuestion({ reasoningEffort: "high" });
    expect(groq.fake.requests[0].reasoning_effort).toBe("medium");
  });
});

describe("OpenAI", () => {
  test("uses the Responses API only at its own URL, unless `api` is set", () => {
    const choices = [
      { url: providers.openai.url },
      { url: plain.fake.url },
      { url: providers.openai.url, api: "chat" },
    ];
    expect(choices.map(getOpenAiApi)).toEqual(["responses", "chat", "chat"]);
  });

  test("is asked not to store the response", async () => {
    responses.fake.setScript(answer);
    await responses.askQuestion();
    expect(responses.fake.requests[0].store).toBe(false);
  });

  test("behind a gateway gets an error that names ASKLITE_OPENAI_API", async () => {
    expect((await responses.askQuestion({ api: undefined })).error.hint).toContain("ASKLITE_OPENAI_API=responses");
  });

  test("answers for an organisation that cannot request reasoning summaries", async () => {
    responses.fake.isVerified = false;
    responses.fake.setScript(query, answer);
    expect(await responses.askQuestion()).toMatchObject(expectedReply);
    expect(responses.fake.requests[0].reasoning).toEqual({ effort: "low" });
  });
});

describe("DeepSeek", () => {
  test("gets its reasoning back", async () => {
    deepseek.fake.setScript(query, answer);
    await deepseek.askQuestion();
    expect(deepseek.fake.requests[1].messages.at(-2).reasoning_content).toBe("Thinking.");
  });

  test("continues a thread as its first request", async () => {
    google.fake.setScript(query, answer);
    const { threadId } = await google.askQuestion();
    deepseek.fake.setScript(query, answer);
    expect(await deepseek.askQuestion({ threadId, reasoningEffort: "medium" })).toMatchObject(expectedReply);
  });
});

describe("Ollama", () => {
  const longQuestion = "What is n? ".repeat(700);

  test("uses its native API for a URL that ends in /v1", async () => {
    ollama.fake.setScript(query, answer);
    expect(await ollama.askQuestion({ url: `${ollama.fake.url}/v1` })).toMatchObject(expectedReply);
  });

  test("uses Chat Completions behind a gateway that has only /v1", async () => {
    groq.fake.setScript(query, answer);
    expect(await groq.askQuestion({ provider: "ollama" })).toMatchObject(expectedReply);
  });

  test("gets a context that grows with the prompt and never shrinks", async () => {
    ollama.fake.setScript(...Array.from({ length: 3 }, () => ({ text: "Hello." })));
    const model = "llama3.2:3b";
    const { threadId } = await ollama.askQuestion({ model, question: longQuestion });
    await ollama.askQuestion({ model, question: longQuestion, threadId });
    await ollama.askQuestion({ model });
    const contextLengths = ollama.fake.requests.map(({ options }) => options.num_ctx);
    expect(contextLengths.slice(1)).toEqual([16_384, 16_384]);
    expect(ollama.fake.rejections).toEqual([]);
  });

  test("gets a larger context if it rejects the estimate", async () => {
    ollama.fake.setScript(answer);
    expect((await ollama.askQuestion({ model: "dense-tokens", question: "n? ".repeat(1_000) })).status).toBe(
      "answered",
    );
    expect(ollama.fake.requests[0]).toMatchObject({ truncate: false, shift: false, options: { num_ctx: 16_384 } });
  });

  test("is not sent a prompt that exceeds the model's context length", async () => {
    ollama.fake.setScript();
    const { error } = await ollama.askQuestion({ model: "short-context" });
    expect(error.message).toMatch(/at least [\d,]+ tokens; the context length of short-context is 512/);
    expect(ollama.fake.rejections).toEqual([]);
  });

  test("gets no tools in the final call", async () => {
    ollama.fake.setScript(query, query, answer);
    await ollama.askQuestion();
    expect(ollama.fake.requests.map(({ tools }) => tools !== undefined)).toEqual([true, true, false]);
  });
});
