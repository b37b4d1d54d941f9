import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { launchEnvVariable } from "@/core/contract/launch";
import type { Actor } from "@/lib/auth/actor";
import { closeMcpConnection } from "@/lib/mcp/connection";
import { formatContentDisposition } from "@/lib/platform/http/attachment";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { createDownloadResponse, downloadDatabase, exportRows, prepareExport } from "./downloads";
import { cancelImport, importRequestSchema, startImport } from "./imports";
import { removeSource, renameSource, restoreSourceVersion, summarizeSources } from "./sources";
import { receiveUpload } from "./uploads";

const launch = JSON.stringify({ files: [makeDatabase("")] });
Object.assign(process.env, { ASKLITE_DATA_DIR: createTempDirectory(), [launchEnvVariable]: launch });
afterAll(closeMcpConnection);

const ann: Actor = { id: "ann", role: "member" };
const bo: Actor = { id: "bo", role: "member" };
const { signal } = new AbortController();

async function uploadFile(actor: Actor, name: string, body = "n\n1\n") {
  return { name, id: await receiveUpload(actor, new Request("http://127.0.0.1/", { method: "POST", body })) };
}

/** Runs an import, calling `onProgress` on progress events, and returns the last event. */
async function runImportToEnd(actor: Actor, request: object, onProgress = (_id: string) => {}) {
  const { id, events } = await startImport(actor, { options: {}, ...request });
  for await (const event of events) {
    if (!event.progress) return event;
    onProgress(id);
  }
}

test("only the uploader can import a file", async () => {
  const files = [await uploadFile(ann, "private.csv")];
  expect(await runImportToEnd(bo, { files })).toMatchObject({ error: { code: "not_found" } });
  expect(await runImportToEnd(ann, { files })).toMatchObject({ imported: { sources: [{ id: "private" }] } });
});

test("a grantee can export an upload's rows, but cannot modify, download or remove it", async () => {
  const [{ key }] = (await runImportToEnd(ann, { files: [await uploadFile(ann, "shared.csv")] })).imported.sources;
  const guest = { ...bo, sources: [key] };
  const query = { database: "shared", sql: "SELECT n FROM shared", format: "json" } as const;
  expect(await (await exportRows(guest, query, signal)).json()).toEqual([{ n: 1 }]);
  const [, waiting] = /downloads\/(.+)\?/.exec(await prepareExport(guest, query, signal));
  await expect(createDownloadResponse(ann, waiting)).rejects.toMatchObject({ code: "not_found" });
  expect(await (await createDownloadResponse(guest, waiting)).json()).toEqual([{ n: 1 }]);
  await expect(createDownloadResponse(guest, waiting)).rejects.toMatchObject({ code: "not_found" });
  expect(await summarizeSources(guest)).toMatchObject([{ id: "shared", isManaged: false, path: undefined }]);

  const files = [await uploadFile(guest, "more.csv")];
  const attempts = [
    () => runImportToEnd(guest, { files, into: key }),
    () => renameSource(guest, key, "Mine"),
    () => downloadDatabase(guest, key, signal),
    () => restoreSourceVersion(guest, key),
    () => removeSource(guest, key),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code: "forbidden" });
  await expect(exportRows({ ...bo, sources: [] }, query, signal)).rejects.toMatchObject({ code: "unknown_database" });
});

test("only the user who started an import can cancel it", async () => {
  const uploadLargeFile = (rows: number) => uploadFile(ann, `long${rows}.csv`, `a,b\n${"1,x\n".repeat(rows)}`);
  const cancelAs = (actor: Actor) => (id: string) => cancelImport(actor, id);
  expect(await runImportToEnd(ann, { files: [await uploadLargeFile(100_000)] }, cancelAs(bo))).toHaveProperty(
    "imported",
  );
  expect(await runImportToEnd(ann, { files: [await uploadLargeFile(5_000_000)] }, cancelAs(ann))).toMatchObject({
    error: { code: "cancelled" },
  });
  expect((await summarizeSources(ann)).map(({ id }) => id)).not.toContain("long5000000");
});

test.each(["../notes.md", "a/../../b.md", "/etc/a.md", "a\\b.md", ".."])("%s is not a file's name", (name) => {
  expect(importRequestSchema.safeParse({ files: [{ id: "1", name }], options: {} }).success).toBe(false);
});

test("any name makes a well-formed download header", async () => {
  const wellFormed = /^attachment; filename="[\w .()-]+\.csv"; filename\*=UTF-8''[\w%.!~-]+\.csv$/;
  const names = fc.string({ unit: "binary", minLength: 1, maxLength: 200 });
  await fc.assert(
    fc.property(names, (name) => wellFormed.test(formatContentDisposition(`${name}.csv`))),
    { seed: 1 },
  );
});
