/** Returns `items` with a qualifier in parentheses after each name that another item also has, in any case. */
function qualifyDuplicateNames<Item extends { name: string }>(
  items: Item[],
  getQualifier: (item: Item) => string,
): Item[] {
  const toKey = ({ name }: Item): string => name.trim().toLowerCase();
  const itemsByName = Map.groupBy(items, toKey);
  return items.map((item) =>
    itemsByName.get(toKey(item))?.length === 1 ? item : { ...item, name: `${item.name} (${getQualifier(item)})` },
  );
}

export function qualifySourceNames<Item extends { id: string; name: string }>(sources: Item[]): Item[] {
  return qualifyDuplicateNames(sources, ({ id }) => id);
}

export function qualifyUserNames<Item extends { email: string; name: string }>(users: Item[]): Item[] {
  return qualifyDuplicateNames(users, ({ email }) => email);
}
