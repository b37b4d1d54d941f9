import { z } from "zod";
import { flatQuerySchema, flatSearchSchema } from "@/core/contract/flat-queries";
import { semanticQuerySchema } from "@/core/semantic/query-schema";

/** A tile's query: a semantic query, SQL, a search or a structured query. A text tile has its text here. */
export const tileQuerySchema = z.union([
  z.object({ semantic: semanticQuerySchema }),
  z.object({ sql: z.string() }),
  z.object({ search: flatSearchSchema }),
  z.object({ form: flatQuerySchema }),
  z.object({ text: z.string().max(10_000) }),
]);

export type TileQuery = z.infer<typeof tileQuerySchema>;
