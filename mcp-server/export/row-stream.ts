import { createLimitError } from "@/core/contract/limits";
import type { EngineValue, RowBatch } from "../connectors/connection";
import type { JobContext } from "../runner-pool/job";
import type { RowFormat } from "./text-formats";

const chunkCharacters = 64 * 1024;
const progressIntervalMs = 100;

/** A query's rows as chunks of text, read only as fast as they are written. */
export class RowStream {
  count = 0;
  names: string[] = [];
  private rows: EngineValue[][] = [];
  private rowIndex = 0;
  private bytes = 0;
  private lastProgressAt = 0;

  private constructor(
    private readonly batches: AsyncIterator<RowBatch>,
    private readonly job: Pick<JobContext, "limits" | "progress">,
  ) {}

  /** Reads up to the first row, so that the column names are known. */
  static async open(batches: AsyncIterator<RowBatch>, job: RowStream["job"]): Promise<RowStream> {
    const stream = new RowStream(batches, job);
    await stream.readBatch();
    return stream;
  }

  hasMore(): boolean {
    return this.rowIndex < this.rows.length;
  }

  async *generateChunks(format: RowFormat, maxRows = Number.POSITIVE_INFINITY): AsyncGenerator<Buffer> {
    let text = format.start;
    for (let index = 0; index < maxRows && this.hasMore(); index++) {
      text += format.row(this.rows[this.rowIndex++] as EngineValue[], index);
      this.count++;
      if (!this.hasMore()) await this.readBatch();
      if (text.length >= chunkCharacters) {
        yield this.encode(text);
        text = "";
      }
    }
    yield this.encode(text + format.end);
  }

  private async readBatch(): Promise<void> {
    while (!this.hasMore()) {
      if (Date.now() - this.lastProgressAt >= progressIntervalMs) {
        this.job.progress({ progress: this.count });
        this.lastProgressAt = Date.now();
      }
      const { done, value: batch } = await this.batches.next();
      if (done) return;
      this.names = batch.columns.map(({ name }) => name);
      this.rows = batch.rows;
      this.rowIndex = 0;
    }
  }

  /** Enforces `exportBytes`: a query can return unbounded rows and must not fill the disk. */
  private encode(text: string): Buffer {
    const { limits } = this.job;
    const chunk = Buffer.from(text);
    this.bytes += chunk.length;
    if (this.bytes > limits.exportBytes)
      throw createLimitError("The export", { atLeast: this.bytes }, "exportBytes", limits);
    return chunk;
  }
}
