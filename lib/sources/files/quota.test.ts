import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { launchEnvVariable } from "@/core/contract/launch";
import { callTool } from "@/lib/mcp";
import { closeMcpConnection } from "@/lib/mcp/connection";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { prepareExport } from "./downloads";
import { startImport } from "./imports";
import { removeSource } from "./sources";
import { discardUploads, receiveUpload } from "./uploads";

Object.assign(process.env, {
  ASKLITE_DATA_DIR: createTempDirectory(),
  ASKLITE_PUBLIC_URL: "http://127.0.0.1:3000",
  ASKLITE_ACCOUNT_QUOTA_BYTES: "1000000",
  [launchEnvVariable]: JSON.stringify({ files: [makeDatabase("")] }),
});
afterAll(closeMcpConnection);

const createMember = () => ({ id: crypto.randomUUID(), role: "member" }) as const;
const quotaError = { code: "too_large", message: expect.stringContaining("ASKLITE_ACCOUNT_QUOTA_BYTES is 1,000,000") };

function sendBody(actor, body, headers = {}) {
  return receiveUpload(actor, new Request("http://127.0.0.1/", { method: "POST", body, headers, duplex: "half" }));
}

const uploadBytes = (actor, size: number) => sendBody(actor, "a".repeat(size), { "content-length": size });

test("an upload over the quota is refused before its body is read, with the usage and the limit", async () => {
  const member = createMember();
  await uploadBytes(member, 600_000);
  await expect(sendBody(member, new ReadableStream(), { "content-length": 500_000 })).rejects.toThrow(
    "would take 1,100,000 bytes; ASKLITE_ACCOUNT_QUOTA_BYTES is 1,000,000.",
  );
});

test("each account has its own quota, and discarding an upload frees it", async () => {
  const member = createMember();
  const id = await uploadBytes(member, 1_000_000);
  await expect(uploadBytes(createMember(), 1_000_000)).resolves.toBeTypeOf("string");
  await discardUploads(member, [id]);
  await expect(uploadBytes(member, 1_000_000)).resolves.toBeTypeOf("string");
});

test("an upload in progress counts until it fails", async () => {
  const member = createMember();
  const reading = Promise.withResolvers();
  const body = new ReadableStream({ pull: reading.resolve }, { highWaterMark: 0 });
  const upload = sendBody(member, body, { "content-length": 600_000 });
  const controller = await reading.promise;
  await expect(uploadBytes(member, 600_000)).rejects.toMatchObject(quotaError);
  controller.error(new Error("disconnected"));
  await expect(upload).rejects.toThrow("disconnected");
  await expect(uploadBytes(member, 600_000)).resolves.toBeTypeOf("string");
});

test("concurrent uploads cannot exceed the quota together", async () => {
  const member = createMember();
  const results = await Promise.allSettled(Array.from({ length: 5 }, () => uploadBytes(member, 600_000)));
  expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
});

test("a body with no Content-Length is stopped at the quota", async () => {
  const chunks = ReadableStream.from(Array.from({ length: 20 }, () => new Uint8Array(100_000)));
  await expect(sendBody(createMember(), chunks)).rejects.toMatchObject(quotaError);
});

test("an imported source counts until it is removed", async () => {
  const member = createMember();
  const files = [{ name: "notes.txt", id: await uploadBytes(member, 600_000) }];
  const { events } = await startImport(member, { options: {}, files });
  const [source] = (await Array.fromAsync(events)).at(-1).imported.sources;
  await expect(uploadBytes(member, 600_000)).rejects.toMatchObject(quotaError);
  await removeSource(member, source.key);
  await expect(uploadBytes(member, 600_000)).resolves.toBeTypeOf("string");
});

test("simultaneous imports cannot expand past the quota", async () => {
  const member = createMember();
  const archive = gzipSync(`id,note\n${`1,${"a".repeat(100)}\n`.repeat(6_000)}`);
  async function importArchive() {
    const files = [{ name: "notes.csv.gz", id: await sendBody(member, archive) }];
    return (await Array.fromAsync((await startImport(member, { options: {}, files })).events)).at(-1);
  }
  const events = await Promise.all([importArchive(), importArchive()]);
  expect(events.flatMap(({ error }) => error ?? [])).toMatchObject([
    { code: "too_large", message: expect.stringContaining("over the limit of 1,000,000 bytes") },
  ]);
});

test("exports that were not downloaded count", async () => {
  const member = createMember();
  const { databases } = await callTool(member, "db_path", {});
  const request = { database: databases[0].id, sql: "SELECT hex(zeroblob(600000))", format: "csv" } as const;
  const { signal } = new AbortController();
  await prepareExport(member, request, signal);
  await expect(uploadBytes(member, 10)).rejects.toMatchObject(quotaError);
  await expect(prepareExport(member, request, signal)).rejects.toMatchObject(quotaError);
});
