import { extractText, getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { AskliteError } from "@/core/contract/errors";
import { dehyphenatePages } from "./dehyphenate";
import type { DocumentSection } from "./passages";

/** A font draws 长 and the radical ⻓ with one glyph, and a browser's PDF then names the radical. */
const radical = /\p{Radical}/gu;
/** Radicals that are also ideographs and that NFKC does not map. */
const homoglyphs = {
  radicals: "⺎⺒⺓⺠⻄⻅⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻢⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳⼾",
  ideographs: "兀巳幺民西见贝车長长门青韦页风飞马鱼鸟卤麦黄斉齐歯齿竜龙亀龟戸",
};

/** unpdf takes the character maps of Chinese, Japanese and Korean fonts from the package pdfjs-dist. */
export async function extractPdfPages(bytes: Buffer): Promise<DocumentSection[]> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch(throwPdfError);
  try {
    const { text: pages } = await extractText(pdf).catch(throwPdfError);
    const texts = dehyphenatePages(pages.map((text) => text.replace(radical, toIdeograph)));
    return await Array.fromAsync(texts, async (text, index) => {
      const page = await pdf.getPage(index + 1);
      const isScanned = text.trim() === "" && (await hasImage(page));
      return { text: [text, ...(await listFormValues(page))].join("\n"), page: index + 1, isScanned };
    });
  } finally {
    await pdf.loadingTask.destroy();
  }
}

type PdfPage = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;

interface Annotation {
  fieldName?: string;
  /** The field's label, where the form has one. */
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  password?: boolean;
}

async function hasImage(page: PdfPage): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS();
  const imageOperators = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  return (await page.getOperatorList()).fnArray.some((operator) => imageOperators.includes(operator));
}

/** The values typed into a form are annotations, and no part of the page's text. */
async function listFormValues(page: PdfPage): Promise<string[]> {
  const annotations: Annotation[] = await page.getAnnotations();
  const lines = annotations.flatMap(({ fieldName, alternativeText, fieldValue, password }) => {
    const value = [fieldValue ?? []].flat().join(", ");
    // "Off" is the value of an unchecked box.
    return value === "" || value === "Off" || password ? [] : `${alternativeText || fieldName}: ${value}`;
  });
  return [...new Set(lines)];
}

function toIdeograph(character: string): string {
  return homoglyphs.ideographs[homoglyphs.radicals.indexOf(character)] ?? character.normalize("NFKC");
}

function throwPdfError(error: Error): never {
  if (error.name === "PasswordException") throw new AskliteError("bad_file", "It is locked with a password.");
  throw new AskliteError("bad_file", `It is damaged, or not a PDF: ${error.message}`);
}
