import { readdirSync, readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";

export const docPages = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

export function parsePage(path: string) {
  return new MarkdownIt().parse(readFileSync(path, "utf8"), {});
}
