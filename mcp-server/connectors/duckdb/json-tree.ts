/** Every object in a JSON value, each before its descendants. */
export function* walkObjects<Node>(value: unknown): Generator<Node> {
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next !== "object" || next === null) continue;
    if (!Array.isArray(next)) yield next as Node;
    for (const child of Object.values(next).reverse()) pending.push(child);
  }
}
