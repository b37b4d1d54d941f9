import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory } from "@/test/temp-files";
import { findImportViolations, readImports } from "./import-rules";

function checkProject(files: Record<string, string>) {
  const root = createTempDirectory();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return findImportViolations(readImports(root));
}

test.each(['import type { A } from "@/lib/auth/a";', 'await import("../auth/a");', 'export * from "../auth/a";'])(
  "reports an import from a higher layer: %s",
  (statement) => {
    expect(checkProject({ "lib/mcp/index.ts": statement, "lib/auth/a.ts": 'import "@/lib/mcp";' })).toEqual([
      "lib/mcp/index.ts imports lib/auth/a.ts: lib/auth is in a higher layer than lib/mcp.",
    ]);
  },
);

test("reports a cycle between directories whose files form none", () => {
  const files = {
    "lib/x/a.ts": 'import "../y/a";',
    "lib/y/a.ts": "",
    "lib/y/b.ts": 'import "../x/b";',
    "lib/x/b.ts": "",
  };
  expect(checkProject(files).sort()).toEqual([
    "lib/x/a.ts imports lib/y/a.ts: lib/x and lib/y form a cycle.",
    "lib/y/b.ts imports lib/x/b.ts: lib/y and lib/x form a cycle.",
  ]);
});

test("allows a component to import a server action", () => {
  const files = { "app/page.tsx": 'import "@/components/a";', "app/x/actions.ts": "" };
  expect(checkProject({ ...files, "components/a.tsx": 'import "@/app/x/actions";' })).toEqual([]);
});
