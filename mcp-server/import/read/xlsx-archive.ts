import { Parser } from "saxen";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { createLimitError } from "@/core/contract/limits";
import type { InputFile, ReadContext } from "../raw-table";
import { readZipEntry } from "./unpack";

export interface XmlListener {
  /** Tag names come without their namespace prefix. Attributes and text are still escaped. */
  open?: (tag: string, attributes: () => Record<string, string>) => void;
  close?: (tag: string) => void;
  text?: (text: string) => void;
}

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** Undoes XML's escapes, then Excel's own `_x000D_`. The parser's decoder breaks characters past U+FFFF. */
export function unescapeXml(text: string): string {
  if (!/&|_x/.test(text)) return text;
  return text
    .replace(/&(?:#(x[\da-f]+|\d+)|(\w+));/gi, (whole, number?: string, name = "") =>
      number ? String.fromCodePoint(Number(`0${number}`)) : (entities[name] ?? whole),
    )
    .replace(/_x([\da-fA-F]{4})_/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** A workbook's zip file, whose parts are read as streams. */
export class WorkbookArchive {
  private constructor(
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(file: InputFile, { limits }: ReadContext): Promise<WorkbookArchive> {
    const zip = await openPromise(file.path, { autoClose: false });
    try {
      const entries = new Map<string, Entry>();
      let unpackedBytes = 0;
      // The stated sizes can be trusted: yauzl fails a stream that runs past its own.
      for await (const entry of zip.eachEntry()) {
        unpackedBytes += entry.uncompressedSize;
        if (unpackedBytes > limits.workbookBytes)
          throw createLimitError(`${file.name}, unpacked,`, { atLeast: unpackedBytes }, "workbookBytes", limits);
        entries.set(entry.fileName.toLowerCase(), entry);
      }
      return new WorkbookArchive(zip, entries);
    } catch (error) {
      zip.close();
      throw error;
    }
  }

  has(part: string): boolean {
    return this.entries.has(part.toLowerCase());
  }

  /** Yields a part's text in chunks, each with the fraction read so far. */
  async *readChunks(part: string): AsyncGenerator<[text: string, share: number]> {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw new Error(`it has no ${part}`);
    const decoder = new TextDecoder("utf-8", { fatal: true });
    let bytesRead = 0;
    for await (const bytes of readZipEntry(this.zip, entry)) {
      bytesRead += bytes.length;
      yield [decoder.decode(bytes, { stream: true }), bytesRead / entry.uncompressedSize];
    }
  }

  /** Throws if an entry does not match its declared size and checksum. */
  async verifyEntries(): Promise<void> {
    for (const entry of this.entries.values()) for await (const _ of readZipEntry(this.zip, entry));
  }

  async parse(part: string, listener: XmlListener): Promise<void> {
    const parser = createXmlParser(listener);
    for await (const [text] of this.readChunks(part)) parser.write(text);
    parser.end();
  }

  close(): void {
    this.zip.close();
  }
}

export function createXmlParser({ open, close, text }: XmlListener): Parser {
  const stripNamespacePrefix = (name: string): string => name.slice(name.indexOf(":") + 1);
  return new Parser()
    .on("openTag", (name, attributes) => open?.(stripNamespacePrefix(name), attributes))
    .on("closeTag", (name) => close?.(stripNamespacePrefix(name)))
    .on("text", (value) => text?.(value))
    .on("cdata", (value) => text?.(value.replaceAll("&", "&amp;")))
    .on("error", (error) => {
      throw error;
    });
}
