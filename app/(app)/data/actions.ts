"use server";

import { revalidatePath } from "next/cache";
import { z } from "zod";
import { connectionTools } from "@/core/contract/tools/connections";
import { createServerAction } from "@/lib/auth/action";
import * as connections from "@/lib/sources/connections";
import * as imports from "@/lib/sources/files/imports";
import * as replacements from "@/lib/sources/files/source-replacement";
import * as sources from "@/lib/sources/files/sources";
import * as updates from "@/lib/sources/files/updates";
import * as uploads from "@/lib/sources/files/uploads";

const { files } = imports.importRequestSchema.shape;

export const matchFiles = createServerAction(
  "user",
  z.object({ files, into: z.string().optional(), currentSourceId: z.string().optional() }),
  updates.matchFiles,
);

export const previewFiles = createServerAction("user", z.object({ files, into: z.string() }), updates.previewFiles);

export const startImport = createServerAction("user", imports.importRequestSchema, imports.startImport);

export const cancelImport = createServerAction("user", z.string(), imports.cancelImport);

export const discardUploads = createServerAction("user", z.array(z.string()), uploads.discardUploads);

export const testConnection = createServerAction("admin", z.string(), connections.testConnection);

export const addConnection = createServerAction(
  "admin",
  connectionTools.add_connection.input,
  async (actor, request) => {
    await connections.addConnection(actor, request);
    revalidatePath("/data");
  },
);

export const renameSource = createServerAction(
  "user",
  z.object({ key: z.string(), name: z.string().trim().min(1).max(100) }),
  async (actor, { key, name }) => {
    await sources.renameSource(actor, key, name);
    revalidatePath("/data");
  },
);

export const restoreSourceVersion = createServerAction("user", z.string(), async (actor, key) => {
  await sources.restoreSourceVersion(actor, key);
  revalidatePath("/data");
});

export const removeSource = createServerAction("user", z.string(), async (actor, key) => {
  await sources.removeSource(actor, key);
  revalidatePath("/data");
});

export const removeDocument = createServerAction(
  "user",
  z.object({ key: z.string(), file: z.string() }),
  async (actor, { key, file }) => {
    await sources.removeDocument(actor, key, file);
    revalidatePath("/data", "layout");
  },
);

export const submitSourceReplacement = createServerAction(
  "admin",
  z.object({ key: z.string(), isNewVersion: z.boolean() }),
  async (actor, { key, isNewVersion }) => {
    await replacements.resolveSourceReplacement(actor, key, isNewVersion);
    revalidatePath("/data");
  },
);
