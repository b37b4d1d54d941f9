import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { expect, test } from "vitest";
import { readSettings } from "./settings";

test("a copy of .env.example changes nothing: local mode on loopback", () => {
  const settings = readSettings(parseEnv(readFileSync(".env.example", "utf8")));
  expect(settings).toEqual(readSettings({}));
  expect(settings).toMatchObject({ deployed: false, host: "127.0.0.1", port: 3000 });
});

test.each([
  [{ ASKLITE_PUBLIC_URL: "https://Ask.example/" }, { host: "::", publicUrl: "https://ask.example" }],
  [{ ASKLITE_PUBLIC_URL: "http://localhost:3000", ASKLITE_HOST: "127.0.0.1" }, { host: "127.0.0.1" }],
  [{ ASKLITE_HOST: "0.0.0.0" }, { host: "0.0.0.0" }],
])("%o is deployed mode, which needs a data directory", (env, expected) => {
  expect(() => readSettings(env)).toThrow("ASKLITE_DATA_DIR");
  expect(readSettings({ ...env, ASKLITE_DATA_DIR: "data" })).toMatchObject({ deployed: true, ...expected });
});

test.each([
  ["PORT", "http"],
  ["ASKLITE_PUBLIC_URL", "ask.example"],
  ["ASKLITE_PUBLIC_URL", "https://example.com/ask"],
  ["ASKLITE_CORS_ORIGINS", "*"],
  ["ASKLITE_QUERY_TIMEOUT_MS", "30s"],
])("%s=%s is rejected with an error that names the setting", (name, value) => {
  expect(() => readSettings({ ASKLITE_DATA_DIR: "data", [name]: value })).toThrow(name);
});

test.each([
  [
    { ASKLITE_OIDC_ISSUER: "https://login.example.com" },
    "also needs ASKLITE_OIDC_CLIENT_ID and ASKLITE_OIDC_CLIENT_SECRET",
  ],
  [{ ASKLITE_OIDC_ISSUER: "http://login.example.com" }, "must start with https://"],
  [{ ASKLITE_OIDC_DOMAINS: "*.example.com" }, "must be domains such as example.com"],
])("the OIDC settings %j are refused", (settings, message) => {
  const deployed = { ASKLITE_PUBLIC_URL: "https://ask.example.com", ASKLITE_DATA_DIR: "data" };
  expect(() => readSettings({ ...deployed, ...settings })).toThrow(message);
});
