import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { crc32, createGunzip } from "node:zlib";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import { isHiddenName } from "@/core/contract/hidden-names";
import { createLimitError, type Limits } from "@/core/contract/limits";
import { formatNumber } from "@/core/text/format-text";
import { type InputFile, isSystemFileName } from "../raw-table";
import { createImportDirectory } from "../temp-directory";

export type ArchiveFormat = "gzip" | "zip";

const maxEntryCount = 1_000;

/** Unpacks an archive, and those nested in it, into a temporary directory. All of them share one size limit. */
export class ArchiveUnpacker implements Disposable {
  private readonly directory = createImportDirectory();
  private unpackedBytes = 0;
  private entryCount = 0;

  constructor(
    private readonly archiveName: string,
    private readonly limits: Limits,
  ) {}

  async unpack(file: InputFile, format: ArchiveFormat): Promise<InputFile[]> {
    try {
      return format === "zip" ? await this.unpackZip(file) : [await this.unpackGzip(file)];
    } catch (error) {
      // An error with a `syscall`, such as ENOSPC, is not caused by the archive.
      if (isAskliteError(error) || !(error instanceof Error) || "syscall" in error) throw error;
      const message = `${file.name} cannot be unpacked (${error.message.replace(/\.$/, "")}).`;
      throw new AskliteError("bad_file", message, "Download it again, or unpack it with another program.");
    }
  }

  [Symbol.dispose](): void {
    this.directory[Symbol.dispose]();
  }

  private async unpackGzip({ path, name }: InputFile): Promise<InputFile> {
    const entry = this.createEntryFile(name.replace(/\.gz$/i, "").replace(/\.tgz$/i, ".tar"));
    const countBytes = this.countBytes.bind(this);
    await pipeline(createReadStream(path), createGunzip(), countBytes, createWriteStream(entry.path));
    return entry;
  }

  private async unpackZip({ path, name }: InputFile): Promise<InputFile[]> {
    using resources = new DisposableStack();
    const zip = resources.adopt(await openPromise(path, { autoClose: false }), (opened) => opened.close());
    const files: InputFile[] = [];
    for await (const entry of zip.eachEntry()) {
      const { fileName } = entry;
      const isMetadata = fileName.split("/").some((segment) => segment === "__MACOSX" || isHiddenName(segment));
      if (fileName.endsWith("/") || isMetadata || isSystemFileName(fileName)) continue;
      if (entry.isEncrypted())
        throw new AskliteError("bad_file", `${name} is protected by a password.`, "Unpack it first.");
      const file = this.createEntryFile(fileName);
      await pipeline(this.countBytes(readZipEntry(zip, entry)), createWriteStream(file.path));
      files.push(file);
    }
    return files;
  }

  /** The path is a sequence number, so an entry's name cannot refer to a file outside the directory. */
  private createEntryFile(name: string): InputFile {
    if (++this.entryCount > maxEntryCount) {
      const message = `${this.archiveName} has at least ${formatNumber(this.entryCount)} files, over the limit of ${formatNumber(maxEntryCount)}.`;
      throw new AskliteError("too_large", message, "Unpack it, and add the files that you need.");
    }
    return { path: join(this.directory.path, String(this.entryCount)), name };
  }

  private async *countBytes(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const bytes of chunks) {
      this.unpackedBytes += bytes.length;
      if (this.unpackedBytes > this.limits.uploadBytes) {
        const actual = { atLeast: this.unpackedBytes };
        throw createLimitError(`${this.archiveName}, unpacked,`, actual, "uploadBytes", this.limits);
      }
      yield bytes;
    }
  }
}

/** Yields an entry's bytes and verifies their checksum, which yauzl leaves to its caller. */
export async function* readZipEntry(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let checksum = 0;
  for await (const bytes of await zip.openReadStreamPromise(entry)) {
    checksum = crc32(bytes, checksum);
    yield bytes;
  }
  if (checksum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
}
