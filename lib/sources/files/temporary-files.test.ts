import { existsSync, utimesSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { createTempDirectory } from "@/test/temp-files";
import { getActorTemporaryPath, prepareTemporaryDirectory } from "./temporary-files";

process.env.ASKLITE_DATA_DIR = createTempDirectory();

test("expired files are deleted once a minute, not for each upload", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  await prepareTemporaryDirectory();
  const [expiredPath, recentPath] = ["expired", "recent"].map((id) =>
    getActorTemporaryPath({ id: "member", role: "member" }, "upload", id),
  );
  for (const path of [expiredPath, recentPath]) writeFileSync(path, "");
  utimesSync(expiredPath, 0, 0);

  await prepareTemporaryDirectory();
  expect(existsSync(expiredPath)).toBe(true);
  vi.setSystemTime(Date.now() + 60_000);
  await prepareTemporaryDirectory();
  expect([expiredPath, recentPath].map(existsSync)).toEqual([false, true]);
});
