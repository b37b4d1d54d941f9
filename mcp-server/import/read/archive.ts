import { posix } from "node:path";
import { AskliteError } from "@/core/contract/errors";
import { truncateText } from "@/core/text/format-text";
import { detectFileType, getFileStem, type TabularFormat } from "../../sources/file-type";
import type { InputFile, OpenedFile, ReadContext } from "../raw-table";
import { type ArchiveFormat, ArchiveUnpacker } from "./unpack";

/** A .gz file inside a .zip file is common. Deeper nesting is not, and an archive can contain itself. */
const maxArchiveDepth = 2;

/** Opens every tabular file in an archive. Each table is named after its entry. */
export async function openArchive(
  archive: InputFile,
  archiveFormat: ArchiveFormat,
  context: ReadContext,
  openEntry: (entry: InputFile, format: TabularFormat) => Promise<OpenedFile>,
): Promise<OpenedFile> {
  using resources = new DisposableStack();
  const unpacker = resources.use(new ArchiveUnpacker(archive.name, context.limits));
  const entries: { file: InputFile; format: TabularFormat }[] = [];
  const skipReasons: string[] = [];

  async function collectEntries(container: InputFile, format: ArchiveFormat, depth: number): Promise<void> {
    for (const entry of await unpacker.unpack(container, format)) {
      const type = detectFileType(entry);
      if (type.kind === "unsupported") skipReasons.push(type.error.message);
      else if (type.kind === "documents") skipReasons.push(`${entry.name} is a document.`);
      else if (type.kind === "database") skipReasons.push(`${entry.name} is a database file.`);
      else if (type.format !== "zip" && type.format !== "gzip")
        entries.push({ file: { ...archive, ...entry, archiveName: archive.name }, format: type.format });
      else if (depth < maxArchiveDepth) await collectEntries(entry, type.format, depth + 1);
      else skipReasons.push(`${entry.name} is an archive at depth ${depth + 1}; the limit is ${maxArchiveDepth}.`);
    }
  }
  await collectEntries(archive, archiveFormat, 1);

  const skipText = truncateText(skipReasons.join(" "), 500);
  if (entries.length === 0) {
    const message = `${archive.name} contains no table. ${skipText}`.trim();
    throw new AskliteError("bad_file", message, "Unpack it, and add its files.");
  }
  const opened: OpenedFile = { tables: [], notes: skipText ? [`Skipped in ${archive.name}: ${skipText}`] : [] };
  const stemCounts = Map.groupBy(entries, ({ file }) => getFileStem(file.name));
  for (const { file, format } of entries) {
    const { tables, notes, close } = await openEntry(file, format);
    resources.defer(() => close?.());
    const stem = getFileStem(file.name);
    const directory = stemCounts.get(stem)?.[1] ? posix.basename(posix.dirname(`/${file.name}`)) : "";
    for (const table of tables) {
      const sheet = tables.length > 1 && !table.isMainTable ? table.part : undefined;
      const nameParts = sheet && entries.length === 1 ? [sheet] : [directory, stem, sheet];
      opened.tables.push({
        ...table,
        part: nameParts.filter(Boolean).join("_"),
        isArchiveEntry: true,
        isMainTable: false,
      });
    }
    opened.notes.push(...notes);
  }
  const openResources = resources.move();
  return { ...opened, close: () => openResources.dispose() };
}
