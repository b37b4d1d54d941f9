import { type RawCell, type RawRow, type ReadContext, trimCell } from "../raw-table";
import { maxSheetRows, parseColumnIndex, SheetRowBuilder } from "./sheet-rows";
import { createXmlParser, unescapeXml, type WorkbookArchive, type XmlListener } from "./xlsx-archive";
import { type CellStyle, type DateSystem, readNumberCell } from "./xlsx-formats";

export interface Workbook {
  archive: WorkbookArchive;
  strings: (string | null)[];
  formats: CellStyle[];
  dateSystem: DateSystem;
}

/** Gathers the text of a cell or shared string: its value or its runs, without formulas and phonetic guides. */
class CellText {
  private text = "";
  private isInValue = false;
  private isPhonetic = false;

  open(tag: string): void {
    if (tag === "rPh") this.isPhonetic = true;
    this.isInValue = (tag === "v" || tag === "t") && !this.isPhonetic;
  }

  close(tag: string): void {
    if (tag === "rPh") this.isPhonetic = false;
    this.isInValue = false;
  }

  add(text: string): void {
    if (this.isInValue) this.text += text;
  }

  take(): string {
    const { text } = this;
    this.text = "";
    return text;
  }
}

const toText = (escaped: string): string | null => trimCell(unescapeXml(escaped.replaceAll("\r\n", "\n")).normalize());

export async function readSharedStrings(
  archive: WorkbookArchive,
  part: string | undefined,
): Promise<(string | null)[]> {
  const strings: (string | null)[] = [];
  const content = new CellText();
  if (!part) return strings;
  await archive.parse(part, {
    open: (tag) => content.open(tag),
    text: (text) => content.add(text),
    close(tag): void {
      content.close(tag);
      if (tag === "si") strings.push(toText(content.take()));
    },
  });
  return strings;
}

export async function* readSheet(
  book: Workbook,
  part: string,
  merges: Map<string, number>,
  notes: Set<string>,
  context: ReadContext,
): AsyncGenerator<RawRow[]> {
  const rows: RawRow[] = [];
  const parser = createXmlParser(createSheetListener(book, merges, rows, notes));
  for await (const [text, share] of book.archive.readChunks(part)) {
    parser.write(text);
    context.onProgress(share);
    yield rows.splice(0);
  }
  parser.end();
}

function createSheetListener(
  book: Workbook,
  merges: Map<string, number>,
  rows: RawRow[],
  notes: Set<string>,
): XmlListener {
  const content = new CellText();
  const builder = new SheetRowBuilder(notes);
  let rowNumber = 0;
  let column = -1;
  let cell: Record<string, string> = {};
  let formula: string | undefined;
  let isInFormula = false;

  function startRow(declaredRowNumber: number): void {
    if (declaredRowNumber > maxSheetRows) throw new Error(`it has a row ${declaredRowNumber}`);
    for (rowNumber++; rowNumber < declaredRowNumber; rowNumber++) rows.push([]);
    column = -1;
    builder.startRow(rowNumber);
  }

  function endCell(): void {
    const stored = content.take();
    // A formula of type `str` with no text has the empty string as its saved value.
    const blankValue = cell.t === "str" ? null : undefined;
    builder.addCell(column, stored === "" ? blankValue : readCell(stored, cell, book), {
      formula,
      annotation: (cell.t ?? "n") === "n" ? book.formats[Number(cell.s ?? 0)]?.annotation : undefined,
      mergeEndRow: merges.size > 0 ? merges.get(cell.r ?? "") : undefined,
    });
  }

  return {
    open(tag, attributes): void {
      content.open(tag);
      if (tag === "c") {
        cell = attributes();
        column = cell.r ? parseColumnIndex(cell.r) : column + 1;
        formula = undefined;
      } else if (tag === "row") startRow(Number(attributes().r));
      else if (tag === "f") formula = "";
      isInFormula = tag === "f";
    },
    text(text): void {
      if (isInFormula) formula += text;
      else content.add(text);
    },
    close(tag): void {
      content.close(tag);
      isInFormula = false;
      if (tag === "c") endCell();
      if (tag === "row") rows.push(builder.endRow());
    },
  };
}

function readCell(stored: string, { t: type = "n", s: style = "0" }: Record<string, string>, book: Workbook): RawCell {
  if (type === "n") return readNumberCell(stored, book.formats[Number(style)]?.format, book.dateSystem);
  if (type === "s") return book.strings[Number(stored)] ?? null;
  return type === "b" ? stored === "1" || stored === "true" : toText(stored);
}

/** The last row of each merge that spans rows, by its first cell. They are listed after the cells, so look ahead. */
export async function findVerticalMerges(archive: WorkbookArchive, part: string): Promise<Map<string, number>> {
  const merges = new Map<string, number>();
  let overlap = "";
  for await (const [text] of archive.readChunks(part)) {
    const window = overlap + text;
    for (const [, column, from, to] of window.matchAll(/mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g)) {
      if (from !== to) merges.set(`${column}${from}`, Number(to));
    }
    overlap = window.slice(-50);
  }
  return merges;
}
