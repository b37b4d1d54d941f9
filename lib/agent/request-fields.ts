import { z } from "zod";

export const idSchema = z.string().regex(/^[\w-]{1,64}$/, "must be 1 to 64 letters, digits, - or _");
