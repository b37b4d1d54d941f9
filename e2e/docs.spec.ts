/**
 * Runs the examples in the docs. A fenced block's info string selects how:
 *
 * - `console`: each `$ command` runs in a copy of docs/examples, and must print the lines below it.
 * - `json tool=NAME`: the arguments of an MCP tool. A `json result` or `text result` block after it is the expected
 *   structured content or text.
 * - `sh`, `python`, `js`: runs only if it calls the API at 127.0.0.1:3000, and must succeed.
 * - `json`: must parse.
 *
 * In expected output, `…` matches any text, and a JSON object may omit fields.
 */
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "@playwright/test";
import { docPages, parsePage } from "../test/doc-pages";
import { cliPath } from "../test/programs";
import { TestApp } from "./app";

const documentedUrl = "http://127.0.0.1:3000";
const interpreters: Record<string, [string, ...string[]]> = {
  sh: ["sh", "-ec"],
  python: ["python3", "-c"],
  js: [process.execPath, "--input-type=module", "-e"],
};

let app: TestApp;
const client = new Client({ name: "docs", version: "1" });

test.beforeAll(async () => {
  // The MCP server starts from the host configuration that the manual shows.
  const configuration = readFileSync("docs/mcp.md", "utf8").match(/```json\n(\{\s*"mcpServers"[^`]*)/)?.[1] ?? "";
  const { command, args } = JSON.parse(configuration.replaceAll("/path/to/asklite", process.cwd())).mcpServers.asklite;
  app = await TestApp.start();
  const cwd = dirname(app.dataDir);
  const env = { ASKLITE_DATA_DIR: join(cwd, "mcp") };
  await client.connect(new StdioClientTransport({ command, args, cwd, env, stderr: "ignore" }));
});

test.afterAll(async () => {
  await client.close();
  await app.close();
});

for (const page of docPages) {
  const blocks = parsePage(page).filter(({ type }) => type === "fence");
  if (!blocks.some(({ info, content }) => /^(console|json)/.test(info) || callsApi(info, content))) continue;

  test(`the examples in ${page} give the output shown`, async () => {
    const directory = test.info().outputPath();
    cpSync("docs/examples", directory, { recursive: true });
    mkdirSync(join(directory, "bin"));
    symlinkSync(cliPath, join(directory, "bin/asklite"));

    for (const [index, { info, content }] of blocks.entries()) {
      const [language = "", attribute] = info.split(" ");
      if (language === "console") {
        for (const { command, output } of parseTranscript(content)) {
          const { stdout, stderr } = runCode("sh", command, directory);
          expectOutput(stdout + stderr, output, command);
        }
      } else if (attribute?.startsWith("tool=")) {
        const result = await client.callTool({ name: attribute.slice("tool=".length), arguments: JSON.parse(content) });
        const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
        const { info: nextInfo, content: expected = "" } = blocks[index + 1] ?? {};
        if (nextInfo === "json result") expectOutput(JSON.stringify(result.structuredContent), expected, content);
        else if (nextInfo === "text result") expectOutput(text, expected, content);
        else expect.soft(result.isError, text).toBeFalsy();
      } else if (callsApi(language, content)) {
        const { status, stdout, stderr } = runCode(language, content, directory);
        expect.soft(status, content + stderr).toBe(0);
        expect.soft(stdout, content).not.toMatch(/^\{"error"/);
      } else if (language === "json") {
        expect.soft(() => JSON.parse(content), content).not.toThrow();
      }
    }
  });
}

function callsApi(language: string, code: string) {
  return language in interpreters && code.includes(`${documentedUrl}/api/`);
}

function runCode(language: string, code: string, directory: string) {
  const [command, ...args] = interpreters[language] ?? [language];
  const PATH = [join(directory, "bin"), process.env.PATH].join(delimiter);
  return spawnSync(command, [...args, code.replaceAll(documentedUrl, app.url)], {
    cwd: directory,
    env: { NODE_ENV: "production", PATH, ASKLITE_DATA_DIR: app.dataDir },
    encoding: "utf8",
    timeout: 60_000,
  });
}

/** A command continues past a newline that follows a backslash or is inside single quotes. */
function parseTranscript(transcript: string) {
  return transcript
    .split(/^\$ /m)
    .slice(1)
    .map((entry) => {
      const command = entry.match(/^(?:\\\n|'[^']*'|.)*/)?.[0] ?? "";
      return { command, output: entry.slice(command.length) };
    });
}

function expectOutput(actual: string, expected: string, example: string) {
  if (!expected.trim().startsWith("{")) return expect.soft(actual.trim(), example).toMatch(toPattern(expected.trim()));
  const expectedObject = JSON.parse(expected, (_, value) => {
    if (value === "…") return expect.anything();
    return typeof value === "string" && value.includes("…") ? expect.stringMatching(toPattern(value)) : value;
  });
  expect.soft(JSON.parse(actual), example).toMatchObject(expectedObject);
}

function toPattern(text: string) {
  return new RegExp(`^${text.split("…").map(RegExp.escape).join(".*")}$`, "s");
}
