import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
// Node's own decoder garbles part of the Korean and Hong Kong character sets, and reports no error.
import { TextDecoder } from "@exodus/bytes/encoding.js";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import type { InputFile, ReadContext } from "../raw-table";

const byteOrderMarks = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };

/** UTF-16 with no byte-order mark decodes as valid UTF-8, with a NUL beside each letter. */
const interleavedNuls = /^.?\0[^\0]\0/s;

/** A file's text in chunks. Bytes that do not fit the encoding are an error, never a replacement character. */
export async function* decodeFile(file: InputFile, context: ReadContext): AsyncGenerator<string> {
  const { size } = await stat(file.path);
  const stream = createReadStream(file.path);
  let decoder: TextDecoder | undefined;
  for await (const bytes of stream) {
    const isFirst = !decoder;
    decoder ??= createDecoder(bytes, context.options.encoding);
    const text = decodeChunk(decoder, file, bytes);
    if (isFirst && interleavedNuls.test(text)) throw createEncodingError(file, decoder);
    context.onProgress(stream.bytesRead / size);
    yield text;
  }
  if (decoder) yield decodeChunk(decoder, file);
}

/** The first chunk, which shows how the file is laid out. */
export async function decodeFirstChunk(file: InputFile, context: ReadContext): Promise<string> {
  for await (const text of decodeFile(file, context)) return text;
  return "";
}

/** Returns `context` with its `rememberedEncoding` applied if `file` would be refused without it. It would garble UTF-8. */
export async function applyRememberedEncoding(file: InputFile, context: ReadContext): Promise<ReadContext> {
  const { options, rememberedEncoding } = context;
  if (!rememberedEncoding || options.encoding) return context;
  try {
    for await (const _ of decodeFile(file, context));
    return context;
  } catch (error) {
    if (!isAskliteError(error) || error.code !== "bad_encoding") throw error;
    return { ...context, options: { ...options, encoding: rememberedEncoding } };
  }
}

function createDecoder(start: Buffer, requestedEncoding = "utf-8"): TextDecoder {
  const hex = start.toString("hex", 0, 3);
  const bomEncoding = Object.entries(byteOrderMarks).find(([mark]) => hex.startsWith(mark))?.[1];
  try {
    return new TextDecoder(bomEncoding ?? requestedEncoding, { fatal: true });
  } catch {
    const hint = "Use a name such as windows-1252, shift_jis, gb18030, big5, euc-kr, macintosh or utf-16le.";
    throw new AskliteError("invalid_request", `There is no encoding named "${requestedEncoding}".`, hint);
  }
}

function decodeChunk(decoder: TextDecoder, file: InputFile, bytes?: Buffer): string {
  try {
    return decoder.decode(bytes, { stream: bytes !== undefined });
  } catch {
    throw createEncodingError(file, decoder);
  }
}

function createEncodingError(file: InputFile, decoder: TextDecoder): AskliteError {
  const prefix = file.archiveName ? `In ${file.archiveName}, ` : "";
  const message = `${prefix}${file.name} is not in the ${decoder.encoding.toUpperCase()} encoding.`;
  return new AskliteError("bad_encoding", message, "Save it as UTF-8.");
}
