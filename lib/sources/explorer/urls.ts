export function buildBrowseUrl(database: string, table?: string): string {
  const path = `/data/${encodeURIComponent(database)}/tables`;
  return table === undefined ? path : `${path}?${new URLSearchParams({ table })}`;
}

/** `parameters` give a search and a page, or the `table`, `column` or `metric` to open. */
export function buildDefinitionsUrl(database: string, parameters: Record<string, string | undefined> = {}): string {
  const query = String(
    new URLSearchParams(Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, value]] : []))),
  );
  return `/data/${encodeURIComponent(database)}/definitions${query && `?${query}`}`;
}
