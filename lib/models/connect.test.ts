import { expect, test } from "vitest";
import { fakeApiKey } from "@/e2e/fake-provider";
import { localActor } from "@/lib/auth/actor";
import { getSettings } from "@/lib/platform/settings";
import { setUpProviders } from "@/test/provider-fakes";
import { listModels, saveModel, testModel } from "./connect";
import { getCurrentModel, readSavedModel } from "./current";

const { google, anthropic, plain, ollama } = await setUpProviders();
const query = { sql: "SELECT code FROM connection_test" };

test("a Google key alone chooses Gemini Flash", () => {
  expect(getCurrentModel()).toEqual({ ...google.form, reasoningEffort: "low" });
});

test("a saved or environment key is sent only to its own URL", () => {
  const form = { ...google.form, url: plain.fake.url, key: "" };
  saveModel(localActor, { ...form, key: "saved" });
  saveModel(localActor, { ...form, model: "another" });
  expect(getCurrentModel()).toMatchObject({ model: "another", key: "saved" });
  saveModel(localActor, { ...form, url: `${form.url}/elsewhere` });
  expect(getCurrentModel().key).toBeUndefined();
});

test("choosing the planner keeps the saved model and its key", () => {
  saveModel(localActor, anthropic.form);
  saveModel(localActor, { provider: "builtin" });
  saveModel(localActor, { provider: "builtin" });
  expect([getCurrentModel(), readSavedModel()]).toEqual([{ provider: "builtin" }, anthropic.form]);
  saveModel(localActor, { ...anthropic.form, key: "" });
  expect(getCurrentModel().key).toBe(fakeApiKey);
});

test.each([
  ["a wrong key", google, { key: "wrong" }, [], /refused the API key/],
  ["an unknown model", google, { model: "gemini-2.0-flash" }, [], /no model named/],
  ["a model without tool support", ollama, { model: "no-tools" }, [], /does not support tools\.$/],
  ["a model that ignores the tool", google, {}, [{ text: "OK" }], /did not call the tool/],
  ["a model that never answers", google, {}, [query, query, query], /3 tool calls and gave no answer/],
  ["a rejected tool result", google, {}, [query, { failure: { code: 400, message: "Bad role." } }], /Bad role/],
])("the connection test fails for %s", async (_name, { fake, form }, overrides, script, expectedError) => {
  fake.setScript(...script);
  await expect(testModel(localActor, { ...form, ...overrides })).rejects.toThrow(expectedError);
});

test("the connection test reports an answer that omits the tool's result", async () => {
  google.fake.setScript(query, { text: "Done." });
  expect(await testModel(localActor, google.form)).toMatchObject({ hasUsedResult: false });
});

test.each([
  ["Google", google, ["gemini-3.5-flash-lite", "gemini-3.8-flash"]],
  ["Anthropic", anthropic, ["claude-sonnet-5-5"]],
  ["a compatible server", plain, ["deepseek", "groq", "plain"]],
  ["Ollama", ollama, ["dense-tokens:latest", "llama3.2:3b", "qwen3:latest", "short-context:latest"]],
])("the model list of %s has the models that can call tools", async (_name, { form }, expected) => {
  expect(await listModels(localActor, form)).toEqual(expected);
});

test("the model list reports a wrong key and a wrong URL", async () => {
  await expect(listModels(localActor, { ...plain.form, key: "wrong" })).rejects.toThrow(/refused the API key/);
  await expect(listModels(localActor, { ...plain.form, url: ollama.fake.url })).rejects.toThrow(
    /no model list \(HTTP 404\)/,
  );
});

test.each([testModel, listModels])("%o requires an administrator", async (action) => {
  await expect(action({ id: "m", role: "member" }, google.form)).rejects.toMatchObject({ code: "forbidden" });
});

test("ASKLITE_MODEL overrides the saved model", () => {
  getSettings().model = "builtin";
  expect(getCurrentModel()).toEqual({ provider: "builtin" });
  expect(() => saveModel(localActor, google.form)).toThrow(/ASKLITE_MODEL/);
});
