import { resolve } from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { AskliteError } from "@/core/contract/errors";
import { type LaunchOptions, launchEnvVariable, launchOptionsSchema } from "@/core/contract/launch";
import { type Limits, readLimits } from "@/core/contract/limits";
import {
  type OpenAiApi,
  openAiApis,
  type ProviderName,
  providerNames,
  type ReasoningEffort,
  reasoningEfforts,
} from "@/lib/platform/provider-names";
import { isLoopback } from "./loopback";
import { getProcessSingleton } from "./process-singleton";

type Environment = Record<string, string | undefined>;

const webUrl = z.url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://" });
const webOrigin = webUrl.transform((url) => new URL(url).origin);
const commaList = z.string().transform((text) => text.split(",").map((item) => item.trim()));
const emailDomain = z
  .string()
  .regex(z.regexes.domain, "must be domains such as example.com, separated by commas")
  .toLowerCase();
const modelRule = `must be ${providerNames.map((name) => `${name}:ID`).join(", ")} or builtin`;
const portRule = "must be a port number from 0 to 65535";

function isSecureUrl(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  return protocol === "https:" || isLoopback(hostname);
}

/** Every setting but the limits, which are in the contract's table. */
export const environmentSchema = z.object({
  ASKLITE_DATA_DIR: z.string().optional(),
  ASKLITE_MODEL: z
    .string()
    .regex(new RegExp(`^(builtin|(${providerNames.join("|")}):.+)$`), modelRule)
    .optional(),
  ASKLITE_MODEL_URL: webUrl.optional(),
  ASKLITE_REASONING_EFFORT: z.enum(reasoningEfforts, `must be one of ${reasoningEfforts.join(", ")}`).optional(),
  ASKLITE_OPENAI_API: z.enum(openAiApis, "must be responses or chat").optional(),
  /** Read by the MCP server. */
  ASKLITE_CREDENTIALS_KEY: z.string().min(32, "must have at least 32 characters").optional(),
  ASKLITE_CHAT_QUERIES: z.enum(["sql", "structured"], "must be sql or structured").default("sql"),
  GOOGLE_GENERATIVE_AI_API_KEY: z.string().optional(),
  GEMINI_API_KEY: z.string().optional(),
  ANTHROPIC_API_KEY: z.string().optional(),
  OPENAI_API_KEY: z.string().optional(),
  OLLAMA_API_KEY: z.string().optional(),
  PORT: z.coerce.number(portRule).int(portRule).min(0, portRule).max(65_535, portRule).default(3000),
  ASKLITE_HOST: z.string().optional(),
  ASKLITE_PUBLIC_URL: webUrl
    .pipe(z.string().refine((url) => new URL(url).pathname === "/", "must have no path"))
    .pipe(webOrigin)
    .optional(),
  ASKLITE_TRUSTED_PROXIES: z.coerce.number("must be the number of proxies").int().min(0).default(0),
  ASKLITE_CORS_ORIGINS: commaList.pipe(z.array(webOrigin)).default([]),
  ASKLITE_JWT_ISSUER: webUrl.optional(),
  ASKLITE_JWT_AUDIENCE: z.string().optional(),
  ASKLITE_JWT_JWKS_URL: webUrl.optional(),
  ASKLITE_OIDC_ISSUER: webUrl
    .pipe(z.string().refine(isSecureUrl, "must start with https://, except on loopback"))
    .optional(),
  ASKLITE_OIDC_CLIENT_ID: z.string().optional(),
  ASKLITE_OIDC_CLIENT_SECRET: z.string().optional(),
  ASKLITE_OIDC_DOMAINS: commaList.pipe(z.array(emailDomain)).default([]),
  ASKLITE_OIDC_NAME: z.string().default("single sign-on"),
  ASKLITE_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).optional(),
});

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** A verified address at one of these joins with no invitation. In lower case. */
  domains: string[];
  /** The provider's name on the sign-in page. */
  name: string;
}

export interface Settings {
  /** The directory that contains `dist/` and `.next/`. */
  appRoot: string;
  dataDir: string;
  /** What the app hands to its MCP server: the files named on the command line, and whether writes are on. */
  launch: LaunchOptions;
  limits: Limits;
  /** As set. `lib/models` chooses the default. */
  model?: string;
  modelUrl?: string;
  reasoningEffort?: ReasoningEffort;
  openAiApi?: OpenAiApi;
  /** `limits.modelSilenceMs` for a self-hosted model server, which has a longer default. */
  selfHostedSilenceMs: number;
  /** Whether the chat's model writes SQL or structured `context_query` calls. */
  chatQueries: "sql" | "structured";
  modelKeys: Record<ProviderName, string | undefined>;
  /** Accounts and rate limits are on. */
  deployed: boolean;
  host: string;
  port: number;
  publicUrl?: string;
  trustedProxies: number;
  corsOrigins: string[];
  jwt?: { issuer: string; audience?: string; jwksUrl?: string };
  oidc?: OidcSettings;
  logLevel: string;
}

