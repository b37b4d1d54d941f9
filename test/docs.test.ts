import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { columnarCacheSetting } from "@/core/contract/columnar-cache";
import { errorStatus } from "@/core/contract/errors";
import { limitDefinitions } from "@/core/contract/limits";
import { toolSpecs } from "@/core/contract/tools";
import { tokenScopes } from "@/lib/auth/actor";
import { environmentSchema } from "@/lib/platform/settings";
import { docPages, parsePage } from "./doc-pages";
import { cliPath } from "./programs";

const readText = (path: string) => readFileSync(path, "utf8");
const listMissingItems = (text: string, expected: string[]) => expected.filter((item) => !text.includes(item));
const toInlineCode = (name: string) => `\`${name}\``;

test("every setting is in docs/settings.md, and every limit with its default", () => {
  const settings = [columnarCacheSetting, ...Object.keys(environmentSchema.shape)].map(toInlineCode);
  const limits = Object.values(limitDefinitions).map(({ setting, value }) => `| ${toInlineCode(setting)} | ${value} `);
  expect(listMissingItems(readText("docs/settings.md"), [...settings, ...limits])).toEqual([]);
});

test("docs/settings.md and .env.example name no setting that does not exist", () => {
  const definedSettings = [
    columnarCacheSetting,
    ...Object.keys(environmentSchema.shape),
    ...Object.values(limitDefinitions).map(({ setting }) => setting),
  ];
  const documentedSettings = (readText("docs/settings.md") + readText(".env.example")).match(/ASKLITE_\w+/g);
  expect(documentedSettings.filter((name) => !definedSettings.includes(name))).toEqual([]);
});

test("every error code is in docs/errors.md, with its status", () => {
  const rows = Object.entries(errorStatus).map(([name, status]) => `| ${toInlineCode(name)} | ${status} |`);
  expect(listMissingItems(readText("docs/errors.md"), rows)).toEqual([]);
});

test("every public tool is in the docs, and every scope in docs/access.md", () => {
  const tools = Object.entries(toolSpecs).flatMap(([name, { access }]) =>
    access === "internal" ? [] : toInlineCode(name),
  );
  expect(listMissingItems(docPages.map(readText).join(), tools)).toEqual([]);
  expect(listMissingItems(readText("docs/access.md"), tokenScopes.map(toInlineCode))).toEqual([]);
});

test("every command is in docs/commands.md, with its options", () => {
  const sections = readText("docs/commands.md").split("\n## ");
  function findMissing(path: string[]): string[] {
    const help = execFileSync(process.execPath, [cliPath, ...path, "--help"], { encoding: "utf8" });
    const name = ["asklite", ...path].join(" ");
    const section = sections.find((text) => text.startsWith(`${["asklite", ...path.slice(0, 1)].join(" ")}\n`)) ?? "";
    const options = help.match(/(?<=^ {2})--[\w-]+/gm) ?? [];
    const commands = help.split("Commands:")[1]?.match(/(?<=^ {2})(?!help)[\w-]+/gm) ?? [];
    const missing = listMissingItems(section, [name, ...options]).map((item) => `${name}: ${item}`);
    return [...missing, ...commands.flatMap((command) => findMissing([...path, command]))];
  }
  expect(findMissing([])).toEqual([]);
});

/** The anchors that GitHub generates for a page's headings. */
function listAnchors(page: string) {
  const headings = parsePage(page).filter((_, index, tokens) => tokens[index - 1]?.type === "heading_open");
  return headings.map(({ content }) =>
    content
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

test("every relative link in the docs resolves to a file and a heading", () => {
  const brokenLinks = docPages.flatMap((page) => {
    const inlineTokens = parsePage(page).flatMap(({ children }) => children ?? []);
    const links = inlineTokens.flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? []);
    return links.flatMap((link) => {
      if (URL.canParse(link)) return [];
      const [path, anchor] = decodeURI(link).split("#");
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || listAnchors(target).includes(anchor)) ? [] : `${page}: ${link}`;
    });
  });
  expect(brokenLinks).toEqual([]);
});
