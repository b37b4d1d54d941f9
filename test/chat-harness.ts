import { afterAll } from "vitest";
import { launchEnvVariable } from "@/core/contract/launch";
import { FakeGemini } from "@/e2e/fake-gemini";
import { closeMcpConnection } from "@/lib/mcp/connection";
import type { ChatChunk } from "@/lib/threads/chat-message";
import { createTempDirectory } from "./temp-files";

/**
 * Configures `lib/` with a temporary data directory, `files` and a fake Gemini server. Call it once per test file,
 * before anything else.
 */
export async function setUpChat({ files = [] as string[], allowWrites = false, env = {} } = {}) {
  const gemini = await FakeGemini.start();
  const launch = JSON.stringify({ files, allowWrites });
  Object.assign(process.env, { ASKLITE_DATA_DIR: createTempDirectory(), [launchEnvVariable]: launch }, gemini.env, env);
  afterAll(async () => {
    gemini.close();
    await closeMcpConnection();
  });
  return gemini;
}

/** Reads `stream` up to and including the first chunk of `type`, then cancels it as a closed tab would. */
export async function readUntil(stream: ReadableStream<ChatChunk>, type: ChatChunk["type"]) {
  const chunks: ChatChunk[] = [];
  for await (const chunk of stream) {
    chunks.push(chunk);
    if (chunk.type === type) return chunks;
  }
  throw new Error(`The stream ended with no ${type}.`);
}
