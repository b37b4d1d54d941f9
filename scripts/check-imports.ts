// Checks what Biome cannot: the order of layers inside a top-level directory, and cycles between directories.
import { findImportViolations, readImports } from "./import-rules.ts";
import { projectRoot } from "./steps.ts";

const violations = findImportViolations(readImports(projectRoot));
for (const violation of violations) console.error(violation);
process.exitCode = violations.length > 0 ? 1 : 0;
