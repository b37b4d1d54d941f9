import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join, parse } from "node:path";
import Database from "better-sqlite3";
import { samples } from "@/data/samples";
import { TestApp } from "@/e2e/app";
import { findFreePort } from "@/e2e/free-port";
import { cliPath } from "@/test/programs";
import { sampleMedians } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";
import { installDatasettePython, startDatasette } from "../http/datasette";
import { type HttpRequestSpec, measureRequestsPerSecond, sendHttpRequest } from "../http/load";
import { prepareOrdersDatabase } from "../mcp/orders-database";

interface Server {
  url: string;
  headers?: Record<string, string>;
}

const roundMs = 1_000;
const target = "Level with Datasette";

/** Starting the app, and a query and a search over HTTP, beside Datasette. */
export default async function (bench: BenchmarkContext): Promise<void> {
  const orders = await prepareOrdersDatabase();
  const hasPeer = await bench.runOptional(installDatasettePython);
  if (bench.prepareOnly) return;

  await timeFirstPage(bench, orders, Boolean(hasPeer));
  const { plain, indexed, words } = await makeTickets(bench);
  const peer = hasPeer ? await startDatasette([orders, indexed]) : undefined;
  bench.onEnd(() => peer?.close());
  // SQL is Datasette's fastest way to both: its table pages also count rows and suggest facets.
  const buildPeerRequest = (file: string, sql: string): HttpRequestSpec => ({
    url: `${peer?.url}/${parse(file).name}.json?${new URLSearchParams({ sql })}`,
  });

  const buildSelectSql = (index: number): string =>
    `SELECT * FROM orders WHERE id > ${(index * 7919) % 1_999_000} LIMIT 20`;
  const getSearchTerms = (index: number): string[] =>
    [index, index * 7 + 1].map((at) => words[at % words.length] ?? "");
  const buildMatchSql = (index: number): string => `
    SELECT tickets.id, tickets.title, bm25(words) AS score FROM words JOIN tickets ON tickets.id = words.rowid
    WHERE words MATCH '"${getSearchTerms(index).join('" OR "')}"' ORDER BY score LIMIT 10`;

  for (const [mode, server] of Object.entries(await startAsklite(bench, [orders, plain]))) {
    const query = (index: number): HttpRequestSpec =>
      buildToolRequest(server, { database: parse(orders).name, sql: buildSelectSql(index) });
    if (peer) {
      const { rows } = JSON.parse(await sendHttpRequest(query(1))).result.structuredContent;
      assert.deepEqual(rows, JSON.parse(await sendHttpRequest(buildPeerRequest(orders, buildSelectSql(1)))).rows);
    }
    await compareThroughput(
      bench,
      `20 rows by key, /api/mcp, ${mode}`,
      query,
      peer && ((index) => buildPeerRequest(orders, buildSelectSql(index))),
    );
    const search = (index: number): HttpRequestSpec => buildSearchRequest(server, getSearchTerms(index).join(" "));
    assert.equal(JSON.parse(await sendHttpRequest(search(1))).results.length, 10);
    await compareThroughput(
      bench,
      `Top 10 for two words, /api/context, ${mode}`,
      search,
      peer && ((index) => buildPeerRequest(indexed, buildMatchSql(index))),
    );
  }
  bench.report.addNote(
    "20 clients, which share the cores with the server. Each server first gets 5 s of the same load.",
  );
}

type Calls = (index: number) => HttpRequestSpec;

async function compareThroughput(
  bench: BenchmarkContext,
  work: string,
  askliteRequests: Calls,
  peer?: Calls,
): Promise<void> {
  const measurements = await sampleMedians(
    { rounds: 3, warmUp: 5 },
    {
      asklite: () => measureRequestsPerSecond(askliteRequests, roundMs),
      Datasette: peer && (() => measureRequestsPerSecond(peer, roundMs)),
    },
  );
  bench.report.add({ work, unit: "a second", target, measurements, higherIsBetter: true });
}

async function timeFirstPage(bench: BenchmarkContext, file: string, hasPeer: boolean): Promise<void> {
  async function measureFirstPageMs(start: () => Promise<{ url: string; close(): unknown }>): Promise<number> {
    const started = performance.now();
    const server = await start();
    // Asklite's page can be used before its suggested questions have streamed in.
    let html = "";
    for await (const text of (await fetch(server.url)).body?.pipeThrough(new TextDecoderStream()) ?? []) {
      html += text;
      if (html.includes("</textarea>")) break;
    }
    const ms = performance.now() - started;
    await server.close();
    return ms;
  }
  const asklite = (): Promise<number> => measureFirstPageMs(() => TestApp.start({ files: [file] }));
  const Datasette = hasPeer ? () => measureFirstPageMs(() => startDatasette([file])) : undefined;
  const { baselineCliPath } = bench;
  const baseline = baselineCliPath
    ? () => measureFirstPageMs(() => TestApp.start({ files: [file], cliPath: baselineCliPath }))
    : undefined;
  const measurements = await sampleMedians({ rounds: 5, warmUp: 1 }, { asklite, Datasette, baseline });
  bench.report.add({
    work: "Command to first page, new data directory",
    unit: "ms",
    target,
    measurements,
  });
}

async function startAsklite(bench: BenchmarkContext, files: string[]): Promise<Record<string, Server>> {
  const port = await findFreePort();
  const env = { ASKLITE_PUBLIC_URL: `http://127.0.0.1:${port}`, ASKLITE_REQUESTS_PER_MINUTE: "100000000" };
  const local = await TestApp.start({ files });
  bench.onEnd(() => local.close());
  const deployed = await TestApp.start({ files, port, env, args: ["--host", "127.0.0.1"] });
  bench.onEnd(() => deployed.close());
  const token = execFileSync(process.execPath, [cliPath, "token", "create", "--scope", "mcp.sql", "mcp.search"], {
    env: { ...process.env, ASKLITE_DATA_DIR: deployed.dataDir },
  });
  return {
    local,
    "deployed, with a token": { url: deployed.url, headers: { authorization: `Bearer ${token}`.trim() } },
  };
}

/** The tickets sample, a copy with the FTS5 table that Datasette needs, and the words of its titles. */
async function makeTickets(bench: BenchmarkContext): Promise<{ plain: string; indexed: string; words: string[] }> {
  const [plain, indexed] = [
    join(bench.createTempDirectory(), "tickets.db"),
    join(bench.createTempDirectory(), "tickets.db"),
  ];
  await samples.find(({ id }) => id === "tickets")?.build(plain, "2026-01-01");
  copyFileSync(plain, indexed);
  const database = new Database(indexed).exec(`
    CREATE VIRTUAL TABLE words USING fts5(title, description, content = tickets, content_rowid = id, tokenize = porter);
    INSERT INTO words (words) VALUES ('rebuild')`);
  const titles = database.prepare("SELECT title FROM tickets").pluck().all().join(" ");
  database.close();
  return { plain, indexed, words: [...new Set(titles.toLowerCase().match(/[a-z]{5,}/g))] };
}

function buildToolRequest({ url, headers }: Server, args: object): HttpRequestSpec {
  const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "run_select", arguments: args } };
  return { url: `${url}/api/mcp`, headers, body };
}

function buildSearchRequest({ url, headers }: Server, text: string): HttpRequestSpec {
  const body = {
    intent: "SEARCH",
    context_schema: { database: "tickets", table: "tickets" },
    retrieval_params: { query_text: text },
    response_constraints: { fields: ["id", "title"], limit: 10 },
  };
  return { url: `${url}/api/context`, headers, body };
}
