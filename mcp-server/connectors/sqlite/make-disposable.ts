/** For `using`, which better-sqlite3's connections do not support themselves. */
export function makeDisposable<Resource extends { close(): unknown }>(resource: Resource): Resource & Disposable {
  return Object.assign(resource, { [Symbol.dispose]: () => void resource.close() });
}
