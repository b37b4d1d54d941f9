import type { z } from "zod";
import { connectionTools } from "./connections";
import { documentTools } from "./documents";
import { fileTools } from "./files";
import { schemaTools } from "./schema";
import { searchTools } from "./search";
import { searchAdminTools } from "./search-admin";
import { sqlTools } from "./sql";
import { writeTools } from "./writes";

export const toolSpecs = {
  ...sqlTools,
  ...writeTools,
  ...schemaTools,
  ...searchTools,
  ...searchAdminTools,
  ...documentTools,
  ...fileTools,
  ...connectionTools,
};

type ToolName = keyof typeof toolSpecs;
export type ToolInput<Name extends ToolName> = z.input<(typeof toolSpecs)[Name]["input"]>;
export type ToolOutput<Name extends ToolName> = z.output<(typeof toolSpecs)[Name]["output"]>;
