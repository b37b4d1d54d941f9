import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makePdf } from "@/test/pdf";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { splitSection } from "./passages";

const directory = join(createTempDirectory(), "handbook");
function writeDocument(name, content) {
  mkdirSync(dirname(join(directory, name)), { recursive: true });
  writeFileSync(join(directory, name), content);
}

let server: TestServer;
beforeAll(async () => {
  writeDocument(
    "hr/leave.md",
    "---\nowner: hr\n---\n# Leave\n\n## Parental leave\n\n- **Sixteen** weeks\n- paid\n\n```sh\n# not a heading\n```\n\nSick days\n---\nCall by nine.",
  );
  writeDocument(
    "manual.PDF",
    makePdf(["Read this first", "Replace the spin-\ndle bearing every year", "检查温\n度超限"]),
  );
  writeDocument("notes.txt", Buffer.from("\ufeff轴承异响 on line two", "utf16le"));
  writeDocument("scan.pdf", makePdf([""]));
  writeDocument("locked.pdf", makePdf(["payroll"], { locked: true }));
  writeDocument("broken.pdf", "just text");
  writeDocument("latin.txt", Buffer.from("café au lait", "latin1"));
  writeDocument(".git/hidden.md", "classified");
  const outside = join(createTempDirectory(), "outside.md");
  writeFileSync(outside, "classified");
  symlinkSync(outside, join(directory, "link.md"));
  const database = makeDatabase(`
    CREATE TABLE parts (sku TEXT PRIMARY KEY, name TEXT, stock INTEGER);
    INSERT INTO parts VALUES ('p1', 'Bearing grease', 5), ('p2', 'Oil', 0);
    CREATE TABLE visits (site TEXT, day INTEGER, note TEXT, PRIMARY KEY (site, day)) WITHOUT ROWID;
    INSERT INTO visits VALUES ('north', 1, 'Oil leak');
    CREATE VIEW all_parts AS SELECT * FROM parts;`);
  server = await startTestServer({ files: [directory, database, join(directory, "manual.PDF")] });
});

const searchDocuments = async (query) => (await server.call("search", { database: "handbook", query })).results;

function createCrossSourceQuery(query_text, sources, params = {}) {
  const retrieval_params = { query_text, ...params };
  return { intent: "SEARCH_ACROSS", context_schema: { sources }, retrieval_params, response_constraints: {} };
}
const getHitSources = async (...args) =>
  (await server.call("context_query", createCrossSourceQuery(...args))).results.map((hit) => hit.source);

it("shows a passage's text when only its heading matches", async () => {
  expect(await searchDocuments("sick")).toMatchObject([{ snippet: "<mark>Sick</mark> days: Call by nine." }]);
});

