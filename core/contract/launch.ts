import { z } from "zod";

/** The environment variable in which the app passes these options, as JSON, to its MCP server. */
export const launchEnvVariable = "ASKLITE_LAUNCH";

/** The secret that encrypts stored connection URLs: this variable or, if it is not set, this file in the data directory. */
export const credentialsKeyVariable = "ASKLITE_CREDENTIALS_KEY";
export const credentialsKeyFileName = "credentials-key";

export const launchOptionsSchema = z.object({
  dataDir: z.string(),
  /** The sources given on the command line: absolute paths, and URLs that may hold passwords. */
  files: z.array(z.string()),
  /** Text encoding of the imported files. */
  encoding: z.string().optional(),
  allowWrites: z.boolean(),
  /** True for the app's child process, which also serves uploads, samples and the internal tools. */
  forApp: z.boolean(),
});

export type LaunchOptions = z.infer<typeof launchOptionsSchema>;
