import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readSettings } from "@/lib/platform/settings";
import { findRejectionReason, getClientAddress } from "./request-policy";

const local = readSettings({});
const deployedEnv = { ASKLITE_PUBLIC_URL: "https://ask.example", ASKLITE_DATA_DIR: "data" };
const createRequest = (headers = {}, peer = "127.0.0.1") => ({
  path: "/",
  peer,
  headers: { host: "localhost:3000", ...headers },
});

describe("local mode", () => {
  test.each(["127.0.0.1", "::1", "::ffff:127.0.0.1"])("answers a connection from %s", (peer) => {
    expect(findRejectionReason(createRequest({}, peer), local)).toBeUndefined();
  });

  test.each(["192.0.2.7", "::ffff:192.0.2.7", "2001:db8::1", ""])("refuses a connection from '%s'", (peer) => {
    expect(findRejectionReason(createRequest({}, peer), local)).toBe("peer");
  });

  test.each(["LOCALHOST", "127.0.0.1:3000", "[::1]:3000"])("answers at %s", (host) => {
    expect(findRejectionReason(createRequest({ host }), local)).toBeUndefined();
  });

  test("rejects every other Host, including ones that resemble loopback", async () => {
    const lookalike = fc.tuple(fc.constantFrom("", "localhost.", "127.0.0.1."), fc.domain());
    const isRejected = ([prefix, domain]) =>
      findRejectionReason(createRequest({ host: prefix + domain }), local) === "host";
    await fc.assert(fc.property(lookalike, isRejected), { seed: 1 });
    expect(findRejectionReason(createRequest({ host: undefined }), local)).toBe("host");
  });

  test.each(["null", "http://localhost:3001", "https://other.example"])("refuses the Origin %s", (origin) => {
    expect(findRejectionReason(createRequest({ origin }), local)).toBe("origin");
  });

  test.each(["forwarded", "via", "x-forwarded-host", "x-real-ip"])("takes %s as the sign of a proxy", (name) => {
    expect(findRejectionReason(createRequest({ [name]: "localhost" }), local)).toBe("proxy");
  });
});

describe("deployed mode", () => {
  test("accepts its public origin through a proxy that rewrites Host", () => {
    const proxied = createRequest({ origin: "https://ask.example", via: "proxy" }, "192.0.2.7");
    expect(findRejectionReason(proxied, readSettings(deployedEnv))).toBeUndefined();
  });

  test.each([
    ["0", "192.0.2.3"],
    ["1", "192.0.2.2"],
    ["5", "192.0.2.1"],
  ])("with %s trusted proxies resolves the client address to %s", (count, address) => {
    const settings = readSettings({ ...deployedEnv, ASKLITE_TRUSTED_PROXIES: count });
    expect(getClientAddress(createRequest({ "x-forwarded-for": "192.0.2.1, 192.0.2.2" }, "192.0.2.3"), settings)).toBe(
      address,
    );
  });
});
