import type { z } from "zod";
import type { ToolSpec } from "@/core/contract/tools/spec";
import type { ToolContext } from "./context";
import type { ToolResult } from "./tool-result";

export type Handler<Spec extends ToolSpec> = (
  input: z.output<Spec["input"]>,
  context: ToolContext,
) => ToolResult<z.output<Spec["output"]>> | Promise<ToolResult<z.output<Spec["output"]>>>;

/** One handler per tool in a group. Handlers run in the server process; only jobs open user databases. */
export type ToolHandlers<Specs extends Record<string, ToolSpec>> = { [Name in keyof Specs]: Handler<Specs[Name]> };
