import { beforeAll, expect, test } from "vitest";
import {
  createAggregate,
  createCount,
  createField,
  type SemanticServer,
  startSemanticServer,
} from "@/test/semantic-server";

// Member 3 is deleted, and member 4 has no post.
const schema = `
  CREATE TABLE members (id INTEGER PRIMARY KEY, tier TEXT, deleted_at TEXT);
  INSERT INTO members VALUES (1, 'free', NULL), (2, 'pro', NULL), (3, 'pro', '2026-01-05'), (4, 'pro', NULL);
  CREATE TABLE posts (id INTEGER PRIMARY KEY, member_id INT REFERENCES members);
  INSERT INTO posts (member_id) VALUES (1), (1), (2), (2), (2), (2), (3), (3), (3)`;
const postCount = createCount("posts");
const memberId = createField("members", "id");
let server: SemanticServer;

beforeAll(async () => {
  server = await startSemanticServer({ "forum.db": schema, "defined.db": schema });
});

test.each([memberId, createField("posts", "member_id")])(
  "groups of the $name of $entity omit a deleted row",
  async (key) => {
    const { rows, warnings, remarks } = await server.ask("forum", postCount, { by: [key] });
    expect(rows).toEqual([
      [1, 2],
      [2, 4],
    ]);
    expect(warnings).toEqual([expect.stringContaining("deleted_at")]);
    expect(remarks.join()).not.toContain("includes");
  },
);

test("an average for each row of an entity covers its live rows", async () => {
  const average = { type: "aggregate", name: "avg", args: [{ type: "output", name: "result" }] };
  const stages = [{ type: "aggregate", dimensions: [], measures: [{ name: "average", expression: average }] }];
  expect((await server.ask("forum", postCount, { by: [memberId], stages })).rows).toEqual([[3]]);
  expect((await server.ask("forum", postCount, { by: [memberId], stages, entity: "members" })).rows).toEqual([[2]]);
});

test("both sides of a ratio to an entity's count omit its deleted rows", async () => {
  const ratio = { type: "arithmetic", operator: "/", args: [postCount, createCount("members")] };
  expect((await server.ask("forum", ratio)).rows).toEqual([[2]]);
});

test("a distinct count of a foreign key omits deleted rows", async () => {
  expect((await server.ask("forum", createAggregate("countDistinct", "posts", "member_id"))).rows).toEqual([[2]]);
});

test("groups of an attribute include the rows of a deleted parent, with a remark", async () => {
  const { rows, remarks } = await server.ask("forum", postCount, { by: [createField("members", "tier")] });
  expect(rows).toContainEqual(["pro", 7]);
  expect(remarks).toEqual(["This includes posts that belong to deleted members."]);
});

test("the remark on a defined filter gives its condition", async () => {
  const next = { type: "filter", table: "members", formula: "tier = 'pro'" };
  await server.call("change_definition", { database: "defined", isAdmin: true, next });
  expect((await server.ask("defined", postCount)).remarks).toEqual([
    "This includes the posts of all members, not only of those where tier = 'pro'.",
  ]);
});
