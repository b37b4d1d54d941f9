import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";

/** The bytes of a zip file with these entries. */
export function buildZip(entries: Record<string, string | Buffer>) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(entries)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}
