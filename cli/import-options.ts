import { basename } from "node:path";
import { AskliteError } from "@/core/contract/errors";
import { type ImportOptions, importOptionsSchema } from "@/core/contract/import";
import type { InputFile } from "@/mcp-server/import/raw-table";

const optionKeys: Record<string, keyof ImportOptions> = {
  encoding: "encoding",
  dates: "dates",
  decimal: "decimal",
  "header-row": "headerRow",
  "keep-rows": "keepRows",
  table: "table",
  mode: "existing",
  units: "units",
};

/** Returns the files at `paths`, each with its options from the `--set FILE:OPTION=VALUE` arguments in `assignments`. */
export function listInputFiles(paths: string[], assignments: string[] = []): InputFile[] {
  const files: InputFile[] = paths.map((path) => ({ path, name: basename(path) }));
  for (const assignment of assignments) {
    const [, fileName, option = "", text = ""] = /^(.+?):([a-z-]+)=(.+)$/s.exec(assignment) ?? [];
    const key = Object.hasOwn(optionKeys, option) && optionKeys[option];
    if (!key) {
      const hint = `OPTION is one of ${Object.keys(optionKeys).join(", ")}.`;
      throw new AskliteError("invalid_request", `--set takes FILE:OPTION=VALUE, not "${assignment}".`, hint);
    }
    const namedFiles = files.filter(({ path, name }) => fileName === path || fileName === name);
    if (namedFiles.length === 0)
      throw new AskliteError("invalid_request", `--set names ${fileName}, which is not among the files to import.`);
    const { data, error } = importOptionsSchema.safeParse({ [key]: parseOptionValue(key, text) });
    if (error)
      throw new AskliteError("invalid_request", `--set ${option} cannot be "${text}".`, error.issues[0]?.message);
    for (const file of namedFiles) file.options = { ...file.options, ...data };
  }
  return files;
}

function parseOptionValue(key: keyof ImportOptions, text: string): unknown {
  if (key === "headerRow") return Number(text);
  return key === "keepRows" && /^(?:true|false)$/.test(text) ? text === "true" : text;
}

/** Import errors name no flag, since the browser shows them too. These are the flags for the phrases in their hints. */
const flagsByPhrase = {
  "Replace it": "--replace",
  "append to it": "--append-new or --append",
  "another table name": "--table",
  "date order": "--dates",
  "decimal mark": "--decimal",
  "treat the units": "--units convert or keep",
  "keep each sheet whole": "--keep-rows",
};

export function addFlagsToHint({ code, message, hint }: AskliteError): AskliteError {
  const addFlag = (text: string | undefined, [phrase, flag]: [string, string]): string | undefined =>
    text?.replace(phrase, `${phrase} (${flag})`);
  return new AskliteError(code, message, Object.entries(flagsByPhrase).reduce(addFlag, hint));
}
