import type { Definition } from "./definition";

/** Identifies what a definition defines. A source has at most one definition for each key. */
export function getDefinitionKey(definition: Definition): string {
  const toKey = (...parts: unknown[]): string => JSON.stringify([definition.type, ...parts]).toLowerCase();
  switch (definition.type) {
    case "metric":
    case "synonym":
      return toKey(definition.name);
    case "column":
      return toKey(definition.table, definition.column);
    case "join":
      return toKey(definition.from, definition.to);
    default:
      return toKey(definition.table);
  }
}

/** A definition's subject, for a message: "metric revenue". */
export function describeSubject(definition: Definition): string {
  switch (definition.type) {
    case "metric":
    case "synonym":
      return `${definition.type} ${definition.name}`;
    case "column":
      return `column ${definition.table}.${definition.column}`;
    case "join":
      return `join of ${definition.from.table} to ${definition.to.table}`;
    case "filter":
      return `default filter of ${definition.table}`;
    case "rejection":
      return `rejection of ${definition.table}`;
  }
}
