import { isDeepStrictEqual } from "node:util";
import { AskliteError } from "@/core/contract/errors";
import { applyDefinitions } from "@/core/semantic/definitions/apply-definitions";
import type { Definition, DefinitionChange, SavedDefinition } from "@/core/semantic/definitions/definition";
import { describeSubject, getDefinitionKey } from "@/core/semantic/definitions/definition-key";
import { normalizeDefinition } from "@/core/semantic/definitions/normalize-definition";
import { maxDefinitionsFileChars } from "@/core/semantic/definitions/tools";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import { updateDefinitions } from "./store";
import { parseDefinitionsFile } from "./yaml-format";

export interface EditContext {
  source: { directory: string };
  inferred: SemanticModel;
  actor: string;
  isAdmin: boolean;
}

const maxDefinitionCount = 2_000;

/** Ignores properties whose value is undefined, which JSON and YAML do not store. */
function isSameDefinition(first?: Definition, second?: Definition): boolean {
  const [left, right] = [first, second].map((definition) => JSON.parse(JSON.stringify(definition ?? null)));
  return isDeepStrictEqual(left, right);
}

function requireEditable({ actor, isAdmin }: EditContext, { definition, owner }: SavedDefinition): void {
  if (isAdmin || owner === actor) return;
  throw new AskliteError(
    "forbidden",
    `Only its author or an administrator can change the ${describeSubject(definition)}.`,
  );
}

function checkCount({ size }: Map<string, SavedDefinition>): void {
  if (size <= maxDefinitionCount) return;
  throw new AskliteError(
    "too_large",
    `The database would have ${size} definitions; the limit is ${maxDefinitionCount}.`,
  );
}

/** Normalizes `typed`, and throws an `AskliteError` unless it applies together with the other `entries`. */
export function checkDefinition(
  inferred: SemanticModel,
  entries: Iterable<SavedDefinition>,
  typed: Definition,
): ReturnType<typeof normalizeDefinition> {
  const others = [...entries]
    .map(({ definition }) => definition)
    .filter((definition) => getDefinitionKey(definition) !== getDefinitionKey(typed));
  const normalized = normalizeDefinition(applyDefinitions(inferred, others).model, typed);
  const problem = applyDefinitions(inferred, [...others, normalized.definition]).problems.get(normalized.definition);
  if (problem) throw new AskliteError("invalid_request", problem);
  return normalized;
}

export function changeDefinition(
  context: EditContext,
  { previous, next }: DefinitionChange,
  owner = context.actor,
): Promise<void> {
  return updateDefinitions(context.source, (entries) => {
    const replaced = previous && entries.get(getDefinitionKey(previous));
    if (previous) {
      if (!replaced || !isSameDefinition(replaced.definition, previous)) {
        const message = `The ${describeSubject(previous)} was changed or deleted after this page loaded.`;
        throw new AskliteError("conflict", message, "Reload the page to see the current version.");
      }
      requireEditable(context, replaced);
      entries.delete(getDefinitionKey(previous));
    }
    if (!next) return;
    const { definition } = checkDefinition(context.inferred, entries.values(), next);
    const stored = entries.getOrInsert(getDefinitionKey(definition), { definition, owner: replaced?.owner ?? owner });
    if (!isSameDefinition(stored.definition, definition)) {
      const message = `The ${describeSubject(definition)} is already defined.`;
      throw new AskliteError("conflict", message, "Edit it on the Definitions page, after a reload.");
    }
    checkCount(entries);
  });
}

/** A definition that does not fit the data is imported and flagged. Returns the number of definitions in the file. */
export async function importDefinitions(context: EditContext, text: string, removesOthers: boolean): Promise<number> {
  if (text.length > maxDefinitionsFileChars) {
    throw new AskliteError(
      "too_large",
      `The file has ${text.length} characters; the limit is ${maxDefinitionsFileChars}.`,
    );
  }
  const imported = new Map(
    parseDefinitionsFile(text, "The file").map(({ definition }) => [getDefinitionKey(definition), definition]),
  );
  await updateDefinitions(context.source, (entries) => {
    for (const [key, entry] of entries) {
      const isKept = imported.has(key) ? isSameDefinition(imported.get(key), entry.definition) : !removesOthers;
      if (!isKept) requireEditable(context, entry);
      if (removesOthers && !imported.has(key)) entries.delete(key);
    }
    for (const [key, definition] of imported)
      entries.set(key, { definition, owner: entries.get(key)?.owner ?? context.actor });
    checkCount(entries);
  });
  return imported.size;
}
