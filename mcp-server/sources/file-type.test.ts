import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildZip } from "@/test/archive";
import { writeTempFile } from "@/test/import-file";
import { startTestServer } from "@/test/mcp-server";
import { createTempDirectory } from "@/test/temp-files";
import { detectFileType } from "./file-type";

test.each([
  ["UTF-16 with tabs", Buffer.from("\ufeffStadt\tUmsatz\r\nKöln\t120\r\n", "utf16le"), "tabular"],
  ["semicolons under a title", "Report\nitem;price\nTea;1,50\nJam;2,00\n", "tabular"],
  ["pipes between words", "name|city\nAnn|Oslo\nBo|Rome\n", "tabular"],
  ["prose", "Dear Ann, thank you\nSee you soon, and take care\nYours, Bo\n", "documents"],
  ["a log", "2026-01-01 10:00:00,123 started\n2026-01-01 10:00:01,456 stopped\n", "documents"],
  ["indented text", "\tOne line\n\tAnother line\n", "documents"],
])("a .txt file with %s is classified", (_, content, expected) => {
  expect(detectFileType(writeTempFile("a.txt", content)).kind).toBe(expected);
});

test.each([
  ["a.csv", Buffer.from("377abcaf271c", "hex"), "a 7z archive"],
  ["a.csv", "<!DOCTYPE html><p>Sign in", "an HTML or XML document"],
  ["a.xlsx", Buffer.concat([Buffer.from("d0cf11e0", "hex"), Buffer.from("EncryptedPackage", "utf16le")]), "password"],
  ["a.pptx", await buildZip({ "ppt/presentation.xml": "" }), "presentation"],
  ["a.zip", "text", "is not an archive"],
])("the refusal of %s names its cause", (name, content, expected) => {
  expect(detectFileType(writeTempFile(name, content)).error.message).toContain(expected);
});

test("served files keep their kind and their table names", async () => {
  const dataDir = createTempDirectory();
  const files = [
    writeTempFile("notes.txt", "Some prose.").path,
    writeTempFile("shop.json", '{"orders":[{"n":1}]}').path,
  ];
  await (await startTestServer({ files, dataDir })).close();
  writeFileSync(files[0], "item,n\nTea,1\n");
  writeFileSync(files[1], '{"refunds":[{"n":5}],"orders":[{"n":2}]}');
  const server = await startTestServer({ files, dataDir });
  expect((await server.call("db_path")).databases.map(({ kind }) => kind)).toEqual(["documents", "database"]);
  expect((await server.call("run_select", { database: "shop", sql: "SELECT n FROM shop" })).rows).toEqual([[2]]);
});
