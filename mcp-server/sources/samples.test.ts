import { readdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { startTestServer } from "@/test/mcp-server";
import { createTempDirectory } from "@/test/temp-files";

test("servers that share a data directory build the samples once a day, under the same keys", async () => {
  const options = { forApp: true, allowWrites: true, dataDir: createTempDirectory() };
  const servers = await Promise.all([startTestServer(options), startTestServer(options)]);
  const [{ databases }, secondListing] = await Promise.all(servers.map((server) => server.call("db_path")));
  expect(databases).toMatchObject([
    { id: "movies", origin: "sample", writable: false },
    { id: "tickets", origin: "sample", writable: false },
  ]);
  expect(secondListing.databases).toEqual(databases);
  expect((await servers[0].call("preview", { table: "directors", limit: 3 })).rows).toHaveLength(3);

  const directory = dirname(databases[1].path);
  const markerName = readdirSync(directory).find((name) => name.startsWith("built-"));
  renameSync(join(directory, markerName), join(directory, "built-yesterday"));
  const getBuildTimes = () => databases.map(({ path }) => statSync(path).mtimeMs);
  const [movies, tickets] = getBuildTimes();
  expect(await (await startTestServer(options)).call("db_path")).toEqual({ databases });
  expect(getBuildTimes()[0]).toBe(movies);
  expect(getBuildTimes()[1]).toBeGreaterThan(tickets);
});
