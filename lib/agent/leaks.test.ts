import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { SharedThread } from "@/app/s/[token]/shared-thread";
import { createLatch } from "@/e2e/fake-gemini";
import { localActor } from "@/lib/auth/actor";
import { pinQuery } from "@/lib/boards/pin";
import { prepareStatement } from "@/lib/platform/history/database";
import { getSettings } from "@/lib/platform/settings";
import { createShare, openShare } from "@/lib/shares/sharing";
import { listShares, storeShare } from "@/lib/shares/store";
import { continueThread } from "@/lib/shares/threads";
import { appendMessages, listMessages } from "@/lib/threads/messages";
import { deleteThread, getThread } from "@/lib/threads/threads";
import { setUpChat } from "@/test/chat-harness";
import { makeDatabase } from "@/test/temp-files";
import { askQuestion } from "./ask";
import { deleteThreadAndStopRun } from "./delete-thread";
import { runEditorSql } from "./editor";
import { startRun } from "./start-run";

// Every secret value matches `secretMarker`. No query selects `email`, whose values match `undisplayedMarker`.
const secretMarker = /zqsecret|7391\d{3}|7,391,/i;
const undisplayedMarker = /zqhidden/;
const file = makeDatabase(
  `CREATE TABLE users (id INTEGER PRIMARY KEY, doubled AS (id * 2), name TEXT, password TEXT, pin INTEGER, score INTEGER,
     hint TEXT AS (upper(password)) STORED);
   INSERT INTO users (name, password, pin, score) VALUES
     ('Ann', 'zqsecret-a', 7391001, 5), ('Bob', 'zqsecret-b', 7391001, 5), ('Cy', 'zqsecret-c', 7391001, 5);
   CREATE INDEX users_pin ON users (pin); CREATE INDEX users_lower ON users (lower(password));
   CREATE TABLE people (ssn INTEGER PRIMARY KEY, name TEXT); INSERT INTO people VALUES (7391002, 'Ann'), (7391003, 'Bob');
   CREATE TABLE logins (api_key TEXT, name TEXT PRIMARY KEY) WITHOUT ROWID; INSERT INTO logins VALUES ('zqsecret-k', 'Ann');
   CREATE VIRTUAL TABLE vault USING fts5(name, password); INSERT INTO vault VALUES ('Ann', 'zqsecret-v');
   CREATE TABLE contacts (name TEXT, email TEXT); INSERT INTO contacts VALUES ('Ann', 'zqhidden@example.com');
   CREATE TABLE apps (config TEXT); INSERT INTO apps VALUES ('{"plan": "pro", "password": "zqsecret-j"}');
   CREATE VIEW renamed AS SELECT name, password AS word, pin + 0 AS number FROM users;
   CREATE VIEW everyone AS SELECT * FROM users;
   CREATE VIEW merged (first, second) AS SELECT name, name FROM contacts UNION ALL SELECT * FROM logins;`,
  "staff.db",
);
const gemini = await setUpChat({ files: [file], allowWrites: true });

const askStaff = (question: string, threadId?: string) =>
  askQuestion(localActor, { question, database: "staff", threadId });
const getRequestText = () => JSON.stringify(gemini.requests.map(({ body }) => body));
const toCall = (name: string, args: object) => ({ calls: [{ name, args }] });

async function runQuery(sql: string) {
  gemini.setScript({ sql }, { text: "Done." });
  const reply = await askStaff("Show it");
  return { reply, digest: gemini.requests[1].results[0] };
}

async function askFollowUp(threadId: string) {
  gemini.setScript({ text: "Done." });
  expect((await askStaff("And then?", threadId)).status).toBe("answered");
  return getRequestText();
}

function openLatestShare(subject) {
  return openShare(localActor, listShares(localActor, subject)[0].token);
}

/** The props of the page's client component, which are what its RSC payload holds. */
function getPagePayload(threadId: string) {
  const { messages } = openLatestShare({ kind: "thread", id: threadId }).snapshot;
  return JSON.stringify(SharedThread({ messages }).props.children[0].props);
}

test("a secret member of a JSON value does not reach the provider", async () => {
  const { reply, digest } = await runQuery("SELECT config FROM apps");
  expect(JSON.stringify(reply.results)).toMatch(secretMarker);
  expect(JSON.stringify(digest)).toContain("pro");
  expect(getRequestText()).not.toMatch(secretMarker);
});

