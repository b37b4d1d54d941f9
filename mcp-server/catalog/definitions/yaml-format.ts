import { parse, stringify } from "yaml";
import { z } from "zod";
import { describeOversizedInput } from "@/core/contract/error-schema";
import { AskliteError } from "@/core/contract/errors";
import { definitionSchema, type SavedDefinition } from "@/core/semantic/definitions/definition";
import { describeSubject, getDefinitionKey } from "@/core/semantic/definitions/definition-key";

/** An exported file has no owners. */
export type FileEntry = Pick<SavedDefinition, "definition"> & { owner?: string };

const formatVersion = 1;
const fileSchema = z.strictObject({
  version: z.literal(formatVersion),
  definitions: z.array(z.looseObject({ owner: z.string().optional() })),
});

/** Sorted by key, so that the same definitions always give the same text. */
export function formatDefinitionsFile(entries: FileEntry[]): string {
  const definitions = entries
    .toSorted((first, second) => (getDefinitionKey(first.definition) < getDefinitionKey(second.definition) ? -1 : 1))
    .map(({ definition, owner }) => ({ ...definitionSchema.parse(definition), owner }));
  return stringify({ version: formatVersion, definitions }, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** `fileName` is for error messages. */
export function parseDefinitionsFile(text: string, fileName: string): FileEntry[] {
  const createError = (cause: string): AskliteError =>
    new AskliteError("bad_file", `${fileName} is not a valid definitions file: ${cause}`);
  function validate<Value>(schema: z.ZodType<Value>, value: unknown, ...prefix: string[]): Value {
    const { data, error } = schema.safeParse(value, { error: describeOversizedInput });
    const issue = error?.issues[0];
    if (issue) throw createError([...prefix, issue.path.join("."), issue.message].filter(Boolean).join(": "));
    return data as Value;
  }
  let document: unknown;
  try {
    document = parse(text, { logLevel: "error" });
  } catch (error) {
    throw createError((error as Error).message.replace(/:\n.*/s, "."));
  }
  const keys = new Set<string>();
  return validate(fileSchema, document).definitions.map(({ owner, ...entry }, index) => {
    const definition = validate(definitionSchema, entry, `definition ${index + 1}`);
    if (keys.has(getDefinitionKey(definition)))
      throw createError(`the ${describeSubject(definition)} is defined twice.`);
    keys.add(getDefinitionKey(definition));
    return { definition, owner };
  });
}
