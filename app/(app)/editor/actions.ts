"use server";

import { z } from "zod";
import { getTableId } from "@/core/contract/schema";
import { createServerAction } from "@/lib/auth/action";
import { callTool } from "@/lib/mcp";

export const listCompletionTables = createServerAction(
  "user",
  z.object({ database: z.string() }),
  async (actor, { database }) => {
    const { tables, dialect } = await callTool(actor, "full_schema", { database });
    return {
      dialect,
      tables: tables.map((table) => ({ ...getTableId(table), columns: table.columns.map(({ name }) => name) })),
    };
  },
);
