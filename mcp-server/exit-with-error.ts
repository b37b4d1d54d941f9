import { toErrorBody } from "@/core/contract/errors";

/** How every command fails: one message on standard error, and a status other than zero. */
export function exitWithError(error: unknown): never {
  const { code, message, hint } = toErrorBody(error);
  // The error's own hint names no flag, because the browser shows it too.
  const flagHint = code === "bad_encoding" && "Or name its encoding, as in --encoding windows-1252.";
  console.error([message, hint, flagHint].filter(Boolean).join(" "));
  process.exit(1);
}
