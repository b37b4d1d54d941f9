/** `crypto.randomUUID` is unavailable in insecure contexts (plain HTTP). */
export function generateMessageId(): string {
  return crypto.getRandomValues(new Uint8Array(10)).toHex();
}
