import { z } from "zod";

/** A data source: a database, or a file or directory of documents. */
export const sourceSchema = z.object({
  /** What callers pass as `database`. The id of a removed source can be reused. */
  id: z.string(),
  /** Immutable UUID; the foreign key of indexes, notes, grants and threads. */
  key: z.string(),
  name: z.string(),
  kind: z.enum(["database", "documents"]),
  /**
   * `file` is opened in place, `import` is a copy of a named CSV, workbook or JSON file. A database server is `url` if it
   * was named on the command line, and `connection` if it was added in the app. A `federation` is never listed.
   */
  origin: z.enum(["sample", "file", "import", "upload", "url", "connection", "federation"]),
  /** The id of the actor who uploaded it. */
  owner: z.string().optional(),
  /** The SQL dialect, where it is not SQLite's. */
  dialect: z.enum(["duckdb", "postgres", "mysql", "trino"]).optional(),
  writable: z.boolean(),
  /** Set when the imported copy is stale or the file was replaced. */
  warning: z.string().optional(),
  /** A file's path, or a server's URL without credentials. Given over stdio only. */
  path: z.string().optional(),
});

export type Source = z.infer<typeof sourceSchema>;
