import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { makeDocx } from "@/test/docx";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makePdf, scannedPage } from "@/test/pdf";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { selectQuote } from "../text/select-quote";

const root = createTempDirectory();
const directory = join(root, "policies");
const leavePolicy =
  "# Sick leave\n## Pay\nFull salary for ten days.\n# Parental leave\n## Pay\nHalf salary for a year.\n## Forms";

let server: TestServer;
beforeAll(async () => {
  mkdirSync(directory);
  const files = {
    "leave.md": leavePolicy,
    "office.docx": await makeDocx(["# Office", "## Parking", "Scooters go in the basement.", ["Level", "B2"]]),
    "broken.docx": "not a zip file",
    "claim.pdf": makePdf(["Expense claim"], { fields: { Destination: "Trondheim" } }),
    "lease.pdf": makePdf(["Tenant", "Rent", "Deposit", scannedPage]),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  const database = makeDatabase(`
    CREATE TABLE notes (id INTEGER PRIMARY KEY, kind TEXT, body TEXT);
    INSERT INTO notes VALUES (1, 'laptop', 'cracked screen'), (2, 'phone', 'cracked case'), (3, 'phone', 'flat battery');`);
  server = await startTestServer({ files: [directory, database], forApp: true });
});

const searchPolicies = async (query) => (await server.call("search", { database: "policies", query })).results;

it.each([
  ["sick leave pay", "Sick leave > Pay"],
  ["parental pay", "Parental leave > Pay"],
])("ranks by parent headings for %s", async (query, title) => {
  const titles = (await searchPolicies(query)).map((hit) => hit.title);
  expect(titles[0]).toBe(title);
  expect(titles).not.toContain("Parental leave");
});

it("reads the headings, paragraphs and tables of a Word document", async () => {
  expect(await searchPolicies("scooter")).toMatchObject([
    {
      source: "office.docx",
      title: "Office > Parking",
      snippet: "<mark>Scooters</mark> go in the basement. Level | B2 |",
    },
  ]);
});

it("indexes the values of a PDF form", async () => {
  expect(await searchPolicies("trondheim")).toMatchObject([{ source: "claim.pdf", page: 1 }]);
});

it("lists each file with its passage count and its problem", async () => {
  expect((await server.call("list_documents", { source: "policies" })).documents).toEqual([
    { name: "broken.docx", passageCount: 0, problem: expect.stringContaining("not a Word document") },
    { name: "claim.pdf", passageCount: 1, problem: null },
    { name: "lease.pdf", passageCount: 3, problem: expect.stringContaining("on 1 of its 4 pages") },
    { name: "leave.md", passageCount: 3, problem: null },
    { name: "office.docx", passageCount: 1, problem: null },
  ]);
});

it("reads a range of passages with the query's words marked", async () => {
  const range = { source: "policies", file: "leave.md", query: "salaries", offset: 1, limit: 1 };
  expect((await server.call("read_document", range)).passages).toEqual([
    {
      position: 1,
      headingPath: "Parental leave > Pay",
      page: null,
      markedText: "Half <mark>salary</mark> for a year.",
    },
  ]);
});

it("copies a listed file and no other", async () => {
  const path = join(root, "copy");
  await server.call("copy_document", { source: "policies", file: "leave.md", path });
  expect(readFileSync(path, "utf8")).toBe(leavePolicy);
  await expect(server.call("copy_document", { source: "policies", file: "../copy", path })).rejects.toThrow(
    "no document named",
  );
});

it("never removes a file of a named directory", async () => {
  await expect(server.call("remove_document", { source: "policies", file: "leave.md" })).rejects.toThrow(
    "read in place",
  );
});

it("mirrors a dropped directory only after naming the files that it would remove", async () => {
  const toFiles = (...names) => names.map((name) => ({ name: `manuals/${name}`, path: join(directory, "leave.md") }));
  const { sources } = await server.call("add_files", { files: toFiles("a.md", "old/b.md") });
  const update = { into: sources[0].key, files: toFiles("a.md", "c.md") };
  await expect(server.call("add_files", update)).rejects.toThrow(
    "removes 1 document that manuals no longer has: old/b.md",
  );
  await server.call("add_files", { ...update, options: { existing: "replace" } });
  const { documents } = await server.call("list_documents", { source: sources[0].key });
  expect(documents.map(({ name }) => name)).toEqual(["a.md", "c.md"]);
});

it("gives a repeated query term more weight, up to three times that of one occurrence", async () => {
  const getScore = async (count: number) =>
    (await server.call("search", { table: "notes", query: "battery ".repeat(count) })).results[0].score;
  const singleScore = await getScore(1);
  expect((await getScore(2)) / singleScore).toBeCloseTo(1.5);
  expect((await getScore(58)) / singleScore).toBeCloseTo(2.9);
});

it("matches a defined synonym, and says so", async () => {
  const { databases } = await server.call("db_path", {});
  const database = databases.find(({ kind, origin }) => kind === "database" && origin === "file").id;
  const definition = { type: "synonym", name: "notebook", table: "notes", column: "kind", value: "laptop" };
  await server.call("change_definition", { database, next: definition, isAdmin: true });
  expect(await server.call("search", { table: "notes", query: "cracked notebooks", count: true })).toMatchObject({
    results: [{ id: 1 }],
    total: 1,
    assumptions: ["“notebook” also matches its synonym “laptop”."],
  });
});

it("quotes whole sentences from the best one on, across wrapped lines", () => {
  const findMatches = (text) => (text.includes("badge") ? [{ word: "badge", start: 0, end: 5 }] : []);
  const passage = `Welcome. Collect your\nbadge at reception. It opens every door. ${"Very ".repeat(90)}long.`;
  expect(selectQuote(passage, findMatches)).toBe("Collect your badge at reception. It opens every door.");
});

it("reports a Word document that would exceed the memory limit, and searches the other files", async () => {
  const collection = createTempDirectory();
  writeFileSync(join(collection, "long.docx"), await makeDocx(Array(250_000).fill("Scooters")));
  writeFileSync(join(collection, "short.docx"), await makeDocx(["Scooters"]));
  const collectionServer = await startTestServer({ files: [collection] });
  expect(await collectionServer.call("search", { query: "scooters" })).toMatchObject({
    results: [{ source: "short.docx" }],
    skipped: [{ source: "long.docx", reason: expect.stringContaining("ASKLITE_QUERY_MEMORY_BYTES") }],
  });
});
