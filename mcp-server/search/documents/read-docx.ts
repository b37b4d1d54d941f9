import mammoth from "mammoth";
import { fromBufferPromise } from "yauzl";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import { createLimitError, type Limits } from "@/core/contract/limits";
import { readZipEntry } from "../../import/read/unpack";
import type { DocumentSection } from "./passages";

/** An element of mammoth's document tree. */
interface WordElement {
  type: string;
  value?: string;
  styleName?: string | null;
  /** Set on a list item. The item's number is computed by Word and not stored. */
  numbering?: object | null;
  children?: WordElement[];
}

interface WordDocument extends WordElement {
  notes: { resolve(reference: WordElement): { body: WordElement[] } | null };
}

/** XML takes several times its size once parsed, and a small archive can hold a very large part. */
async function checkUnpackedSize(bytes: Buffer, limits: Limits): Promise<void> {
  let size = 0;
  for await (const { fileName, uncompressedSize } of (await fromBufferPromise(bytes)).eachEntry()) {
    if (/\.(?:xml|rels)$/i.test(fileName)) size += uncompressedSize;
  }
  if (size > limits.documentBytes) throw createLimitError("Its unpacked text", size, "documentBytes", limits);
}

/** The peak memory of a runner in which mammoth parses a document, in bytes. */
const parseMemoryBytes = { base: 150 * 1024 * 1024, perElement: 2_300, perXmlByte: 7 };
const parsedPartPattern = /^word\/(?:document\d*|footnotes|endnotes|comments|styles|numbering)\.xml$/;

/** A runner that exceeds `queryMemoryBytes` is killed, which would fail the index build of the whole collection. */
async function checkParseMemory(bytes: Buffer, limits: Limits): Promise<void> {
  const { base, perElement, perXmlByte } = parseMemoryBytes;
  const zip = await fromBufferPromise(bytes);
  let estimatedBytes = base;
  for await (const entry of zip.eachEntry()) {
    if (!parsedPartPattern.test(entry.fileName)) continue;
    for await (const chunk of readZipEntry(zip, entry)) {
      const elementCount = chunk.toString("latin1").match(/<(?!\/)/g)?.length ?? 0;
      estimatedBytes += elementCount * perElement + chunk.length * perXmlByte;
    }
  }
  if (estimatedBytes > limits.queryMemoryBytes)
    throw createLimitError("The estimated memory to read it", estimatedBytes, "queryMemoryBytes", limits);
}

/** The text under each heading. Word stores the names of its built-in styles in English, whatever its language. */
export async function parseWordSections(bytes: Buffer, limits: Limits): Promise<DocumentSection[]> {
  let section: DocumentSection = { text: "" };
  const sections = [section];
  function transformDocument(document: WordDocument): WordDocument {
    for (const element of document.children ?? []) {
      const [isHeading, level = 0] = /^(?:heading (\d)|title)$/i.exec(element.styleName ?? "") ?? [];
      const text = getElementText(isHeading ? { ...element, numbering: null } : element, document);
      if (isHeading && text.trim()) {
        section = { text: "", heading: text.trim(), headingLevel: Number(level) + 1 };
        sections.push(section);
      } else {
        section.text += text;
      }
    }
    // The HTML is not needed, and would load every image.
    return { ...document, children: [] };
  }
  try {
    await checkUnpackedSize(bytes, limits);
    await checkParseMemory(bytes, limits);
    await mammoth.convertToHtml({ buffer: bytes }, { transformDocument });
  } catch (error) {
    throw isAskliteError(error)
      ? error
      : new AskliteError("bad_file", "It is damaged, locked with a password, or not a Word document.");
  }
  return sections;
}

function getElementText(element: WordElement, document: WordDocument): string {
  const joinTexts = (elements: WordElement[] = []): string =>
    elements.map((child) => getElementText(child, document)).join("");
  const text = element.value ?? joinTexts(element.children);
  switch (element.type) {
    case "paragraph":
      return `${element.numbering ? "• " : ""}${text}\n\n`;
    case "tableCell":
      return `${text.trim()} | `;
    case "tableRow":
    case "table":
    case "break":
      return `${text}\n`;
    case "tab":
      return " ";
    case "noteReference":
      return ` (${joinTexts(document.notes.resolve(element)?.body).trim()})`;
    default:
      return text;
  }
}