it("keeps a passage's heading or page", async () => {
  expect(await searchDocuments("sixteen")).toEqual([
    {
      source: "hr/leave.md",
      title: "Leave > Parental leave",
      heading: "Parental leave",
      snippet: expect.stringMatching(/^• <mark>Sixteen<\/mark> weeks • paid # not a heading$/),
      score: expect.any(Number),
    },
  ]);
  expect(await searchDocuments("nine")).toMatchObject([{ heading: "Sick days" }]);
  expect(await searchDocuments("spindle")).toMatchObject([{ source: "manual.PDF", page: 2 }]);
  expect(await searchDocuments("温度")).toMatchObject([{ source: "manual.PDF", page: 3 }]);
  expect(await searchDocuments("异响")).toMatchObject([{ source: "notes.txt", title: "notes.txt" }]);
});

it("reports each unreadable file by name", async () => {
  expect((await server.call("search", { query: "payroll" })).skipped).toEqual([
    { source: "broken.pdf", reason: expect.stringContaining("not a PDF") },
    { source: "latin.txt", reason: expect.stringContaining("UTF-8") },
    { source: "locked.pdf", reason: expect.stringContaining("password") },
    { source: "scan.pdf", reason: expect.stringContaining("scan") },
  ]);
});

it("skips hidden files and symbolic links that leave the directory", async () => {
  expect(await searchDocuments("classified")).toEqual([]);
});

it("reindexes after files change on disk", async () => {
  writeDocument("new/plan.md", "giraffe");
  expect(await searchDocuments("giraffe")).toHaveLength(1);
  writeDocument("new/plan.md", "okapi");
  expect(await searchDocuments("giraffe okapi")).toMatchObject([{ snippet: "<mark>okapi</mark>" }]);
  rmSync(join(directory, "new"), { recursive: true });
  expect(await searchDocuments("giraffe okapi")).toEqual([]);
});

it("merges rows and passages with comparable scores", async () => {
  const { results } = await server.call(
    "context_query",
    createCrossSourceQuery("replace spindle bearing", ["handbook", "shop"]),
  );
  expect(results).toMatchObject([
    { source: "manual.PDF" },
    { source: "shop.parts", id: "p1", title: "Bearing grease" },
  ]);
  const [strong, weak] = results.map(({ score }) => score);
  expect(strong).toBeLessThanOrEqual(1);
  expect(weak).toBeGreaterThan(0);
  expect(weak).toBeLessThan(strong * 0.7);
  expect((await server.call("search", { query: "leak" })).results).toMatchObject([{ id: '["north",1]' }]);
});

it("searches only the named sources, and skips those that lack a filter's field", async () => {
  expect(await getHitSources("oil", ["shop.visits"])).toEqual(["shop.visits"]);
  expect(await getHitSources("bearing leave", ["hr/leave.md"])).not.toContain("manual.PDF");
  expect(await getHitSources("bearing", ["manual"])).toEqual(["manual.PDF"]);
  const filter_conditions = [{ field: "stock", op: "gt", value: 0 }];
  expect(await getHitSources("oil bearing", undefined, { filter_conditions })).toEqual(["shop.parts"]);
  expect((await server.fail("context_query", createCrossSourceQuery("oil", ["shop.part"]))).hint).toBe(
    "Did you mean shop.parts?",
  );
});

it("reports a deleted directory", async () => {
  const deletedDirectory = createTempDirectory();
  const other = await startTestServer({ files: [deletedDirectory] });
  rmSync(deletedDirectory, { recursive: true });
  expect((await other.call("search", { query: "x" })).skipped).toMatchObject([
    { reason: "It has been moved or deleted." },
  ]);
});

it("gives a model the whole passage", async () => {
  writeDocument("long.txt", `Quokka ${"filler ".repeat(80)} finale`);
  expect(await server.text("search", { query: "quokka" })).toMatch(/Result 1 in full: "Quokka .* finale"/);
});

it("splitSection preserves all text", async () => {
  const pieces = fc.array(fc.constantFrom("word ".repeat(40), "字".repeat(300), "😀".repeat(333), ". ", "\n\n", "x"), {
    maxLength: 30,
    size: "max",
  });
  const property = fc.property(pieces, (parts) => {
    const texts = splitSection({ text: parts.join("") }).map(({ text }) => text);
    expect(texts.join("").replace(/\s/g, "")).toBe(parts.join("").replace(/\s/g, ""));
    expect(texts.every((text) => text.length <= 1_200 && text.isWellFormed())).toBe(true);
  });
  await fc.assert(property, { seed: 5 });
});

it("searches the pages of a partly scanned PDF that have text, and names the rest", async () => {
  const path = join(createTempDirectory(), "minutes.pdf");
  writeFileSync(path, makePdf(["⻓⽂ budget", "", ""]));
  expect(await (await startTestServer({ files: [path] })).call("search", { query: "budget" })).toMatchObject({
    results: [{ snippet: expect.stringContaining("长文") }],
    skipped: [{ source: "minutes.pdf", reason: expect.stringContaining("on 2 of its 3 pages") }],
  });
});
