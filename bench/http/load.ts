import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";

export interface HttpRequestSpec {
  url: string;
  /** Makes it a POST. */
  body?: object;
  headers?: Record<string, string>;
}

const concurrency = 20;

/** Returns the response body. Uses node:http, because `fetch` uses more CPU than some of the servers under test. */
export async function sendHttpRequest({ url, body, headers }: HttpRequestSpec, agent?: Agent): Promise<string> {
  const clientRequest = request(url, {
    agent,
    method: body ? "POST" : "GET",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers },
  });
  const [response] = (await once(clientRequest.end(body && JSON.stringify(body)), "response")) as [IncomingMessage];
  let text = "";
  response.setEncoding("utf8").on("data", (chunk) => {
    text += chunk;
  });
  await once(response, "end");
  if (response.statusCode !== 200 || text.includes('"isError":true')) throw new Error(`${url}: ${text}`);
  return text;
}

/** Closed-loop load: each of 20 clients waits for a response before sending its next request. */
export async function measureRequestsPerSecond(
  buildRequest: (index: number) => HttpRequestSpec,
  durationMs: number,
): Promise<number> {
  const agent = new Agent({ keepAlive: true });
  const started = performance.now();
  let count = 0;
  async function runClientLoop(): Promise<void> {
    while (performance.now() - started < durationMs) {
      count += 1;
      await sendHttpRequest(buildRequest(count), agent);
    }
  }
  await Promise.all(Array.from({ length: concurrency }, runClientLoop));
  agent.destroy();
  return count / ((performance.now() - started) / 1000);
}
