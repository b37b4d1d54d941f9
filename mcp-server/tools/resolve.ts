import { AskliteError, toErrorBody } from "@/core/contract/errors";
import { findSingleSource } from "@/core/contract/federation";
import { createUnknownNameError, findName, formatNameList } from "@/core/contract/similar-names";
import { listTableNamesJob } from "../query/jobs";
import type { CallContext } from "../services";
import { findServedSource } from "../sources/federation";
import type { ServedSource } from "../sources/sources";

const listIds = (sources: ServedSource[]): string[] => sources.map(({ id }) => id);

export function findSource(sources: ServedSource[], idOrKey: string): ServedSource {
  const source = findSingleSource(sources, idOrKey);
  if (!source) throw createUnknownNameError("database", idOrKey, listIds(sources));
  return source;
}

/** Like `findSource`, but it also finds a federation. */
export function findSourceOrFederation(sources: ServedSource[], idOrKey: string): ServedSource {
  return findServedSource(sources, idOrKey) ?? findSource(sources, idOrKey);
}

export async function resolveDatabase(context: CallContext, id?: string, table?: string): Promise<ServedSource> {
  const source = await chooseDatabase(context, id, table);
  for (const member of source.members ?? [source]) await refreshImportedSource(member, context);
  return source;
}

async function refreshImportedSource(source: ServedSource, { services }: CallContext): Promise<void> {
  if (source.origin === "import") await (await import("../import/imported-file")).refreshImportedFile(source, services);
}

async function chooseDatabase(context: CallContext, id?: string, table?: string): Promise<ServedSource> {
  if (id) {
    const source = findSourceOrFederation(context.sources, id);
    if (source.kind === "database") return source;
    throw new AskliteError("invalid_request", `${source.id} holds documents, not tables.`, "Use search.");
  }
  const databases = context.sources.filter(({ kind }) => kind === "database");
  const candidates =
    databases.length > 1 && table ? await findDatabasesWithTable(table, databases, context) : databases;
  const [first, second] = candidates;
  if (!first) throw new AskliteError("unknown_database", "No database is served.");
  if (!second) return first;
  const message = `Say which database: ${formatNameList(listIds(candidates))}.`;
  throw new AskliteError("database_required", message, "Pass one of these as `database`.");
}

async function findDatabasesWithTable(
  table: string,
  databases: ServedSource[],
  context: CallContext,
): Promise<ServedSource[]> {
  // Refresh imports first, since a workbook may have gained the sheet. Errors surface if that source is selected.
  await Promise.allSettled(databases.map((source) => refreshImportedSource(source, context)));
  // One at a time, so that many databases do not fill the job queue.
  const names = await Array.fromAsync(databases, ({ location }) =>
    context.run(listTableNamesJob, { location }).catch((error) => {
      const { code } = toErrorBody(error);
      if (code === "cancelled") throw error;
      return ["locked", "busy", "timeout"].includes(code) ? null : [];
    }),
  );
  // A locked database might contain the table, so it remains a candidate.
  const matchingDatabases = databases.filter(
    (_, index) => names[index] === null || findName(table, names[index] ?? []),
  );
  if (matchingDatabases.length > 0) return matchingDatabases;
  const allTableNames = names.flatMap((tables) => tables ?? []);
  throw createUnknownNameError("table", table, allTableNames);
}
