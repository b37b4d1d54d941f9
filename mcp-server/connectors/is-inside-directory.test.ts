import { expect, test } from "vitest";
import { isInsideDirectory } from "./is-inside-directory";

test.each([
  ["/data", true],
  ["/data/sources/shop.db", true],
  ["/data/..backup", true],
  ["/database/shop.db", false],
  ["/data/../shop.db", false],
  ["/", false],
])("%s is inside /data: %s", (path, expected) => {
  expect(isInsideDirectory(path, "/data")).toBe(expected);
});
