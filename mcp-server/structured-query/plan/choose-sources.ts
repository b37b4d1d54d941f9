import { toErrorBody } from "@/core/contract/errors";
import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import type { Results } from "@/core/contract/tools/search";
import { createInvalidValueError } from "@/core/contract/validation-errors";
import { loadCatalog } from "../../catalog/catalog";
import type { DatabaseLocation } from "../../connectors/connection";
import { listDocumentNamesJob } from "../../search/jobs";
import { createDocumentsTarget, createTableTarget, passageTable, type SearchTarget } from "../../search/target";
import type { CallContext } from "../../services";
import type { ServedSource } from "../../sources/sources";

export interface SearchableSource {
  target: SearchTarget;
  /** The database that has the indexed rows. */
  location: DatabaseLocation;
  profile: TableProfile;
  /** A view, or a full-text table over another: searched only when it is named. */
  isDerived?: boolean;
  /** If set, restricts the search to these documents. */
  documents?: string[];
}

interface SearchableSourceList {
  searchables: SearchableSource[];
  skipped: NonNullable<Results["skipped"]>;
}

const createPassageColumn = (name: string, kind: "text" | "integer"): ColumnProfile => {
  return { name, type: kind, kind, primaryKey: false, notNull: false, samples: [], nullShare: 0, zeroShare: 0 };
};

/** The passage columns available to filters. */
const passageProfile: TableProfile = {
  name: passageTable.name,
  kind: "table",
  rowCount: null,
  estimated: false,
  columns: [
    createPassageColumn("source", "text"),
    createPassageColumn("heading", "text"),
    createPassageColumn("page", "integer"),
  ],
  indexes: [],
};

/** Lists tables and document sets with text. With several `sources`, an unreadable one is reported in `skipped`. */
export async function listSearchableSources(
  context: CallContext,
  sources: ServedSource[],
): Promise<SearchableSourceList> {
  const result: SearchableSourceList = { searchables: [], skipped: [] };
  for (const source of sources) {
    try {
      result.searchables.push(...(await loadSearchableSources(context, source)));
    } catch (error) {
      if (sources.length === 1) throw error;
      result.skipped.push({ source: source.id, reason: toErrorBody(error).message });
    }
  }
  return result;
}

async function loadSearchableSources(context: CallContext, source: ServedSource): Promise<SearchableSource[]> {
  if (source.kind === "documents") {
    const target = createDocumentsTarget(source);
    return [{ target, location: { engine: "sqlite", path: target.indexPath }, profile: passageProfile }];
  }
  const { tables, unread } = await loadCatalog(context.services, await context.resolve(source.key));
  return tables
    .map((profile) => ({
      target: createTableTarget(source, profile),
      location: source.location,
      profile,
      isDerived: unread.includes(profile.name),
    }))
    .filter(({ target }) => target.table.fields.length > 0);
}

/** Each of `names` is a source id, a table name (optionally qualified) or a document name as it appears in a hit. */
export async function selectSearchSources(
  context: CallContext,
  searchables: SearchableSource[],
  names?: string[],
): Promise<SearchableSource[]> {
  if (!names?.length) return searchables.filter(({ isDerived }) => !isDerived);
  const selected = new Map<SearchTarget, SearchableSource>();
  const documentSources = searchables.filter(({ target }) => target.kind === "documents");
  let documents: string[][] | undefined;

  for (const [position, name] of names.entries()) {
    const source = context.sources.find(({ id }) => id.toLowerCase() === name.toLowerCase());
    const namedSources = searchables.filter(({ target, isDerived }) => {
      if (source) return target.source === source.key && !isDerived;
      const aliases = target.kind === "database" ? [target.label, target.table.name] : [];
      return aliases.some((alias) => alias.toLowerCase() === name.toLowerCase());
    });
    for (const searchable of namedSources) selected.set(searchable.target, searchable);
    if (namedSources.length > 0) continue;

    documents ??= await context.run(listDocumentNamesJob, { paths: documentSources.map(({ target }) => target.path) });
    const matchingSources = documentSources.filter((_, index) => documents?.[index]?.includes(name));
    if (matchingSources.length === 0) {
      const allowed = [...searchables.map(({ target }) => target.label), ...documents.flat()];
      throw createInvalidValueError(`context_schema.sources[${position}]`, name, allowed, {
        what: "a source with text",
      });
    }
    for (const documentSource of matchingSources) {
      const previous = selected.get(documentSource.target) ?? { documents: [] };
      selected.set(documentSource.target, {
        ...documentSource,
        documents: previous.documents && [...previous.documents, name],
      });
    }
  }
  return [...selected.values()];
}
