import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { FakeGemini } from "@/e2e/fake-gemini";
import { sendEvent, sendJson } from "@/e2e/fake-provider";
import { localActor } from "@/lib/auth/actor";
import { getSettings, readSettings } from "@/lib/platform/settings";
import { setUpProviders } from "@/test/provider-fakes";
import { listModels, testModel } from "./connect";

const { google, anthropic, responses, plain, ollama } = await setUpProviders();

let handleRequest: RequestListener;
const server = createServer((request, response) => handleRequest(request, response));
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => server.close().closeAllConnections());
const url = `http://127.0.0.1:${server.address().port}`;
Object.assign(process.env, { http_proxy: url, https_proxy: url, no_proxy: "" });

function setIdleTimeout(timeoutMs: number) {
  const settings = getSettings();
  const { selfHostedSilenceMs, limits } = settings;
  onTestFinished(() => void Object.assign(settings, { selfHostedSilenceMs, limits }));
  Object.assign(settings, { selfHostedSilenceMs: timeoutMs, limits: { ...limits, modelSilenceMs: timeoutMs } });
}

test("a request to another host goes through the proxy", async () => {
  handleRequest = (request, response) => sendJson(response, { data: [{ id: request.url }] });
  expect(await listModels(localActor, { ...plain.form, url: "http://models.invalid/v1" })).toEqual([
    "http://models.invalid/v1/models",
  ]);
});

test("a request to loopback bypasses the proxy", async () => {
  handleRequest = (_request, response) => response.writeHead(502).end();
  expect(await listModels(localActor, plain.form)).toContain("plain");
});

const clients = Object.entries({ google, anthropic, responses, plain, ollama });

test.each(clients)("the %s client reports a web page as a wrong URL", async (_name, { askQuestion }) => {
  handleRequest = (_request, response) => response.end("<html>Welcome</html>");
  expect((await askQuestion({ url })).answer).toMatch(/cut off.*check the model's URL/);
});

test.each(clients)("the %s client reports an idle response without a retry", async (_name, { askQuestion }) => {
  let requestCount = 0;
  handleRequest = (request, response) => {
    if (request.url === "/api/show") return sendJson(response, {});
    requestCount += 1;
    response.flushHeaders();
  };
  setIdleTimeout(100);
  expect((await askQuestion({ url })).answer).toMatch(/^The model sent nothing for 0.1 s/);
  expect(requestCount).toBe(1);
});

test("pings keep a response open after an idle one has timed out", async () => {
  const { promise: pingingResponse, resolve } = Promise.withResolvers();
  handleRequest = (_request, response) => resolve(response);
  setIdleTimeout(100);
  const pendingReply = plain.askQuestion({ url });
  const response = await pingingResponse;
  const timer = setInterval(() => response.write(": ping\n\n"), 10);
  handleRequest = () => {};
  expect((await plain.askQuestion({ url })).status).toBe("failed");
  clearInterval(timer);
  await sendEvent(response, { choices: [{ delta: { content: "Hello." }, finish_reason: "eos" }] });
  response.end();
  expect((await pendingReply).answer).toBe("Hello.");
});

test("a self-hosted server has a longer idle timeout, unless ASKLITE_MODEL_SILENCE_MS is set", () => {
  const environments = [{}, { ASKLITE_MODEL_SILENCE_MS: "90000" }];
  expect(environments.map((environment) => readSettings(environment).selfHostedSilenceMs)).toEqual([600_000, 90_000]);
});

test("an in-stream overload error is retried if it is the first event, and reported otherwise", async () => {
  let requestCount = 0;
  handleRequest = async (_request, response) => {
    response.setHeader("retry-after", "0");
    if (++requestCount === 3)
      await sendEvent(response, { type: "message_start", message: { usage: { input_tokens: 1 } } });
    await sendEvent(response, { type: "error", error: { type: "overloaded_error", message: "Overloaded" } });
    response.end();
  };
  await expect(testModel(localActor, { ...anthropic.form, url })).rejects.toThrow(/overloaded or down \(HTTP 529\)/);
  expect(requestCount).toBe(3);
});

test("a prompt that Ollama's /v1 API truncated is an error", async () => {
  handleRequest = async (_request, response) => {
    await sendEvent(response, { choices: [{ delta: { content: "Hello." }, finish_reason: "stop" }] });
    await sendEvent(response, { system_fingerprint: "fp_ollama", choices: [], usage: { prompt_tokens: 4_096 } });
    response.end();
  };
  expect((await plain.askQuestion({ url })).error.message).toBe("Ollama truncated the prompt to 4,096 tokens.");
});

test("the error for an unreachable server names its host", async () => {
  const closedServer = await FakeGemini.start();
  closedServer.close();
  await expect(testModel(localActor, { ...google.form, url: closedServer.url })).rejects.toThrow(
    /Could not reach 127.0.0.1/,
  );
});
