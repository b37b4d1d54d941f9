import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { TestApp } from "@/e2e/app";
import { FakeGemini } from "@/e2e/fake-gemini";
import type { ChatChunk } from "@/lib/threads/chat-message";
import { missingServers } from "@/test/servers/programs";
import type { BenchmarkContext } from "../harness/suite";
import { prepareSalesSources } from "../servers/sales-sources";

const servers = (["postgres", "mariadb"] as const).filter((name) => !missingServers.includes(name));
const engines = ["sqlite", "parquet", ...servers] as const;

/**
 * Starts the app with a mock model that echoes each question through a query, to detect answers delivered to the wrong
 * thread.
 */
export async function startEchoApp(bench: BenchmarkContext, modelLatencyMs: number): Promise<TestApp> {
  const gemini = await FakeGemini.start();
  bench.onEnd(() => gemini.close());
  gemini.respond = async ({ question, results: [result] }) => {
    gemini.requests.length = 0;
    await sleep(modelLatencyMs);
    if (result) return { text: ["You asked ", result.match(/q-[\w-]+/)?.[0] ?? result] };
    return { sql: `SELECT '${question}' AS question, region FROM ${question.split("-")[1]} LIMIT 100` };
  };
  const files = await Array.fromAsync(engines, async (engine) =>
    (await prepareSalesSources(bench, engine))(`sales_${engine}`, 1_000),
  );
  const app = await TestApp.start({ files, env: gemini.env });
  bench.onEnd(() => app.close());
  return app;
}

export interface EchoExchange {
  threadId: string;
  question: string;
  /** The server replied 200 to the question. */
  isAcknowledged: boolean;
  /** The answer's text, if its stream reached the end. */
  answer?: string;
}

export const getExpectedAnswer = ({ question }: EchoExchange): string => `You asked ${question}`;

/** Asks as the page does, of the engine that the UUID `threadId` selects. A lost connection leaves `answer` undefined. */
export async function sendEchoQuestion(url: string, threadId: string): Promise<EchoExchange> {
  const database = `sales_${engines[Number.parseInt(threadId, 16) % engines.length]}`;
  const question = `q-${database}-${randomUUID()}`;
  const message = { role: "user", parts: [{ type: "text", text: question }] };
  const body = JSON.stringify({ id: threadId, message, database });
  const response = await fetch(`${url}/api/chat`, { method: "POST", body }).catch(() => undefined);
  const events = (await response?.text().catch(() => "")) ?? "";
  const chunks = [...events.matchAll(/^data: ({.*)$/gm)].map(([, data = ""]) => JSON.parse(data) as ChatChunk);
  const text = chunks.map((chunk) => (chunk.type === "text-delta" ? chunk.delta : "")).join("");
  const answer = chunks.at(-1)?.type === "finish" ? text : undefined;
  return { threadId, question, isAcknowledged: response?.ok ?? false, answer };
}
