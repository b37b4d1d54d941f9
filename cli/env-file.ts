import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";

const settingNamePattern = /^(ASKLITE_\w+|\w+_API_KEY|PORT|TZ)$/;

/**
 * Takes Asklite's settings from `.env`, and nothing else. An MCP host starts the command in whatever project is open,
 * and a variable such as NODE_OPTIONS in that project's file would reach the runners.
 */
export function loadEnvFile({ ignoreUnreadable }: { ignoreUnreadable: boolean }): void {
  for (const [name, value] of Object.entries(parseEnv(readEnvFile(ignoreUnreadable)))) {
    if (settingNamePattern.test(name)) process.env[name] ??= value;
  }
}

function readEnvFile(ignoreUnreadable: boolean): string {
  try {
    return readFileSync(".env", "utf8");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    // A directory of this name is usually a Python virtual environment.
    if (code === "ENOENT" || code === "EISDIR") return "";
    if (!ignoreUnreadable) throw error;
    console.error(`Ignoring .env: ${message}`);
    return "";
  }
}