test("a secret member that a query extracts from JSON does not reach the provider", async () => {
  const { reply } = await runQuery("SELECT member.atom FROM apps, json_tree(apps.config) AS member");
  expect(JSON.stringify(reply.results)).toMatch(secretMarker);
  expect(getRequestText()).not.toMatch(secretMarker);
});

describe("answer verification", () => {
  test("treats a right guess at a secret value as it treats a wrong one", async () => {
    const sql = "SELECT name, pin FROM users";
    for (const guess of ["7391001", "5550001"]) {
      gemini.setScript({ sql }, { text: `It is ${guess}.` }, { text: "I cannot see it." });
      expect((await askStaff("Show it")).usage.modelCalls).toBe(3);
    }
  });

  test("sends no total, extreme or last row of a secret column", async () => {
    const tables = "users a, users b, users c, users d";
    const { digest } = await runQuery(`SELECT a.password AS label, a.pin AS amount, a.score FROM ${tables}`);
    expect(digest).toContain('"score": total 405');
    expect(digest).not.toContain('"amount": ');
    expect(getRequestText()).not.toMatch(secretMarker);
  });

  test("shares the marks, the notices and the titles, and no proposed definition", async () => {
    const calls = [
      { name: "run_select", args: { sql: "SELECT count(*) AS n FROM users", title: "User count" } },
      { name: "propose_definition", args: { name: "zqhidden", table: "users", formula: "sum(score)" } },
    ];
    gemini.setScript({ calls }, { text: "There are 812." }, { text: "There are 812." });
    const { threadId, notices } = await askStaff("Count them");
    await createShare(localActor, { kind: "thread", id: threadId }, "anyone");
    const payload = getPagePayload(threadId);
    for (const text of ["data-untraced", "User count", notices[0]]) expect(payload).toContain(text);
    expect(payload).not.toMatch(undisplayedMarker);
  });
});

const secretColumns = [
  ["users", "password"],
  ["users", "pin"],
  ["users", "hint"],
  ["people", "ssn"],
  ["people", "rowid"],
  ["logins", "api_key"],
  ["vault", "password"],
  ["vault_content", "c1"],
  ["renamed", "word"],
  ["'renamed'", "number"],
  ["everyone", "pin"],
  ["'merged'", "first"],
];
const expressions = ["#", "lower(#)", "'x' || #", "max(#)", "json_array(#)", "coalesce(NULL, #)", "lag(#, 0) OVER ()"];
const wrappers = [
  "SELECT v FROM (#)",
  "WITH c AS MATERIALIZED (#) SELECT * FROM c",
  "SELECT name AS v FROM contacts UNION ALL SELECT v FROM (#)",
  "SELECT v FROM (#) UNION SELECT name FROM contacts",
  "SELECT (SELECT v FROM (#)) AS v",
  "SELECT column1 AS v FROM (VALUES ((SELECT name FROM contacts)), ((SELECT v FROM (#))))",
  "SELECT j.value AS v FROM (#) AS s, json_each(json_array(s.v)) AS j",
  "SELECT v FROM (#) ORDER BY v LIMIT 1",
  "SELECT json_extract('{}', v || '') AS v FROM (#)",
];

