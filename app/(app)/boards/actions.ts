"use server";

import { refresh } from "next/cache";
import { redirect } from "next/navigation";
import { z } from "zod";
import { createServerAction } from "@/lib/auth/action";
import type { Actor } from "@/lib/auth/actor";
import { boardRequestSchema } from "@/lib/boards/board-request";
import * as boards from "@/lib/boards/boards";
import * as editing from "@/lib/boards/edit-tile";
import { formatFilters, parseFilters } from "@/lib/boards/filters/board-filters";
import * as pins from "@/lib/boards/pin";
import { tileQuerySchema } from "@/lib/boards/tile-query";
import { tileSizeLimits } from "@/lib/boards/tile-size";
import * as tiles from "@/lib/boards/tiles";
import * as viewers from "@/lib/boards/viewers";
import { buildPublicUrl } from "@/lib/platform/http/public-link";
import { chartSpecSchema } from "@/lib/results/chart/spec";

export interface LiveSharingState {
  url: string;
  audiences: viewers.BoardAudience[];
}

const id = z.string();
const title = z.string().trim().min(1).max(200);
const { width, height } = tileSizeLimits;

const newTileSchema = z.object({ title, query: tileQuerySchema, chart: chartSpecSchema.optional() });

const pinSchema = newTileSchema.extend({
  board: z.union([z.object({ id }), z.object({ title })]),
  database: z.string(),
});

const tileChangesSchema = z.object({
  title,
  chart: chartSpecSchema,
  width: z.int().min(width.min).max(width.max),
  height: z.int().min(height.min).max(height.max),
});

export const saveBoard = createServerAction(
  "user",
  z.object({ database: z.string(), title, tiles: z.array(newTileSchema).min(1) }),
  pins.saveBoard,
);

export const listBoards = createServerAction("user", z.void(), boards.listBoards);

export const pinResult = createServerAction("user", pinSchema, pins.pinQuery);

export const renameBoard = createServerAction("user", z.object({ id, title }), (actor, input) => {
  boards.updateBoard(actor, input.id, { title: input.title });
  refresh();
});

export const saveDefaultFilters = createServerAction("user", z.object({ id, search: z.string() }), (actor, input) => {
  boards.updateBoard(actor, input.id, { defaultSearch: formatFilters(parseFilters(input.search)) });
  refresh();
});

export const deleteBoard = createServerAction("user", z.object({ id }), (actor, input) => {
  boards.deleteBoard(actor, input.id);
  redirect("/boards");
});

export const saveTile = createServerAction(
  "user",
  z.object({
    id: id.optional(),
    sourceTileId: id.optional(),
    boardId: id,
    title,
    query: tileQuerySchema,
    request: boardRequestSchema,
  }),
  async (actor, { request, ...draft }) => {
    await editing.saveTile(actor, draft, request);
    refresh();
  },
);

export const updateTile = createServerAction("user", tileChangesSchema.partial().extend({ id }), (actor, input) => {
  tiles.updateTile(actor, input.id, input);
  refresh();
});

export const moveTile = createServerAction("user", z.object({ id, index: z.int().min(0) }), (actor, input) => {
  tiles.moveTile(actor, input.id, input.index);
  refresh();
});

export const removeTile = createServerAction("user", z.object({ id }), (actor, input) => {
  tiles.removeTile(actor, input.id);
  refresh();
});

async function describeLiveSharing(actor: Actor, board: { id: string }): Promise<LiveSharingState> {
  return { audiences: await viewers.listAudiences(actor, board.id), url: await buildPublicUrl(`/boards/${board.id}`) };
}

export const getLiveSharing = createServerAction("user", z.object({ id }), describeLiveSharing);

export const addViewer = createServerAction(
  "user",
  z.object({ id, grantee: z.string(), grantsSources: z.boolean() }),
  async (actor, input) => {
    await viewers.addViewer(actor, input.id, input.grantee, input.grantsSources);
    return describeLiveSharing(actor, input);
  },
);

export const removeViewer = createServerAction("user", z.object({ id, grantee: z.string() }), (actor, input) => {
  viewers.removeViewer(actor, input.id, input.grantee);
  return describeLiveSharing(actor, input);
});
