export function buildCollectionUrl(collection: string): string {
  return `/data/${encodeURIComponent(collection)}/documents`;
}

/** The viewer, scrolled to the passage at `position`, with the words of `query` marked. */
export function buildDocumentUrl(collection: string, file: string, position?: number, query = ""): string {
  const parameters = new URLSearchParams({ file, ...(query && { q: query }) });
  if (position !== undefined) parameters.set("passage", String(position));
  return `${buildCollectionUrl(collection)}/view?${parameters}${position === undefined ? "" : "#passage"}`;
}

export function buildDocumentDownloadUrl(collection: string, file: string): string {
  return `/api/sources/${encodeURIComponent(collection)}/documents?${new URLSearchParams({ file })}`;
}
