/** A fast filter, so that the cache's modules are not loaded for a statement with no aggregate. */
export function mayAggregate(sql: string): boolean {
  return /\b(?:count|sum|total|avg|min|max)\s*\(|\b(?:group\s+by|distinct)\b/i.test(sql);
}
