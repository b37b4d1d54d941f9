import { z } from "zod";
import { sourceSchema } from "../sources";
import type { ToolSpec } from "./spec";

/** These take URLs with credentials, so only the app may call them. */
export const connectionTools = {
  test_connection: {
    description: "Connects to a database server, and lists the schemas that a source could include.",
    access: "internal",
    input: z.object({ url: z.string() }),
    output: z.object({
      /** The URL without credentials or options. */
      location: z.string(),
      /** `isRequired` marks the schema that the URL's path names. */
      schemas: z.array(z.object({ name: z.string(), isSelected: z.boolean(), isRequired: z.boolean() })),
    }),
  },
  add_connection: {
    description: "Adds a database server as a source. For a known host, port and database it replaces the URL.",
    access: "internal",
    input: z.object({ url: z.string(), schemas: z.array(z.string()).optional() }),
    output: z.object({ source: sourceSchema }),
  },
} satisfies Record<string, ToolSpec>;
