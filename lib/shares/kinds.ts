import { boardShareHandler } from "./boards";
import { threadShareHandler } from "./threads";

export const audiences = ["members", "anyone"] as const;
export type Audience = (typeof audiences)[number];

export const shareHandlers = { thread: threadShareHandler, board: boardShareHandler };

export type ShareKind = keyof typeof shareHandlers;
export type ShareSnapshot<Kind extends ShareKind> = Awaited<ReturnType<(typeof shareHandlers)[Kind]["capture"]>>;
