import { getSqliteErrorCode } from "../../connectors/sqlite/sqlite-errors";

/** Whether `error`, thrown while reading an index, indicates a corrupt file. */
export function isCorruptionError(error: unknown): boolean {
  const isBadContent = error instanceof RangeError || error instanceof SyntaxError || error instanceof TypeError;
  return isBadContent || /^SQLITE_(?:CORRUPT|NOTADB|ERROR|IOERR_SHORT_READ)/.test(getSqliteErrorCode(error));
}

/** Thrown when a search finds an index corrupt. */
export class CorruptIndexError extends Error {
  constructor(readonly indexPath: string) {
    super("A search index is corrupt.");
  }
}

export function guardIndexRead<Result>(indexPath: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw isCorruptionError(error) ? new CorruptIndexError(indexPath) : error;
  }
}
