import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { Argument, program } from "commander";
import { MissingDependencyError } from "./harness/missing-dependency";
import { BenchmarkReport } from "./harness/report";
import type { BenchmarkContext } from "./harness/suite";

const suiteFiles = readdirSync(new URL("suites", import.meta.url)).filter((name) => /^[\w-]+\.ts$/.test(name));
const suites = suiteFiles.map((name) => basename(name, ".ts"));

program
  .name("npm run bench --")
  .addArgument(new Argument("[suites...]", "all of them by default").choices(suites))
  .option("--data <path>", "the folder of public data sets")
  .option("--baseline <path>", "a built checkout of another version, to compare with")
  .option("--prepare", "install the peers and generate the inputs, but time nothing")
  .parse();
const options = program.opts<{ data?: string; baseline?: string; prepare?: boolean }>();

function resolveDataPath(path: string): string {
  const absolutePath = options.data && resolve(options.data, path);
  if (!absolutePath || !existsSync(absolutePath))
    throw new MissingDependencyError(`This needs ${path} in the folder given by --data.`);
  return absolutePath;
}

async function runSuite(name: string): Promise<BenchmarkReport> {
  const report = new BenchmarkReport();
  const root = mkdtempSync(join(tmpdir(), "asklite-bench-"));
  const cleanUps: (() => unknown)[] = [() => rmSync(root, { recursive: true, force: true, maxRetries: 5 })];
  const bench: BenchmarkContext = {
    report,
    resolveDataPath: resolveDataPath,
    createTempDirectory: () => mkdtempSync(join(root, "folder-")),
    onEnd: (cleanUp) => cleanUps.unshift(cleanUp),
    baselineCliPath: options.baseline && resolve(options.baseline, "dist", "cli.js"),
    prepareOnly: options.prepare ?? false,
    runOptional: async (part) => {
      try {
        return await part();
      } catch (error) {
        if (!(error instanceof MissingDependencyError)) throw error;
        report.addNote(`Left out: ${error.message}`);
        return undefined;
      }
    },
  };
  try {
    const suite: { default(bench: BenchmarkContext): Promise<void> } = await import(`./suites/${name}.ts`);
    await bench.runOptional(() => suite.default(bench));
  } catch (error) {
    report.addNote(`Failed: ${error instanceof Error ? error.stack : error}`);
    process.exitCode = 1;
  }
  for (const cleanUp of cleanUps) await cleanUp();
  return report;
}

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}. Times are medians.`);
for (const name of program.args.length > 0 ? program.args : suites)
  console.log(`\n## ${name}\n\n${await runSuite(name)}`);
