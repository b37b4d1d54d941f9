type Pipe = NodeJS.WritableStream & { writableCorked: number; cork(): void; uncork(): void };

const newline = 0x0a;

/** Calls `onLine` with each line as bytes. `readline` also splits at U+2028, which is valid inside JSON. */
export function subscribeToLines(stream: NodeJS.ReadableStream, onLine: (line: Buffer) => void): void {
  stream.on("data", createLineSplitter(onLine));
}

/** Returns a chunk handler. It may retain chunks, so callers must not reuse them. */
export function createLineSplitter(onLine: (line: Buffer) => void): (chunk: Buffer) => void {
  let pendingChunks: Buffer[] = [];
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(newline); end !== -1; end = chunk.indexOf(newline, start)) {
      const last = chunk.subarray(start, end);
      const line = pendingChunks.length > 0 ? Buffer.concat([...pendingChunks, last]) : last;
      pendingChunks = [];
      start = end + 1;
      onLine(line);
    }
    if (start < chunk.length) pendingChunks.push(chunk.subarray(start));
  };
}

/** Batches the lines of one event loop iteration into one write, so that the reader wakes once. */
export function writeLine(stream: Pipe, ...parts: (string | Buffer)[]): void {
  if (stream.writableCorked === 0) {
    stream.cork();
    setImmediate(() => stream.uncork());
  }
  for (const part of parts) stream.write(part);
  stream.write("\n");
}
