import { AskliteError, createCancelledError } from "@/core/contract/errors";
import { limitDefinitions } from "@/core/contract/limits";
import { formatNumber } from "@/core/text/format-text";
import type { Actor } from "@/lib/auth/actor";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { getSettings } from "@/lib/platform/settings";
import { measureAccountBytes, measureTemporaryBytes, sumFileSizes } from "./disk-usage";

interface Ledger {
  /** Reserved by running operations and not yet written. */
  pendingBytes: number;
  /** The sum of all reservations. It never decreases, so a difference gives the bytes reserved since a measurement. */
  totalReservedBytes: number;
  measurement?: { offsetBytes: number; expiresAt: number };
}

/** A directory is uploaded as one request for each file, so consecutive requests share a measurement. */
const measurementTtlMs = 2_000;

// In memory, since one server runs on a data directory.
const ledgers = getProcessSingleton("quota-ledgers", () => new Map<string, Ledger>());

/** The disk space that one operation holds against its account's quota. Local mode has no quota. */
export class QuotaReservation implements Disposable {
  private readonly ledger: Ledger;
  private reservedBytes = 0;
  private writtenBytes = 0;

  constructor(private readonly actor: Actor) {
    this.ledger = ledgers.getOrInsert(actor.id, { pendingBytes: 0, totalReservedBytes: 0 });
  }

  /** Grows the reservation to `byteCount`. Throws if the usage plus `requiredBytes` would exceed the quota. */
  async reserve(byteCount: number, requiredBytes = byteCount - this.reservedBytes): Promise<void> {
    const { deployed, limits } = getSettings();
    const { ledger } = this;
    if (deployed) {
      // Adding the offset after the last `await` makes the check and the reservation atomic.
      const getUsage = (offsetBytes: number): number => offsetBytes + ledger.totalReservedBytes + requiredBytes;
      let { measurement } = ledger;
      const isExpired = !measurement || measurement.expiresAt < Date.now();
      // A cached measurement includes files deleted since, so it is never the basis of a refusal.
      if (!measurement || isExpired || getUsage(measurement.offsetBytes) > limits.accountQuotaBytes) {
        measurement = await this.measureUsage();
      }
      requireWithinQuota("Your uploads and temporary files would take", getUsage(measurement.offsetBytes));
    }
    ledger.pendingBytes += byteCount - this.reservedBytes;
    ledger.totalReservedBytes += byteCount - this.reservedBytes;
    this.reservedBytes = byteCount;
  }

  /** Passes `chunks` to a file writer, and grows the reservation when they exceed it. */
  async *meterChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      const byteCount = this.writtenBytes + chunk.length;
      if (byteCount > this.reservedBytes) await this.reserve(byteCount);
      yield chunk;
      this.writtenBytes = byteCount;
      this.ledger.pendingBytes -= chunk.length;
    }
  }

  [Symbol.dispose](): void {
    const unwrittenBytes = this.reservedBytes - this.writtenBytes;
    this.ledger.pendingBytes -= unwrittenBytes;
    // An import or a failed upload leaves a different size on disk than it reserved.
    if (unwrittenBytes > 0) this.ledger.measurement = undefined;
  }

  /** Bytes written during the measurement can be counted twice, but are never missed. */
  private async measureUsage(): Promise<NonNullable<Ledger["measurement"]>> {
    const { pendingBytes, totalReservedBytes } = this.ledger;
    const diskBytes = await measureAccountBytes(this.actor);
    const offsetBytes = diskBytes + pendingBytes - totalReservedBytes;
    this.ledger.measurement = { offsetBytes, expiresAt: Date.now() + measurementTtlMs };
    return this.ledger.measurement;
  }
}

/**
 * Calls `runImport` with the account's usage apart from `files`, which the imported data replaces. The usage is undefined
 * in local mode. An account's imports run one at a time, so that each sees the size of the one before.
 */
export async function withImportQuota<Result>(
  actor: Actor,
  files: { path: string }[],
  signal: AbortSignal,
  runImport: (accountUsageBytes?: number) => Promise<Result>,
): Promise<Result> {
  if (!getSettings().deployed) return runImport();
  return navigator.locks.request(`import:${actor.id}`, async () => {
    if (signal.aborted) throw createCancelledError();
    const uploadedBytes = await sumFileSizes(files.map(({ path }) => path));
    using reservation = new QuotaReservation(actor);
    // The uploaded files are already counted, so `requiredBytes` is 0. The reservation holds back concurrent uploads.
    await reservation.reserve(uploadedBytes, 0);
    return await runImport((await measureAccountBytes(actor)) - uploadedBytes);
  });
}

/** Counts temporary files only, so that an account over its quota can still export data before removing it. */
export async function requireExportQuota(actor: Actor): Promise<void> {
  if (getSettings().deployed) requireWithinQuota("Your temporary files take", await measureTemporaryBytes(actor));
}

function requireWithinQuota(messagePrefix: string, usageBytes: number): void {
  const quotaBytes = getSettings().limits.accountQuotaBytes;
  if (usageBytes <= quotaBytes) return;
  const { setting } = limitDefinitions.accountQuotaBytes;
  throw new AskliteError(
    "too_large",
    `${messagePrefix} ${formatNumber(usageBytes)} bytes; ${setting} is ${formatNumber(quotaBytes)}.`,
    "Remove an upload on the Data page, or ask an administrator to raise the quota. Temporary files expire after a day.",
  );
}