describe("a secret column", () => {
  test.each([
    "SELECT name, pin FROM users",
    "SELECT name, ssn FROM people",
    "SELECT name, password AS p FROM users",
    "SELECT * FROM renamed",
    "SELECT name, pin FROM users ORDER BY pin LIMIT 1",
  ])("reaches the person and not the provider: %s", async (sql) => {
    const { reply, digest } = await runQuery(sql);
    expect(JSON.stringify(reply.results)).toMatch(secretMarker);
    expect(digest).toMatch(/Ann|Cy/);
    expect(getRequestText()).not.toMatch(secretMarker);
  });

  test.each(secretColumns)("%s.%s is masked inside an expression", async (table, column) => {
    const { reply } = await runQuery(`SELECT lower(${column}) AS v FROM ${table}`);
    expect(JSON.stringify(reply.results)).toMatch(secretMarker);
    expect(getRequestText()).not.toMatch(secretMarker);
  });

  test.each([
    ["SELECT count(*) FROM everyone", "[3]"],
    ["SELECT sum(score) FROM (SELECT * FROM users)", "[15]"],
    ["SELECT upper(name) FROM logins", '["ANN"]'],
    ["SELECT name FROM users ORDER BY score LIMIT 1", "Bob and Cy also have score = 5"],
    ["SELECT pasword FROM users", "Did you mean password?"],
  ])("masks nothing in a statement that does not read it: %s", async (sql, expected) => {
    expect((await runQuery(sql)).digest).toContain(expected);
  });

  test("is masked in a tie among rows that the outer query does not read", async () => {
    const { digest } = await runQuery("SELECT count(*) FROM (SELECT password FROM users ORDER BY score LIMIT 1)");
    expect(digest).toContain("tie at the cut-off");
    expect(digest).not.toMatch(secretMarker);
  });

  test.each([
    ["run_select", "SELECT json_extract('{}', password) FROM users"],
    ["run_exec", "UPDATE users SET name = json_extract('{}', password)"],
  ])("is masked in an error from %s", async (name, sql) => {
    gemini.setScript(toCall(name, { sql }), { text: "Failed." });
    const { threadId } = await askStaff("Try it");
    expect(JSON.stringify(listMessages(getThread(localActor, threadId)))).toMatch(secretMarker);
    expect(getRequestText()).not.toMatch(secretMarker);
    expect(await askFollowUp(threadId)).not.toMatch(secretMarker);
  });

  test.each([
    [{ intent: "FILTER", table: "users" }, "Ann"],
    [
      { intent: "AGGREGATE", table: "users", group_by: ["name"], metrics: [{ op: "max", field: "pin", as: "score" }] },
      "Ann",
    ],
    [{ intent: "AGGREGATE", table: "renamed", group_by: ["word", "name"] }, "Ann"],
  ])("is masked in the structured query %j", async (form, expected) => {
    const { chatQueries } = getSettings();
    onTestFinished(() => void Object.assign(getSettings(), { chatQueries }));
    Object.assign(getSettings(), { chatQueries: "structured" });
    gemini.setScript(toCall("context_query", form), { text: "Done." });
    expect(JSON.stringify((await askStaff("Show it")).results)).toMatch(secretMarker);
    expect(gemini.requests[1].results[0]).toContain(expected);
    expect(getRequestText()).not.toMatch(secretMarker);
  });

  test("is masked in the rows and literals of an editor turn", async () => {
    for (const sql of [
      "SELECT name, pin AS p FROM users WHERE pin = 7391001",
      "UPDATE users SET password = 'zqsecret-n'",
    ]) {
      await runEditorSql(localActor, { threadId: "editor", database: "staff", sql }, new AbortController().signal);
    }
    const text = await askFollowUp("editor");
    expect(text).toContain("Ann");
    expect(text).not.toMatch(secretMarker);
  });

  test.each(["users", "dropped_table"])("is masked in a turn on %s stored with an unmasked digest", async (table) => {
    const { reply } = await runQuery("SELECT 1");
    const output = { columns: [{ name: "p", type: "" }], rows: [[7391001]], truncated: false, elapsed_ms: 1 };
    const input = { sql: `SELECT pin AS p FROM ${table}` };
    const parts = [
      { type: "tool-run_select", toolCallId: "c", state: "output-available", input, output },
      { type: "step-start" },
      { type: "text", text: "It is 7,391,001." },
    ];
    appendMessages(getThread(localActor, reply.threadId), [
      { id: `q-${table}`, role: "user", parts: [{ type: "text", text: "Which?" }] },
      { id: table, role: "assistant", parts, metadata: { status: "answered", model: "builtin" } },
    ]);
    expect(prepareStatement("SELECT brief FROM messages WHERE id = ?").get(table).brief).toMatch(secretMarker);
    expect(await askFollowUp(reply.threadId)).not.toMatch(secretMarker);
  });
});

