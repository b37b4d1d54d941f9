const changes = new EventTarget();

/** Reloads the thread list without re-rendering the whole page, as `router.refresh` would. */
export function emitThreadChange(): void {
  changes.dispatchEvent(new Event("change"));
}

export function subscribeToThreadChanges(listener: () => void): () => void {
  changes.addEventListener("change", listener);
  return () => changes.removeEventListener("change", listener);
}
