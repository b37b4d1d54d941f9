import { expect, test } from "vitest";
import { z } from "zod";
import { parseFormInput } from "./form-input";

const schema = z.object({
  board: z.union([z.object({ id: z.string() }), z.object({ title: z.string().trim().min(1) })]).optional(),
  newPassword: z.string().min(8).max(12).optional(),
  email: z.email().optional(),
  scopes: z.array(z.string()).min(1).max(2).optional(),
  sql: z.string().min(1, "Write the SQL.").optional(),
});

test.each([
  [{ newPassword: "short" }, "The new password has 5 characters; the minimum is 8."],
  [{ newPassword: "x".repeat(13) }, "The new password has 13 characters; the limit is 12."],
  [{ email: "ada" }, "Enter an email address, such as ada@example.com."],
  [{ scopes: [] }, "Choose at least 1 of the scopes."],
  [{ scopes: ["a", "b", "c"] }, "There are 3 scopes; the limit is 2."],
  [{ board: { title: " " } }, "The title cannot be blank."],
  [{ sql: "" }, "Write the SQL."],
])("the error for %j is a sentence with no field path", (input, message) => {
  expect(() => parseFormInput(schema, input)).toThrow(expect.objectContaining({ message }));
});
