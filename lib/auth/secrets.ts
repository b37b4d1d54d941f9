import { hash, randomBytes } from "node:crypto";

/** 192 random bits, safe in a URL. */
export function generateSecret(): string {
  return randomBytes(24).toString("base64url");
}

/** The hash stored instead of the secret. SHA-256 is sufficient, since secrets are high-entropy random values. */
export function hashSecret(secret: string): string {
  return hash("sha256", secret);
}
