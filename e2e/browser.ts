import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { LaunchOptions } from "@playwright/test";

const pathDirectories = process.env.PATH?.split(delimiter) ?? [];

/** The system's Chromium where there is one, and otherwise Playwright's own. */
export const launchOptions: LaunchOptions = {
  executablePath: pathDirectories.map((directory) => join(directory, "chromium")).find((path) => existsSync(path)),
  args: ["--disable-background-networking"],
};
