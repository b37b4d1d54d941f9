/** A font that is not embedded, so that reading its text takes a character map. */
const font = `<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<<
  /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light
  /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 0 >>
  /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >> >>] >>`;

const encodeTextLine = (line: string) => `<${Buffer.from(line, "utf16le").swap16().toString("hex")}> Tj T*`;

export const scannedPage = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI";

/**
 * Builds a minimal valid PDF with one page per string. An empty string is a blank page,
 * and `scannedPage` a page with only an image. `fields` go on the first page.
 */
export function makePdf(pages: string[], { locked = false, fields = {} } = {}) {
  const widgets = Object.entries(fields).map(
    ([name, value]) => `<< /Type /Annot /Subtype /Widget /FT /Tx /T (${name}) /V (${value}) /Rect [0 0 99 20] >>`,
  );
  const kids = pages.map((_, index) => `${4 + 2 * index} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${kids}] /Count ${pages.length} >>`,
    font,
    ...pages.flatMap((text, index) => {
      const content =
        text === scannedPage
          ? text
          : text && `BT /F1 8 Tf 12 TL 72 720 Td ${text.split("\n").map(encodeTextLine).join(" ")} ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /Annots [${index === 0 ? widgets.join(" ") : ""}] /MediaBox [0 0 612 792] /Contents ${5 + 2 * index} 0 R /Resources << /Font << /F1 3 0 R >> >> >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let pdf = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(pdf.length).padStart(10, "0")} 00000 n \n`;
    pdf += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const digest = `<${"ab".repeat(32)}>`;
  const encryptionEntries = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${digest} /U ${digest} >> /ID [${digest} ${digest}]`;
  return `${pdf}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${locked ? encryptionEntries : ""} >>\nstartxref\n${pdf.length}\n%%EOF\n`;
}
