"use server";

import { z } from "zod";
import { createServerAction } from "@/lib/auth/action";
import { callTool } from "@/lib/mcp";

export const readSchema = createServerAction("user", z.object({ database: z.string() }), (actor, input) =>
  callTool(actor, "full_schema", input),
);
