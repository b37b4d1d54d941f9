import { askAndWaitForAnswer, openChat } from "./chat-page";
import { FakeOllama } from "./fake-ollama";
import { fakeApiKey } from "./fake-provider";
import { expect, expectAccessible, test } from "./fixtures";

test("a model is connected with no restart, and its key is never shown again", async ({ page, gemini, startApp }) => {
  const app = await startApp();
  await openChat(page, app.url);
  await page.getByRole("link", { name: "Connect a model" }).click();
  await page.getByLabel("Provider").selectOption("google");
  await page.getByLabel("URL").fill(gemini.url);

  await page.getByLabel("API key").fill("mistyped");
  await page.getByRole("button", { name: "Test connection" }).click();
  await expect(page.getByText("refused the API key")).toBeVisible();

  gemini.setScript({ sql: "SELECT 1" }, ({ results }) => ({ text: results.join() }), { text: "Hello from the model." });
  await page.getByLabel("API key").fill(fakeApiKey);
  await page.getByRole("button", { name: "Test connection" }).click();
  await expect(page.getByText("called a tool and answered")).toBeVisible();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("A key is set")).toBeVisible();
  await expectAccessible(page);
  expect(await (await page.request.get(page.url())).text()).not.toContain(fakeApiKey);

  await openChat(page, app.url);
  await expect(page.getByText(`go to ${new URL(gemini.url).host}`)).toBeVisible();
  await expect(await askAndWaitForAnswer(page, "Hello")).toContainText("Hello from the model.");
});

test("an Ollama model is chosen from a list, and is kept while the planner answers", async ({ page, startApp }) => {
  const ollama = await new FakeOllama().listen();
  using _cleanup = { [Symbol.dispose]: () => ollama.close() };
  const app = await startApp({ env: { ASKLITE_MODEL_URL: ollama.url } });
  await page.goto(`${app.url}/settings/model`);
  const modelSelect = page.getByRole("combobox", { name: "Model" });
  await page.getByLabel("Provider").selectOption("ollama");
  await expect(modelSelect).toHaveValue("qwen3:latest");
  await modelSelect.selectOption("llama3.2:3b");
  await page.getByLabel("Reasoning effort").selectOption("high");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("llama3.2:3b answers")).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("Provider").selectOption("builtin");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("The built-in planner answers")).toBeVisible();
  await page.reload();
  await page.getByLabel("Provider").selectOption("ollama");
  await expect(modelSelect).toHaveValue("llama3.2:3b");
  await expect(page.getByLabel("Reasoning effort")).toHaveValue("high");
});
