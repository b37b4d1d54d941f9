import { expect, test } from "vitest";
import { readLimits } from "./limits";

test("a duration is reduced to a value that a timer accepts, and a size is not", () => {
  const value = "9999999999";
  expect(
    readLimits({ ASKLITE_QUERY_TIMEOUT_MS: value, ASKLITE_LOCK_WAIT_MS: value, ASKLITE_UPLOAD_BYTES: value }),
  ).toMatchObject({ queryTimeoutMs: 2_000_000_000, lockWaitMs: 2_000_000_000, uploadBytes: 9_999_999_999 });
});
