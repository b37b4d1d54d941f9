import type { Services } from "../services";
import type { ServedSource } from "../sources/sources";
import { type Catalog, loadCatalog } from "./catalog";
import { readDefinedJoins } from "./definitions/defined-joins";
import { readDefinitions } from "./definitions/store";

const definedCatalogs = new WeakMap<Catalog, { version: string; catalog: Catalog }>();

/** A source's catalog, with the joins that its users added or rejected. */
export async function loadDefinedCatalog(services: Services, source: ServedSource): Promise<Catalog> {
  const profiled = await loadCatalog(services, source);
  const { version } = await readDefinitions(source);
  const cached = definedCatalogs.get(profiled);
  if (cached?.version === version) return cached.catalog;
  const joins = await readDefinedJoins(source, profiled);
  const catalog = joins ? { ...profiled, joins, version: crypto.randomUUID(), earlierTables: [] } : profiled;
  definedCatalogs.set(profiled, { version, catalog });
  return catalog;
}
