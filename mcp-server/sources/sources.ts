import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { columnarCacheDirectoryName, isColumnarCacheEnabled } from "@/core/contract/columnar-cache";
import { AskliteError } from "@/core/contract/errors";
import { credentialsKeyVariable, type LaunchOptions } from "@/core/contract/launch";
import { formatServerLocation, getSourceName, parseServerUrl } from "@/core/contract/server-address";
import type { Source } from "@/core/contract/sources";
import type { DatabaseLocation } from "../connectors/connection";
import type { JobScheduler } from "../connectors/job-scheduler";
import { assignAccountSourceIds } from "./account-ids";
import { CredentialStore } from "./credential-store";
import {
  createFileLocation,
  type DatabaseFormat,
  detectNamedFormat,
  findManagedFormat,
  getManagedDatabasePath,
} from "./database-format";
import { retainDefinitions } from "./definition-files";
import { withIncompleteMarker } from "./incomplete-marker";
import { type SourceRecord, SourceRegistry } from "./registry";
import { retainUndoCopies } from "./retained-undo-copies";
import { findAvailableId, isAddedInApp, resolveSourceIds, sampleIds } from "./source-ids";

export interface ServedSource extends Source {
  /** The database file, the file or directory of documents, or a server's URL without credentials. */
  path: string;
  /** What `connect` takes to reach a database. */
  location: DatabaseLocation;
  /** This source's directory for derived files, inside the data directory. Deleted with the source. */
  directory: string;
  /** Only for a federation. */
  members?: ServedSource[];
}

export interface NamedSource extends Pick<Source, "name" | "kind"> {
  origin: Exclude<Source["origin"], "upload" | "connection" | "federation">;
  /** The command-line path, which identifies the source across restarts. */
  location: string;
  /** If this differs from the stored identity, the file is registered as a new source. */
  identity?: string;
}

/** The services that serving a source needs. */
export interface SourceServices {
  launch: LaunchOptions;
  sources: SourceManager;
  jobs: JobScheduler;
}

export type UploadMetadata = Pick<Source, "name" | "kind" | "owner"> & { format?: DatabaseFormat };

/** The sources that this server serves: those named to it and, for the app, the uploads. */
export class SourceManager {
  private readonly registry: SourceRegistry;
  private readonly namedKeys = new Set<string>();
  private readonly credentials: CredentialStore;
  /** The URLs from the command line, by location. They are never stored. */
  private readonly namedUrls = new Map<string, string>();
  private served?: ServedSource[];
  private readonly idsByAccount = new Map<string, Map<string, string>>();
  private readonly hasColumnarCache = isColumnarCacheEnabled(process.env);
  private loadedVersion: unknown;
  /** A symbolic link can be retargeted at any time, so links are resolved on every call. */
  private servesLinks = false;

  constructor(private readonly launch: LaunchOptions) {
    this.registry = new SourceRegistry(launch.dataDir);
    this.credentials = new CredentialStore(launch.dataDir, process.env[credentialsKeyVariable] || undefined);
  }

  /** Named files or samples in their order, then uploads from the oldest. */
  list(): ServedSource[] {
    const version = this.launch.forApp ? this.registry.getDataVersion() : undefined;
    if (!this.served || version !== this.loadedVersion || this.servesLinks) this.served = this.load();
    this.loadedVersion = version;
    return this.served;
  }

  /** These sources under the ids that they have for one account of a deployed server. */
  applyAccountIds(account: string, visibleSources: ServedSource[]): ServedSource[] {
    const getKeys = (sources: ServedSource[]): Set<string> => new Set(sources.map(({ key }) => key));
    let ids = this.idsByAccount.get(account);
    if (visibleSources.some(({ key }) => !ids?.has(key))) {
      ids = assignAccountSourceIds(this.registry, account, getKeys(this.list()), getKeys(visibleSources));
      this.idsByAccount.set(account, ids);
    }
    return visibleSources.map((source) => ({ ...source, id: ids?.get(source.key) ?? source.id }));
  }

  /** Serves something for as long as this process runs, under the id and key that it had before. */
  serve({ identity, ...named }: NamedSource): ServedSource {
    const key = this.runInTransaction(() => {
      const existing = this.findNamed(named);
      if (existing && existing.identity === (identity ?? null)) return existing.key;
      const id = existing?.id ?? findAvailableId(named.name, this.listServedIds());
      const record = {
        ...named,
        key: crypto.randomUUID(),
        id,
        stem: named.name,
        owner: null,
        identity: identity ?? null,
      };
      this.registry.insert(record);
      if (existing) {
        retainUndoCopies(this.getSourceDirectory(existing.key), this.getSourceDirectory(record.key));
        retainDefinitions(existing.key, this.getSourceDirectory(existing.key), this.getSourceDirectory(record.key));
        this.deleteSource(existing.key);
      }
      return record.key;
    });
    this.namedKeys.add(key);
    const source = this.get(key);
    mkdirSync(source.directory, { recursive: true });
    return source;
  }

  /** Serves a database server for as long as this process runs. It need not be reachable. */
  serveUrl(url: string): ServedSource {
    const address = parseServerUrl(url);
    const location = formatServerLocation(address);
    if (this.namedUrls.has(location))
      throw new AskliteError("invalid_request", `Two URLs name ${location}.`, "Give one.");
    this.namedUrls.set(location, url);
    return this.serve({ name: getSourceName(address), kind: "database", origin: "url", location });
  }

