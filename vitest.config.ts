import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["**/*.test.ts"],
    exclude: ["node_modules/**", ".next/**", "dist/**"],
    globalSetup: ["test/build-server.ts", "test/servers/global-setup.ts"],
    // The default spares one core, which on two leaves a single worker.
    maxWorkers: "100%",
    // Generous, so that a busy machine never fails a test.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
