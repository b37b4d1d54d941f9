import { posix } from "node:path";
import type { InputFile, OpenedFile, ReadContext } from "../raw-table";
import { addSheetTable, toWorkbookError } from "./sheet-rows";
import { unescapeXml, WorkbookArchive } from "./xlsx-archive";
import { type DateSystem, readCellFormats } from "./xlsx-formats";
import { findVerticalMerges, readSharedStrings, readSheet, type Workbook } from "./xlsx-sheet";

interface Relationship {
  id: string;
  type: string;
  part: string;
}

export async function openWorkbook(file: InputFile, context: ReadContext): Promise<OpenedFile> {
  let archive: WorkbookArchive | undefined;
  try {
    archive = await WorkbookArchive.open(file, context);
    return await listSheets(archive, file, context);
  } catch (error) {
    archive?.close();
    throw toWorkbookError(file, error);
  }
}

async function listSheets(archive: WorkbookArchive, file: InputFile, context: ReadContext): Promise<OpenedFile> {
  const findPart = (relationships: Relationship[], type: string): string | undefined =>
    relationships.find((relationship) => relationship.type === type && archive.has(relationship.part))?.part;
  const bookPart = findPart(await readRelationships(archive, ""), "officeDocument") ?? "xl/workbook.xml";
  const relationships = await readRelationships(archive, bookPart);
  const { sheets, dateSystem } = await readSheetList(archive, bookPart);
  const strings = await readSharedStrings(archive, findPart(relationships, "sharedStrings"));
  const book: Workbook = {
    archive,
    strings,
    dateSystem,
    formats: await readCellFormats(archive, findPart(relationships, "styles")),
  };

  const opened: OpenedFile = { tables: [], notes: [], close: () => archive.close() };
  for (const { name, id, isHidden } of sheets) {
    const part = relationships.find(
      (relationship) => relationship.id === id && relationship.type === "worksheet",
    )?.part;
    let merges: Map<string, number> | undefined;
    await addSheetTable(opened, file, { name, isHidden }, async function* (notes) {
      if (!part) return;
      try {
        merges ??= await findVerticalMerges(archive, part);
        yield* readSheet(book, part, merges, notes, context);
      } catch (error) {
        throw toWorkbookError(file, error);
      }
    });
  }
  return opened;
}

async function readRelationships(archive: WorkbookArchive, owner: string): Promise<Relationship[]> {
  const directory = posix.dirname(owner);
  const relationships: Relationship[] = [];
  await archive.parse(posix.join(directory, "_rels", `${posix.basename(owner)}.rels`), {
    open(_tag, attributes): void {
      const { Id: id, Type: type = "", Target: target = "" } = attributes();
      const part = target.startsWith("/") ? target.slice(1) : posix.join(directory, target);
      if (id) relationships.push({ id, type: posix.basename(type), part });
    },
  });
  return relationships;
}

interface SheetList {
  sheets: { name: string; id?: string; isHidden: boolean }[];
  dateSystem: DateSystem;
}

async function readSheetList(archive: WorkbookArchive, part: string): Promise<SheetList> {
  const sheets: SheetList["sheets"] = [];
  let dateSystem = 1900 as DateSystem;
  await archive.parse(part, {
    open(tag, getAttributes): void {
      const attributes = getAttributes();
      if (tag === "workbookPr" && /^(1|true)$/.test(attributes.date1904 ?? "")) dateSystem = 1904;
      if (tag !== "sheet") return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
      sheets.push({ name: unescapeXml(attributes.name ?? ""), id, isHidden: /hidden/i.test(attributes.state ?? "") });
    },
  });
  return { sheets, dateSystem };
}
