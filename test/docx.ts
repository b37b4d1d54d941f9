import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";

const namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

/** Builds a minimal Word document. A paragraph that starts with `# ` or `## ` is a heading, and a list is a table row. */
export function makeDocx(paragraphs: (string | string[])[]) {
  function toXml(paragraph: string | string[]): string {
    if (Array.isArray(paragraph)) {
      return `<w:tbl><w:tr>${paragraph.map((cell) => `<w:tc>${toXml(cell)}</w:tc>`).join("")}</w:tr></w:tbl>`;
    }
    const [, marks = "", text] = /^(?:(#+) )?(.*)$/.exec(paragraph);
    const style = marks && `<w:pPr><w:pStyle w:val="Titre${marks.length}"/></w:pPr>`;
    return `<w:p>${style}<w:r><w:t>${text}</w:t></w:r></w:p>`;
  }
  // Word translates a style's id, and not its name.
  const styles = [1, 2].map(
    (level) => `<w:style w:type="paragraph" w:styleId="Titre${level}"><w:name w:val="heading ${level}"/></w:style>`,
  );
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from(`<w:styles ${namespace}>${styles.join("")}</w:styles>`), "word/styles.xml");
  zip.addBuffer(
    Buffer.from(`<w:document ${namespace}><w:body>${paragraphs.map(toXml).join("")}</w:body></w:document>`),
    "word/document.xml",
  );
  zip.end();
  return buffer(zip.outputStream);
}
