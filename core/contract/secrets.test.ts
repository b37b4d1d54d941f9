import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isSecretColumn, maskSecretMembers } from "./secrets";

test.each(["password", "PasswordHash", "user_pass", "pin", "salt", "apiKey", "refresh_token", "client_secret", "ssn"])(
  "%s is a secret",
  (name) => expect(isSecretColumn("users", name, "TEXT")).toBe(true),
);

test.each([
  ["passenger", "TEXT"],
  ["pass_attempts", "TEXT"],
  ["password_changed_at", "TEXT"],
  ["input_tokens", "INTEGER"],
  ["salt", "REAL"],
  ["key", "TEXT"],
  ["secretary", "TEXT"],
])("%s %s is not a secret", (name, type) => expect(isSecretColumn("facts", name, type)).toBe(false));

test("a secret JSON member is masked at any level of quoting, and other members are kept", async () => {
  const secretValue = fc.oneof(fc.string(), fc.array(fc.jsonValue()), fc.dictionary(fc.string(), fc.jsonValue()));
  await fc.assert(
    fc.property(secretValue, fc.integer({ min: 1, max: 3 }), (value, quotingDepth) => {
      const serialize = (password) => {
        let text = JSON.stringify({ plan: "pro", login: { password, token_count: "3" }, city: "Oslo" });
        for (let depth = 1; depth < quotingDepth; depth++) text = JSON.stringify([text]);
        return text;
      };
      expect(maskSecretMembers(serialize(value), "masked")).toBe(serialize("masked"));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a secret JSON member that is truncated is masked to the end of its line", () => {
  expect(maskSecretMembers('{"api_key": "hunt…\nnext', "masked")).toBe('{"api_key": "masked"\nnext');
});