  /** Stores a connection. One with the same host, port and database keeps its key, and so its grants and notes. */
  addConnection(url: string): ServedSource {
    const address = parseServerUrl(url);
    const name = getSourceName(address);
    const fields = { name, kind: "database", origin: "connection", location: formatServerLocation(address) } as const;
    const key = this.runInTransaction(() => {
      const existing = this.findNamed(fields);
      const key = existing?.key ?? crypto.randomUUID();
      const directory = this.getSourceDirectory(key);
      mkdirSync(directory, { recursive: true });
      this.credentials.write({ key, directory }, url);
      const id = findAvailableId(name, [...sampleIds, ...this.listServedIds()]);
      if (!existing) this.registry.insert({ ...fields, key, id, stem: name, owner: null, identity: null });
      return key;
    });
    return this.get(key);
  }

  /** The source that was at this location before, if another file is there now. */
  findReplaced(named: NamedSource): ServedSource | undefined {
    const existing = this.findNamed(named);
    return existing && existing.identity !== named.identity ? this.toServedSource(existing) : undefined;
  }

  /**
   * Adds an upload. `writeContent` writes to the source's `path`; on failure its files are deleted and it is never
   * served.
   */
  async add(
    { name, kind, owner, format }: UploadMetadata,
    writeContent: (draft: ServedSource) => unknown,
  ): Promise<ServedSource> {
    const key = crypto.randomUUID();
    const uploadFields = { origin: "upload", location: null, identity: null } as const;
    const record: SourceRecord = { ...uploadFields, key, id: name, stem: name, name, kind, owner: owner ?? null };
    const pendingSource = this.toServedSource(record, format);
    mkdirSync(kind === "documents" ? pendingSource.path : pendingSource.directory, { recursive: true });
    try {
      await withIncompleteMarker(pendingSource.directory, () => writeContent(pendingSource));
      // Reserve the sample ids, since whether samples are served depends on the command line.
      this.runInTransaction(() =>
        this.registry.insert({ ...record, id: findAvailableId(name, [...sampleIds, ...this.listServedIds()]) }),
      );
    } catch (error) {
      this.deleteSource(key);
      throw error;
    }
    return this.get(key);
  }

  /** Changes the display name. The id is unchanged. */
  rename(key: string, name: string): ServedSource {
    this.runInTransaction(() => this.registry.update(key, "name", name));
    return this.get(key);
  }

  /** Deletes the source's directory, including an upload's data, but never a file given on the command line. */
  remove(key: string): void {
    this.runInTransaction(() => this.deleteSource(key));
  }

  /** Keeps a source's key although its file was swapped for another. */
  setIdentity(key: string, identity: string): void {
    this.registry.update(key, "identity", identity);
  }

  findNamed({ location, origin }: Pick<SourceRecord, "location" | "origin">): SourceRecord | undefined {
    return this.registry.listAll().find((record) => record.location === location && record.origin === origin);
  }

  private get(key: string): ServedSource {
    const source = this.list().find((candidate) => candidate.key === key);
    if (!source) throw new AskliteError("unknown_database", "That database has been removed.");
    return source;
  }

  private runInTransaction<Result>(callback: () => Result): Result {
    try {
      return this.registry.runInTransaction(callback);
    } finally {
      this.served = undefined;
    }
  }

  private deleteSource(key: string): void {
    this.registry.delete(key);
    const directory = this.getSourceDirectory(key);
    // rmSync stops half way, with no error, if a file vanishes under it, as a WAL does when a runner closes.
    while (existsSync(directory)) rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  }

  private listServedIds(): string[] {
    return this.load().map(({ id }) => id);
  }

  private load(): ServedSource[] {
    const all = this.registry.listAll();
    const named = [...this.namedKeys].flatMap((key) => all.filter((record) => record.key === key));
    const records = [...named, ...(this.launch.forApp ? all.filter(isAddedInApp) : [])];
    const ids = resolveSourceIds(all.filter((record) => records.includes(record)));
    return records.map((record) => this.toServedSource({ ...record, id: ids.get(record.key) ?? record.id }));
  }

  private toServedSource(
    { key, id, stem, name, kind, origin, owner, location }: SourceRecord,
    uploadFormat?: DatabaseFormat,
  ): ServedSource {
    const directory = this.getSourceDirectory(key);
    if (location && (origin === "url" || origin === "connection")) {
      const url = origin === "url" ? this.namedUrls.get(location) : this.credentials.read({ key, directory });
      const { engine } = parseServerUrl(location);
      const warning = url ? undefined : "Its stored URL cannot be decrypted. Add the connection again.";
      const access = { path: location, location: { engine, url: url ?? "" }, writable: false };
      return { key, id, name, kind, origin, directory, warning, ...access };
    }
    const namedPath = origin === "file" && location ? this.resolveSymlink(location) : undefined;
    const format =
      namedPath && kind === "database" ? detectNamedFormat(namedPath) : (uploadFormat ?? findManagedFormat(directory));
    const path =
      namedPath ?? (kind === "database" ? getManagedDatabasePath(directory, format) : join(directory, "documents"));
    const writable = this.launch.allowWrites && kind === "database" && origin !== "sample" && format === "sqlite";
    return {
      key,
      id,
      name,
      kind,
      origin,
      owner: owner ?? undefined,
      writable,
      path,
      directory,
      location: createFileLocation(
        path,
        format,
        stem,
        this.hasColumnarCache ? join(directory, columnarCacheDirectoryName) : undefined,
      ),
    };
  }

  /** SQLite keeps a database's WAL and journal beside the real file. */
  private resolveSymlink(path: string): string {
    if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
    this.servesLinks = true;
    return existsSync(path) ? realpathSync(path) : path;
  }

  private getSourceDirectory(key: string): string {
    return join(this.launch.dataDir, "sources", key);
  }
}
