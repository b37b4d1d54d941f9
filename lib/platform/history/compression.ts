import { zstdCompressSync, zstdDecompressSync } from "node:zlib";

/** Defines `compress_text` and `decompress_text` for the SQL of the history database. */
export const compressionFunctions = {
  compress_text: (text: string): Buffer => zstdCompressSync(text),
  decompress_text: (bytes: Buffer): string => zstdDecompressSync(bytes).toString(),
};
