import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { isAskliteError } from "@/core/contract/errors";
import { createLimitError, type Limits } from "@/core/contract/limits";
import { decodeFile } from "../../import/read/decode";
import { type DocumentSection, nestSections, splitSection } from "./passages";

/** A document's passages, and why any are missing. */
export async function readDocument(
  path: string,
  limits: Limits,
): Promise<{ passages: DocumentSection[]; problem?: string }> {
  try {
    const sections = await readSections(path, limits);
    return { passages: nestSections(sections).flatMap(splitSection), problem: describeBlankPages(sections) };
  } catch (error) {
    return { passages: [], problem: describeReadError(error) };
  }
}

async function readSections(path: string, limits: Limits): Promise<DocumentSection[]> {
  const { size } = statSync(path);
  if (size > limits.documentBytes) throw createLimitError("Its size", size, "documentBytes", limits);
  const extension = extname(path).toLowerCase();
  if (extension === ".pdf") return (await import("./read-pdf")).extractPdfPages(readFileSync(path));
  if (extension === ".docx") return (await import("./read-docx")).parseWordSections(readFileSync(path), limits);
  const chunks = decodeFile({ path, name: "It" }, { options: {}, limits, onProgress(): void {} });
  if (extension.startsWith(".m")) return (await import("./read-markdown")).parseMarkdownSections(chunks);
  let text = "";
  for await (const chunk of chunks) text += chunk;
  return [{ text }];
}

/** Reports pages with no text if one has an image, or if they exceed a third of the document. */
function describeBlankPages(sections: DocumentSection[]): string | undefined {
  const blankCount = sections.filter(({ page, text }) => page && text.trim() === "").length;
  if (blankCount <= sections.length / 3 && !sections.some(({ isScanned }) => isScanned)) return undefined;
  const where = blankCount < sections.length ? ` on ${blankCount} of its ${sections.length} pages` : "";
  return `It has no text${where}, as with a scan. Run it through OCR first.`;
}

// The file system's own message holds a path, which a remote caller must not see.
function describeReadError(error: unknown): string {
  if (isAskliteError(error)) return [error.message, error.hint].filter(Boolean).join(" ");
  const { code, name } = error as NodeJS.ErrnoException;
  if (code === "ENOENT") return "It has been moved or deleted.";
  return `It cannot be read (${code ?? name}).`;
}
