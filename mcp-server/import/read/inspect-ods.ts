import { createLimitError } from "@/core/contract/limits";
import type { InputFile, ReadContext } from "../raw-table";
import { WorkbookArchive } from "./xlsx-archive";

/** The approximate XML size of one cell. */
const bytesPerCell = 100;

/**
 * Applies `workbookBytes` to an ODS file before SheetJS, which has no limits, unpacks it. One element can repeat a cell
 * billions of times, so repeated cells count at their expanded size. Also finds the hidden sheets, which SheetJS does not report.
 */
export async function inspectOds(file: InputFile, context: ReadContext): Promise<{ hiddenSheetIndexes: number[] }> {
  const { limits } = context;
  let [expandedBytes, rowRepeatCount, cellRepeatCount] = [0, 1, 0];
  function addBytes(byteCount: number): void {
    expandedBytes += byteCount;
    if (expandedBytes > limits.workbookBytes)
      throw createLimitError(`${file.name}, unpacked,`, { atLeast: expandedBytes }, "workbookBytes", limits);
  }
  function countCell(): void {
    addBytes(rowRepeatCount * cellRepeatCount * bytesPerCell);
    cellRepeatCount = 0;
  }

  using resources = new DisposableStack();
  const archive = resources.adopt(await WorkbookArchive.open(file, context), (opened) => opened.close());
  if (!archive.has("content.xml") && archive.has("encrypted-package")) throw new Error("it is encrypted");
  await archive.verifyEntries();
  if (archive.has("META-INF/manifest.xml")) {
    await archive.parse("META-INF/manifest.xml", {
      open(tag): void {
        if (tag === "encryption-data") throw new Error("it is encrypted");
      },
    });
  }
  const hiddenStyles = new Set<string | undefined>();
  const sheetStyles: (string | undefined)[] = [];
  let styleName: string | undefined;
  await archive.parse("content.xml", {
    open(tag, getAttributes): void {
      const getAttribute = (name: string): string | undefined =>
        Object.entries(getAttributes()).find(([key]) => key.endsWith(name))?.[1];
      const getCount = (name: string): number => Math.max(1, Number(getAttribute(name)) || 1);
      if (tag === "style") styleName = getAttribute(":name");
      else if (tag === "table-properties" && getAttribute(":display") === "false") hiddenStyles.add(styleName);
      else if (tag === "table") sheetStyles.push(getAttribute(":style-name"));
      else if (tag === "table-row") rowRepeatCount = getCount("number-rows-repeated");
      else if (tag === "s") addBytes(getCount(":c"));
      else if (tag === "p") countCell();
      else if (tag === "table-cell") {
        cellRepeatCount = getCount("number-columns-repeated");
        if (Object.keys(getAttributes()).some((key) => /value-type$|formula$/.test(key))) countCell();
      }
    },
  });
  return { hiddenSheetIndexes: sheetStyles.flatMap((style, index) => (hiddenStyles.has(style) ? index : [])) };
}
