import type { Palette } from "./chart-option";

export type ImageFormat = "png" | "svg";

const pixelRatio = 2;
const noteHeight = 18;

/** Clones `svg` with `notes` appended, so that an exported image still states any truncation. */
function cloneWithNotes(svg: SVGSVGElement, notes: string[], { ink: color, font: fontFamily }: Palette): SVGSVGElement {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const top = svg.height.baseVal.value;
  const height = String(top + notes.length * noteHeight + 8);
  copy.removeAttribute("style");
  copy.setAttribute("height", height);
  copy.querySelector("rect")?.setAttribute("height", height);
  for (const [index, note] of notes.entries()) {
    const text = document.createElementNS(svg.namespaceURI, "text");
    const attributes = {
      x: 12,
      y: top + 12 + index * noteHeight,
      fill: color,
      "font-size": 11,
      "font-family": fontFamily,
    };
    for (const [name, value] of Object.entries(attributes)) text.setAttribute(name, String(value));
    text.textContent = note;
    copy.append(text);
  }
  return copy;
}

export async function renderChartImage(
  svg: SVGSVGElement,
  notes: string[],
  format: ImageFormat,
  palette: Palette,
): Promise<Blob> {
  const markup = new XMLSerializer().serializeToString(cloneWithNotes(svg, notes, palette));
  if (format === "svg") return new Blob([markup], { type: "image/svg+xml" });
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * pixelRatio, image.height * pixelRatio);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