describe("a share", () => {
  async function createLookupThread() {
    gemini.setScript(
      toCall("describe_table", { table: "contacts" }),
      { sql: "SELECT name FROM contacts" },
      { text: "Ann." },
    );
    const { threadId } = await askStaff("Who is there?");
    const thread = getThread(localActor, threadId);
    const { messages } = listMessages(thread);
    expect(JSON.stringify(messages)).toMatch(undisplayedMarker);
    return { thread, messages, subject: { kind: "thread", id: threadId } };
  }

  test("stores no sample values", async () => {
    const { subject } = await createLookupThread();
    await createShare(localActor, subject, "anyone");
    const { snapshot } = prepareStatement("SELECT snapshot FROM shares WHERE subject_id = ?").get(subject.id);
    expect(snapshot).toContain("email");
    expect(snapshot).not.toMatch(undisplayedMarker);
  });

  test("stored with whole messages exposes no samples or signatures, on its page or through Continue", async () => {
    const { thread, messages, subject } = await createLookupThread();
    storeShare(localActor, subject, "anyone", { title: thread.title, source: thread.source, messages });
    expect(getPagePayload(thread.id)).toContain("Ann");
    expect(getPagePayload(thread.id)).not.toMatch(/zqhidden|thoughtSignature/);

    const copy = await continueThread(localActor, openLatestShare(subject).snapshot);
    expect(JSON.stringify(listMessages(copy))).not.toMatch(undisplayedMarker);
    expect(await askFollowUp(copy.id)).toContain("SELECT name FROM contacts");
  });

  test("of a board leaves out the filters of a pinned form", async () => {
    const filters = [{ field: "email", op: "eq", value: "zqhidden@example.com" }];
    const query = { form: { intent: "FILTER", table: "contacts", fields: ["name"], filters } };
    const tile = { title: "Contact", query, chart: { type: "none", y: [] } };
    const { id } = await pinQuery(localActor, { ...tile, database: "staff", board: { title: "Staff" } });
    await createShare(localActor, { kind: "board", id }, "anyone");
    const { snapshot } = openLatestShare({ kind: "board", id });
    expect(snapshot.tiles[0].outcome.data.rows).toEqual([["Ann"]]);
    expect(JSON.stringify(snapshot)).not.toMatch(undisplayedMarker);
  });
});

test("no generated query or lookup puts a marker in a provider request or on a share page", async () => {
  const fill = (template: string, text: string) => template.replace("#", () => text);
  const query = fc
    .tuple(
      fc.constantFrom(...secretColumns),
      fc.constantFrom(...expressions),
      fc.array(fc.constantFrom(...wrappers), { maxLength: 2 }),
    )
    .map(([[table, column], expression, outer]) => ({
      sql: outer.reduce(
        (inner, wrapper) => fill(wrapper, inner),
        `SELECT ${fill(expression, column)} AS v FROM ${table}`,
      ),
    }));
  const secretTable = fc.constantFrom("users", "people", "logins", "vault", "renamed", "everyone", "merged");
  const lookup = fc.oneof(
    secretTable.map((table) => toCall("describe_table", { table })),
    secretTable.map((table) => toCall("search", { table, query: "Ann" })),
    fc.constant(toCall("list_tables", {})),
  );
  const property = fc.asyncProperty(query, lookup, async (select, other) => {
    gemini.setScript(toCall("describe_table", { table: "contacts" }), other, select, { text: "Done." });
    const { threadId, status } = await askStaff("Show Ann");
    expect(status).toBe("answered");
    expect(getRequestText()).not.toMatch(secretMarker);
    expect(await askFollowUp(threadId)).not.toMatch(secretMarker);
    await createShare(localActor, { kind: "thread", id: threadId }, "anyone");
    expect(getPagePayload(threadId)).not.toMatch(undisplayedMarker);
  });
  await fc.assert(property, { seed: 12, numRuns: 40, endOnFailure: true });
});

test("a key inside prose is masked, and a column name with a key's prefix is not", async () => {
  const { digest } = await runQuery("SELECT 'Use sk-' || 'a1b2c3d4e5f6g7h8i9 here' AS sk_customer_address_id");
  expect(digest).toContain('["sk_customer_address_id"]\n["Use (secret; only the person sees it) here"]');
});

test("a search of every table sends no secret", async () => {
  gemini.setScript(toCall("search", { query: "Ann" }), { text: "Done." });
  await askStaff("Find Ann");
  expect(gemini.requests[1].results[0]).toContain("Ann");
  expect(getRequestText()).not.toMatch(secretMarker);
});

test.each([
  ["the delete action", deleteThreadAndStopRun],
  ["its row alone", deleteThread],
])("deleting a thread by %s during an answer makes no further model call", async (label, remove) => {
  const [requested, released] = [createLatch(), createLatch()];
  const respond = async () => {
    requested.open();
    await released.opened;
    return { sql: "SELECT 1" };
  };
  gemini.setScript(respond, { text: "Too late." });
  const run = await startRun(localActor, { threadId: label, text: "Count", database: "staff" });
  await requested.opened;
  await remove(localActor, label);
  released.open();
  expect((await run.answer).metadata.status).not.toBe("answered");
  expect(gemini.requests).toHaveLength(1);
});
