import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/browser";

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  workers: 2,
  // Generous, so that a busy machine never fails a journey.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { launchOptions, reducedMotion: "reduce", screenshot: "only-on-failure", actionTimeout: 30_000 },
});
