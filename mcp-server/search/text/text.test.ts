import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { formatSnippet, parseSnippet } from "@/core/text/snippet";
import { toIndexText } from "./index-text";
import { createSnippetBuilder } from "./make-snippet";
import { parseSearchQuery } from "./parse-query";
import { fts5Tokenizer, stemSearchTerm } from "./stem";
import { tokenizeText } from "./tokenize";

const pieces = [..."aSc19 '’+#-_\0\n<>&éßİ½⑴加载慢ｶﾞー한ไ้😀\u0301\ufe0f", "ing", "running", "<mark>", "&lt;"];
const anyText = fc.oneof(
  fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 }),
  fc.string({ unit: "binary" }),
  fc.string({ unit: "binary-ascii" }),
);
const createSnippet = (query, ...texts) => createSnippetBuilder(parseSearchQuery(query, "any"))(texts);

it("tokenizes a query into the same terms and positions that FTS5 stores", async () => {
  const db = new Database(":memory:").exec(`
    CREATE VIRTUAL TABLE t USING fts5(v, tokenize = ${fts5Tokenizer});
    CREATE VIRTUAL TABLE places USING fts5vocab(t, instance)`);
  const property = fc.property(anyText, (text) => {
    const indexed = toIndexText(text);
    db.exec("DELETE FROM t").prepare("INSERT INTO t VALUES (?)").run(indexed.text);
    const stored = db.prepare("SELECT term FROM places ORDER BY offset").pluck().all();
    expect(tokenizeText(text.normalize("NFC")).map(({ word }) => stemSearchTerm(word))).toEqual(stored);
    expect(indexed.tokens).toBe(stored.length);
  });
  await fc.assert(property, { seed: 7, numRuns: 1_000 });
});

it("escapes stored text so that it cannot inject markup", async () => {
  const property = fc.property(anyText, anyText, (plain, matched) => {
    const parts = [
      { text: plain, marked: false },
      { text: matched, marked: true },
    ];
    const snippet = formatSnippet(parts);
    expect(snippet.match(/<[^>]*>/g)).toEqual(["<mark>", "</mark>"]);
    expect(parseSnippet(snippet)).toEqual(parts.filter(({ text }) => text));
  });
  await fc.assert(property, { seed: 7 });
});

it("returns a well-formed substring of the text as the snippet", async () => {
  const property = fc.property(fc.array(anyText, { maxLength: 40, size: "max" }), anyText, (texts, query) => {
    const text = texts
      .join("")
      .normalize("NFC")
      .replace(/[\s\p{Cc}…]/gu, "");
    const snippetText = parseSnippet(createSnippet(query, text)).reduce((result, part) => result + part.text, "");
    expect(snippetText.isWellFormed()).toBe(true);
    expect(text.normalize("NFC")).toContain(snippetText.replaceAll("…", ""));
  });
  await fc.assert(property, { seed: 7 });
});

it("marks words as they were written", () => {
  expect(createSnippet("cafe run", "The Café <b>runs</b>")).toBe(
    "The <mark>Café</mark> &lt;b&gt;<mark>runs</mark>&lt;/b&gt;",
  );
  expect(createSnippet("加载慢 猫", "页面加载慢了，猫叫")).toBe("页面<mark>加载慢</mark>了，<mark>猫</mark>叫");
});

it("selects the excerpt with the most query terms", () => {
  const filler = "filler ".repeat(100);
  const snippet = createSnippet("red kite", "red", `red ${filler} a red kite flew ${filler}`);
  expect(snippet).toMatch(/^…filler .* a <mark>red<\/mark> <mark>kite<\/mark> flew .*filler…$/);
  expect(snippet.length).toBeLessThan(260);
});
