export const xmlDeclaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
export const mainNamespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

const packageNamespace = "http://schemas.openxmlformats.org/package/2006";
const relationshipNamespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const contentType = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/** Indexes into `cellXfs`. The `inert` style sets `quotePrefix`, so the cell stays text even after it is edited. */
export const cellStyleIndexes = { plain: 0, header: 1, inert: 2, date: 3, dateTime: 4, dateTimeMs: 5, firstNumber: 6 };

const dateFormats = ["yyyy\\-mm\\-dd", "yyyy\\-mm\\-dd\\ hh:mm:ss", "yyyy\\-mm\\-dd\\ hh:mm:ss.000"];
const font = '<sz val="11"/><name val="Calibri"/>';
const format = 'numFmtId="0" fillId="0" borderId="0"';

const buildStyleSheet = (formatCodes: string[]): string => `<styleSheet xmlns="${mainNamespace}">
<numFmts count="${formatCodes.length}">${formatCodes.map((code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${code.replaceAll('"', "&quot;")}"/>`).join("")}</numFmts>
<fonts count="2"><font>${font}</font><font><b/>${font}</font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf ${format} fontId="0"/></cellStyleXfs>
<cellXfs count="${cellStyleIndexes.date + formatCodes.length}">
<xf ${format} fontId="0" xfId="0"/>
<xf ${format} fontId="1" xfId="0" applyFont="1" quotePrefix="1"/>
<xf ${format} fontId="0" xfId="0" quotePrefix="1"/>
${formatCodes.map((_, index) => `<xf numFmtId="${164 + index}" fillId="0" borderId="0" fontId="0" xfId="0" applyNumberFormat="1"/>`).join("")}
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

/** Every part of a workbook but its sheets, by its name in the zip file. */
export function buildWorkbookParts(sheetCount: number, numberFormats: string[]): Record<string, string> {
  const forEachSheet = (xml: (number: number) => string): string =>
    Array.from({ length: sheetCount }, (_, index) => xml(index + 1)).join("");
  const formatOverride = (part: string, type: string): string =>
    `<Override PartName="/xl/${part}" ContentType="${contentType}.${type}+xml"/>`;
  const formatRelationship = (id: number, type: string, target: string): string =>
    `<Relationship Id="rId${id}" Type="${relationshipNamespace}/${type}" Target="${target}"/>`;
  const formatRelationships = (xml: string): string =>
    `<Relationships xmlns="${packageNamespace}/relationships">${xml}</Relationships>`;

  return {
    "[Content_Types].xml": `<Types xmlns="${packageNamespace}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
${formatOverride("workbook.xml", "sheet.main")}${formatOverride("styles.xml", "styles")}
${forEachSheet((number) => formatOverride(`worksheets/sheet${number}.xml`, "worksheet"))}
</Types>`,
    "_rels/.rels": formatRelationships(formatRelationship(1, "officeDocument", "xl/workbook.xml")),
    "xl/workbook.xml": `<workbook xmlns="${mainNamespace}" xmlns:r="${relationshipNamespace}">
<bookViews><workbookView/></bookViews>
<sheets>${forEachSheet((number) => `<sheet name="Sheet${number}" sheetId="${number}" r:id="rId${number}"/>`)}</sheets>
</workbook>`,
    "xl/_rels/workbook.xml.rels": formatRelationships(
      forEachSheet((number) => formatRelationship(number, "worksheet", `worksheets/sheet${number}.xml`)) +
        formatRelationship(sheetCount + 1, "styles", "styles.xml"),
    ),
    "xl/styles.xml": buildStyleSheet([...dateFormats, ...numberFormats]),
  };
}
