import { spawn } from "node:child_process";
import { appendFileSync, cpSync, symlinkSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { findDescendantPids } from "../test/processes";
import { askAndWaitForAnswer, openChat } from "./chat-page";
import { expect, test } from "./fixtures";

const root = join(import.meta.dirname, "..");
const directories = ["app", "cli", "components", "core", "data", "lib", "mcp-server", "scripts"];
const files = ["instrumentation.ts", "package.json", "postcss.config.mjs", "tsconfig.json"];

/** A copy of the project, so that the test can edit a source file. */
function copyProject(destination: string) {
  const filter = (path: string) => !path.endsWith(".test.ts");
  for (const name of [...directories, ...files])
    cpSync(join(root, name), join(destination, name), { recursive: true, filter });
  symlinkSync(join(root, "node_modules"), join(destination, "node_modules"));
  writeFileSync(
    join(destination, "next.config.ts"),
    `export { default } from ${JSON.stringify(join(root, "next.config.ts"))};`,
  );
}

test("under npm run dev, a hot reload leaves one MCP server", async ({ page, gemini }, testInfo) => {
  test.slow();
  const project = testInfo.outputPath("project");
  copyProject(project);
  const env = { ...process.env, ...gemini.env, ASKLITE_DATA_DIR: testInfo.outputPath("data") };
  const dev = spawn("npm", ["run", "dev", "--", "--port", "0"], { cwd: project, env, detached: true });
  let output = "";
  for (const stream of [dev.stdout, dev.stderr]) stream.on("data", (data) => (output += data));

  try {
    await expect.poll(() => output, { timeout: 90_000 }).toContain("Ready in");
    const [url] = output.match(/http:\/\/127\.0\.0\.1:\d+/);
    gemini.setScript({ sql: "SELECT count(*) FROM movies" }, { text: "That many." });
    // The first request for a route compiles it, which takes longer than an assertion waits on a busy machine.
    expect((await fetch(`${url}/api/status`)).status).toBe(200);
    await openChat(page, url);
    await expect(await askAndWaitForAnswer(page, "How many films?")).toContainText("That many.");
    const servers = findDescendantPids(dev.pid, "mcp-server.js");
    expect(servers).toHaveLength(1);
    await page.close();

    appendFileSync(join(project, "lib/mcp/connection.ts"), 'console.log("The client was loaded again.");\n');
    await expect(async () => {
      expect((await fetch(`${url}/api/status`)).status).toBe(200);
      expect(output).toContain("The client was loaded again.");
    }).toPass();
    expect(findDescendantPids(dev.pid, "mcp-server.js")).toEqual(servers);
  } finally {
    process.kill(-dev.pid, "SIGKILL");
    await rm(project, { recursive: true, force: true, maxRetries: 5 });
  }
});
