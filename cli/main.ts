#!/usr/bin/env node
import { Command, Option } from "commander";
import { exitWithError } from "@/mcp-server/exit-with-error";
import { version } from "@/package.json";
import { loadEnvFile } from "./env-file";
import { checkNodeVersion } from "./node-version";

const sourcesHelp =
  "SQLite, DuckDB, Parquet, CSV, Excel, ODS or JSON files, documents, directories, database URLs, or env:NAME";
const encodingHelp = "the encoding of CSV and JSON files that are not UTF-8, such as windows-1252";

// Each subcommand's code loads only when it is chosen, so that none slows another's start.
const program = new Command("asklite")
  .description("Ask a database, a spreadsheet or a folder of documents a question in plain language.")
  .version(version)
  .enablePositionalOptions()
  .hook("preAction", (_, command) => loadEnvFile({ ignoreUnreadable: command.name() === "mcp" }));

program
  .argument("[files...]", `${sourcesHelp} (default: the samples)`)
  .option("--port <number>", "the port (default: PORT, or 3000)")
  .option("--host <address>", "the address to listen on; any address but loopback enables accounts")
  .option("--allow-writes", "let administrators change data; each write needs approval")
  .option("--encoding <name>", encodingHelp)
  .action(async (files, options) => (await import("./serve")).runServeCommand(files, options));

program
  .command("mcp")
  .description("serve the named files to an MCP host, on standard input and output")
  .argument("[files...]", sourcesHelp)
  .option("--allow-writes", "add the tool run_exec, which changes data and schemas")
  .option("--encoding <name>", encodingHelp)
  .action(async (files, options) => (await import("./mcp")).runMcpCommand(files, options));

program
  .command("import")
  .description("import files into a SQLite database, creating it if necessary")
  .argument("<files...>", "CSV, TSV, Excel, ODS, JSON or JSON Lines files")
  .requiredOption("--into <database>", "the SQLite file")
  .option("--table <name>", "the table (default: named after the file or sheet)")
  .option("--encoding <name>", encodingHelp)
  .addOption(new Option("--replace", "replace the table if it exists").conflicts("append"))
  .option("--append", "append all rows if the table exists")
  .addOption(
    new Option("--append-new", "append only the rows that the table does not have").conflicts(["append", "replace"]),
  )
  .addOption(
    new Option("--upsert", "replace the rows whose key is in the file, and append the others").conflicts([
      "append",
      "appendNew",
      "replace",
    ]),
  )
  .option("--update", "match each file to a table by name and columns, and choose the action from its rows")
  .addOption(new Option("--dry-run", "print what --update would do, and change nothing").implies({ update: true }))
  .addOption(
    new Option("--units <action>", "append even if a unit has changed; convert rescales percentages").choices([
      "convert",
      "keep",
    ]),
  )
  .option(
    "--set <file:option=value>",
    "an option for one file, such as orders.csv:dates=day-first",
    (assignment, previous: string[] = []) => [...previous, assignment],
  )
  .addOption(new Option("--decimal <mark>", "how to read 1.234, if the file is ambiguous").choices(["point", "comma"]))
  .addOption(
    new Option("--dates <order>", "how to read 03/04/2025, if its column is ambiguous").choices([
      "day-first",
      "month-first",
    ]),
  )
  .option("--header-row <number>", "the row of column names, or 0 for none (default: detected)")
  .option("--keep-rows", "keep rows that look like totals or notes")
  .action(async (files, options) => (await import("./import")).runImportCommand(files, options));

const token = program.command("token").description("manage API tokens");

token
  .command("create")
  .description("print a new token, which belongs to the first administrator")
  .requiredOption("--scope <scopes...>", "mcp.search, mcp.sql, mcp.write or ask")
  .option("--database <ids...>", "restrict the token to these databases")
  .option("--name <name>", "the token's label in the list", "command line")
  .action(async (options) => (await import("./token")).runTokenCreateCommand(options));

token
  .command("list")
  .description("list the tokens")
  .action(async () => (await import("./token")).runTokenListCommand());

token
  .command("revoke")
  .description("revoke a token")
  .argument("<id>", "the token's id in the list, or the token itself")
  .action(async (id) => (await import("./token")).runTokenRevokeCommand(id));

program
  .command("reset-password")
  .description("print a link that sets a new password")
  .argument("[email]", "the account's email address (default: the first administrator)")
  .action(async (email) => (await import("./reset-password")).resetPassword(email));

program
  .command("backup")
  .description("copy the data directory, even while the app runs")
  .argument("<directory>", "a new or empty directory")
  .action(async (directory) => (await import("./backup")).backUpDataDirectory(directory));

try {
  checkNodeVersion();
  await program.parseAsync();
} catch (error) {
  exitWithError(error);
}
