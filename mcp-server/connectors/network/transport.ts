import { readFileSync } from "node:fs";
import type { Duplex } from "node:stream";
import { AskliteError } from "@/core/contract/errors";
import type { Limits } from "@/core/contract/limits";
import type { ServerAddress } from "@/core/contract/server-address";
import { formatNumber } from "@/core/text/format-text";
import { isTlsUnsupported } from "./server-errors";

interface TlsOptions {
  rejectUnauthorized: true;
  ca?: string;
}

export function getTlsOptions({ tls, certificateAuthorityPath: path }: ServerAddress): TlsOptions | undefined {
  if (tls === "off") return undefined;
  try {
    return { rejectUnauthorized: true, ca: path && readFileSync(path, "utf8") };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new AskliteError("invalid_request", `The sslrootcert file ${path} cannot be read (${code}).`);
  }
}

/** Connects with TLS if it is on and, if it is only preferred and the server has none, again without. */
export async function connectWithTls<Client>(
  address: ServerAddress,
  connect: (tls: TlsOptions | undefined) => Promise<Client>,
): Promise<Client> {
  try {
    return await connect(getTlsOptions(address));
  } catch (error) {
    if (isTlsUnsupported(error) && address.tls === "preferred") return connect(undefined);
    throw error;
  }
}

/** Drivers decode a value into one string, which V8 limits to 512 MB. */
const maxDecodableBytes = 256 * 2 ** 20;
const targetBatchBytes = 2 * 2 ** 20;
const batchRowCounts = { first: 32, max: 2_000 };

/** Sizes batches by the bytes that rows take on the wire, since they are buffered in the server process. */
export class BatchSizer {
  private byteCount = 0;
  private readonly maxBytes: number;
  /** The number of rows to request next. */
  rowCount = batchRowCounts.first;

  constructor(limits: Limits) {
    this.maxBytes = Math.min(maxDecodableBytes, Math.floor(limits.queryMemoryBytes / 4));
  }

  get isFull(): boolean {
    return this.byteCount >= targetBatchBytes;
  }

  startStatement(): void {
    this.byteCount = 0;
    this.rowCount = batchRowCounts.first;
  }

  finishBatch(rowCount: number): void {
    const fittingRowCount = Math.ceil((targetBatchBytes * rowCount) / (this.byteCount || 1));
    this.rowCount = Math.max(1, Math.min(fittingRowCount, batchRowCounts.max));
    this.byteCount = 0;
  }

  /** Returns an error once a batch is too large to buffer. */
  addBytes(byteCount: number): AskliteError | undefined {
    this.byteCount += byteCount;
    if (this.byteCount <= this.maxBytes) return undefined;
    const message = `One batch of rows reached ${formatNumber(this.byteCount)} bytes; the limit is ${formatNumber(this.maxBytes)}.`;
    return new AskliteError("too_large", message, "Select fewer columns, or only a part of the longest values.");
  }

  watchSocket(socket: Duplex, onOverflow: (error: AskliteError) => void): void {
    socket.on("data", (chunk: Buffer) => {
      const error = this.addBytes(chunk.length);
      if (error) onOverflow(error);
    });
  }
}