export function readSettings(environment: Environment): Settings {
  const env = parseEnvironment(environment);
  const host = env.ASKLITE_HOST ?? (env.ASKLITE_PUBLIC_URL ? "::" : "127.0.0.1");
  const deployed = env.ASKLITE_PUBLIC_URL !== undefined || !isLoopback(host);
  if (deployed && !env.ASKLITE_DATA_DIR) {
    throw new AskliteError(
      "invalid_request",
      "A deployed Asklite needs ASKLITE_DATA_DIR, since a host's default disk is wiped on each deploy.",
      "Set it to a directory on a persistent volume.",
    );
  }
  const dataDir = resolve(env.ASKLITE_DATA_DIR ?? envPaths("asklite", { suffix: "" }).data);
  const launchOptions: unknown = JSON.parse(environment[launchEnvVariable] || "{}");
  const limits = readLimits(environment);
  return {
    appRoot: environment.ASKLITE_APP_ROOT ?? process.cwd(),
    dataDir,
    launch: {
      files: [],
      allowWrites: false,
      ...launchOptionsSchema.partial().parse(launchOptions),
      dataDir,
      forApp: true,
    },
    limits,
    model: env.ASKLITE_MODEL,
    modelUrl: env.ASKLITE_MODEL_URL,
    reasoningEffort: env.ASKLITE_REASONING_EFFORT,
    openAiApi: env.ASKLITE_OPENAI_API,
    selfHostedSilenceMs: environment.ASKLITE_MODEL_SILENCE_MS ? limits.modelSilenceMs : 600_000,
    chatQueries: env.ASKLITE_CHAT_QUERIES,
    modelKeys: {
      google: env.GOOGLE_GENERATIVE_AI_API_KEY ?? env.GEMINI_API_KEY,
      anthropic: env.ANTHROPIC_API_KEY,
      openai: env.OPENAI_API_KEY,
      ollama: env.OLLAMA_API_KEY,
    },
    deployed,
    host,
    port: env.PORT,
    publicUrl: env.ASKLITE_PUBLIC_URL,
    trustedProxies: env.ASKLITE_TRUSTED_PROXIES,
    corsOrigins: env.ASKLITE_CORS_ORIGINS,
    jwt: env.ASKLITE_JWT_ISSUER
      ? { issuer: env.ASKLITE_JWT_ISSUER, audience: env.ASKLITE_JWT_AUDIENCE, jwksUrl: env.ASKLITE_JWT_JWKS_URL }
      : undefined,
    oidc: deployed ? readOidcSettings(env) : undefined,
    logLevel: env.ASKLITE_LOG_LEVEL ?? (deployed ? "info" : "warn"),
  };
}

function readOidcSettings(env: z.output<typeof environmentSchema>): OidcSettings | undefined {
  const {
    ASKLITE_OIDC_ISSUER: issuer,
    ASKLITE_OIDC_CLIENT_ID: clientId,
    ASKLITE_OIDC_CLIENT_SECRET: clientSecret,
  } = env;
  const domains = env.ASKLITE_OIDC_DOMAINS;
  if (issuer && clientId && clientSecret)
    return { issuer, clientId, clientSecret, domains, name: env.ASKLITE_OIDC_NAME };
  const required = ["ASKLITE_OIDC_ISSUER", "ASKLITE_OIDC_CLIENT_ID", "ASKLITE_OIDC_CLIENT_SECRET"] as const;
  const missing = required.filter((name) => !env[name]);
  if (missing.length === required.length && domains.length === 0) return undefined;
  throw new AskliteError("invalid_request", `Sign-in through an OIDC provider also needs ${missing.join(" and ")}.`);
}

function parseEnvironment(environment: Environment): z.output<typeof environmentSchema> {
  // `NAME=` in a .env file means that it is not set.
  const nonEmptyVariables = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const parsed = environmentSchema.safeParse(nonEmptyVariables);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}.`);
  throw new AskliteError("invalid_request", problems.join(" "));
}

/** This process's settings, read on first use. Call it inside functions, since a build has no settings. */
export function getSettings(): Settings {
  return getProcessSingleton("settings", () => readSettings(process.env));
}

/** Returns this server's public origin. */
export function getBaseUrl(): string {
  const { publicUrl, host, port } = getSettings();
  if (publicUrl) return publicUrl;
  if (["::", "0.0.0.0"].includes(host)) return `http://localhost:${port}`;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}
