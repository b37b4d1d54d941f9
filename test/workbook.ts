import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";

/** A cell's value, or its XML from the attributes on: `{xml: 't="e"><v>#N/A</v>'}`. */
type Cell = string | number | null | { xml: string };

interface WorkbookOptions {
  is1904?: boolean;
  merges?: string[];
  sharedStrings?: string;
  hiddenSheets?: string[];
}

const formats = [0, 14, 22, 21, 164, 165, 9, 46, 166, 167];
const customFormats = `<numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="0 &quot;days&quot;"/><numFmt numFmtId="166" formatCode="&quot;$&quot;#,##0.00"/><numFmt numFmtId="167" formatCode="#,##0.00 [$€-407]"/>`;
const createCellFactory = (style: number) => (value: number) => ({ xml: `s="${style}"><v>${value}</v>` });

/** A number in a cell of this format. */
export const formattedCell = {
  date: createCellFactory(1),
  dateTime: createCellFactory(2),
  time: createCellFactory(3),
  zip: createCellFactory(4),
  days: createCellFactory(5),
  percent: createCellFactory(6),
  duration: createCellFactory(7),
  dollars: createCellFactory(8),
  euros: createCellFactory(9),
};

/** The bytes of an .xlsx file with these sheets. */
export function buildWorkbook(
  sheets: Record<string, Cell[][]>,
  { is1904, merges = [], sharedStrings = "", hiddenSheets = [] }: WorkbookOptions = {},
) {
  const zip = new ZipFile();
  const addEntry = (name: string, xml: string) => zip.addBuffer(Buffer.from(xml), name);
  const buildRelationshipXml = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="x/${type}" Target="${target}"/>`;
  const names = Object.keys(sheets);
  const links = names.map((_, index) => buildRelationshipXml(`s${index}`, "worksheet", `sheet${index}.xml`));
  links.push(
    buildRelationshipXml("a", "styles", "styles.xml"),
    buildRelationshipXml("b", "sharedStrings", "/xl/strings.xml"),
  );
  const list = names
    .map(
      (name, index) =>
        `<sheet name="${name}" state="${hiddenSheets.includes(name) ? "hidden" : "visible"}" r:id="s${index}"/>`,
    )
    .join("");
  const styles = formats.map((id) => `<xf numFmtId="${id}"/>`).join("");
  const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join("");

  addEntry(
    "_rels/.rels",
    `<Relationships>${buildRelationshipXml("w", "officeDocument", "xl/workbook.xml")}</Relationships>`,
  );
  addEntry("xl/_rels/workbook.xml.rels", `<Relationships>${links.join("")}</Relationships>`);
  addEntry(
    "xl/workbook.xml",
    `<workbook><workbookPr date1904="${Boolean(is1904)}"/><sheets>${list}</sheets></workbook>`,
  );
  addEntry("xl/styles.xml", `<styleSheet><numFmts>${customFormats}</numFmts><cellXfs>${styles}</cellXfs></styleSheet>`);
  addEntry("xl/strings.xml", `<sst>${sharedStrings}</sst>`);
  for (const [index, rows] of Object.values(sheets).entries()) {
    addEntry(
      `xl/sheet${index}.xml`,
      `<worksheet><sheetData>${rows.map(buildRowXml).join("")}</sheetData>${merged}</worksheet>`,
    );
  }
  zip.end();
  return buffer(zip.outputStream);
}

function buildRowXml(cells: Cell[], index: number) {
  const xml = cells.map((cell, column) => {
    const start = `<c r="${String.fromCharCode(65 + column)}${index + 1}"`;
    if (cell === null) return "";
    if (typeof cell === "object") return `${start} ${cell.xml}</c>`;
    return typeof cell === "number"
      ? `${start}><v>${cell}</v></c>`
      : `${start} t="inlineStr"><is><t>${cell}</t></is></c>`;
  });
  return cells.length > 0 ? `<row r="${index + 1}">${xml.join("")}</row>` : "";
}
