import { AskliteError } from "./errors";

const serverEngines = ["postgres", "mysql", "trino"] as const;
type ServerEngine = (typeof serverEngines)[number];

export interface ServerAddress {
  engine: ServerEngine;
  /** A host name, an IP address, or the path of a Unix socket (for PostgreSQL, its directory). */
  host: string;
  port: number;
  user: string;
  password?: string;
  /** On Trino, the catalog. */
  database: string;
  /** The schemas that queries may read, the default first. If empty, PostgreSQL serves every non-system schema. */
  schemas: string[];
  /** `preferred` falls back to plain text if the server has no TLS. The certificate is verified in either mode. */
  tls: "off" | "preferred" | "required";
  /** A PEM file of the certificate authorities to trust. */
  certificateAuthorityPath?: string;
}

const enginesByScheme = new Map<string, ServerEngine>([
  ["postgres", "postgres"],
  ["postgresql", "postgres"],
  ["mysql", "mysql"],
  ["mariadb", "mysql"],
  ["trino", "trino"],
]);

const defaultPorts = { postgres: 5432, mysql: 3306, trino: 8080 };
const urlHint =
  "Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, the same with mysql://, or trino://USER@HOST:PORT/CATALOG/SCHEMA.";

/** Whether a command-line source is a URL or `env:NAME`, and not a path. */
export function isConnectionArgument(argument: string): boolean {
  return /^(?:[a-z][\w+:]+:\/\/|env:\w+$)/i.test(argument);
}

/** No error repeats any part of `url`, which may hold a password in an unexpected position. */
function createUrlError(problem: string, hint = urlHint): AskliteError {
  return new AskliteError("invalid_request", `The connection URL ${problem}.`, hint);
}

/** A `%` that starts no escape sequence is literal, as in a pasted password. */
function decodeComponent(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function parseTlsMode(mode: string | undefined, host: string): ServerAddress["tls"] {
  if (mode === undefined) return /^(?:localhost$|127(?:\.\d+){3}$|::1$|\/)/.test(host) ? "off" : "preferred";
  if (/^(?:disabled?|false|0)$/i.test(mode)) return "off";
  if (/^(?:allow|prefer|preferred)$/i.test(mode)) return "preferred";
  if (/^(?:required?|true|1|verify[-_](?:ca|full|identity))$/i.test(mode)) return "required";
  throw createUrlError("has an unknown sslmode", "Use require, prefer or disable. Certificates are always verified.");
}

/** The start of a query string that has a known parameter. Any other `?` may be part of a password. */
const queryStartPattern =
  /\?(?:[^?]*&)?(?:user|password|host|socket|port|ssl[\w-]*|schemas?|options|application_?name)=/i;
/** The value ends at the next `&name=`, so that it can contain `&`, `#` and `@`. */
const passwordParameterPattern = /(?<=[?&])password=(.*?)(?=&[\w.-]+=|$)/gis;

interface UrlParts {
  scheme: string;
  credentials: string;
  /** The host, port, path and query string, without a `password` parameter. */
  location: string;
  passwordParameter?: string;
}

/** The credentials end at the last `@` before the query string, so that a password needs no percent-encoding. */
function splitUrl(url: string): UrlParts {
  const [, scheme = "", rest = ""] = /^(?:jdbc:)?(\w+)(?:\+\w+)?:\/\/(.*)$/s.exec(url.trim()) ?? [];
  const queryIndex = queryStartPattern.exec(rest)?.index ?? rest.length;
  const atIndex = rest.lastIndexOf("@", queryIndex);
  const [credentials, query] = [rest.slice(0, Math.max(0, atIndex)), rest.slice(queryIndex)];
  const location = rest.slice(atIndex + 1, queryIndex) + query.replace(passwordParameterPattern, "");
  if (/[&;?\s]password=/i.test(credentials + location)) {
    throw createUrlError(
      "has a misplaced password parameter",
      "Start the parameters with ?, and separate them with &.",
    );
  }
  const passwordParameter = [...query.matchAll(passwordParameterPattern)].at(-1)?.[1];
  return { scheme, credentials, location, passwordParameter };
}

export function parseServerUrl(url: string): ServerAddress {
  const { scheme, credentials, location, passwordParameter = "" } = splitUrl(url);
  const engine = enginesByScheme.get(scheme.toLowerCase());
  if (!engine) throw createUrlError("does not start with postgres://, mysql:// or trino://");
  const parsed = URL.parse(`database://${location}`);
  if (!parsed) throw createUrlError("has an invalid host or port");

  const parameters = new Map([...parsed.searchParams].map(([name, value]) => [name.toLowerCase(), value]));
  const getParameter = (...names: string[]): string | undefined =>
    names.map((name) => parameters.get(name)).find(Boolean);
  const [user = "", ...passwordParts] = credentials.split(":");
  const password = decodeComponent(passwordParts.join(":") || passwordParameter) || undefined;
  const [database, pathSchema] = parsed.pathname.split("/").filter(Boolean).map(decodeComponent);
  if (!database) throw createUrlError(`names no ${engine === "trino" ? "catalog" : "database"}`);
  if (engine === "trino" && !pathSchema) throw createUrlError("names no schema");

  const hostname = decodeComponent(parsed.hostname).replace(/^\[|\]$/g, "");
  const host = getParameter("host", "socket") ?? (hostname.startsWith("/") ? hostname : hostname.toLowerCase());
  const certificateAuthorityPath = getParameter("sslrootcert", "ssl-ca")?.replace(/^system$/, "") || undefined;
  const explicitPort = Number(parsed.port || getParameter("port")) || undefined;
  // Trino has no TLS negotiation, and accepts a password only over HTTPS.
  const trinoMode = engine === "trino" ? String(Boolean(password) || explicitPort === 443) : undefined;
  const mode = getParameter("sslmode", "ssl-mode", "ssl") ?? (certificateAuthorityPath ? "require" : trinoMode);
  const tls = parseTlsMode(mode, host || "localhost");
  const defaultSchema = { postgres: undefined, mysql: database, trino: pathSchema }[engine];
  const schemas = [defaultSchema ?? "", ...(getParameter("schemas", "schema")?.split(",") ?? [])];
  return {
    engine,
    host: host || "localhost",
    port: explicitPort ?? (engine === "trino" && tls !== "off" ? 443 : defaultPorts[engine]),
    user:
      decodeComponent(user) ||
      getParameter("user") ||
      { postgres: "postgres", mysql: "root", trino: "asklite" }[engine],
    password,
    database,
    schemas: [...new Set(schemas.map((schema) => schema.trim()).filter(Boolean))],
    tls,
    certificateAuthorityPath,
  };
}

export function formatHostAndPort({ host, port }: ServerAddress): string {
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** The identity of a source: its URL without credentials or options. */
export function formatServerLocation(address: ServerAddress): string {
  const { engine, database, schemas } = address;
  return `${engine}://${formatHostAndPort(address)}/${database}${engine === "trino" ? `/${schemas[0]}` : ""}`;
}

export function getSourceName({ engine, database, schemas }: ServerAddress): string {
  return engine === "trino" ? (schemas[0] ?? database) : database;
}

/** `url` with another choice of schemas. The last of a repeated parameter applies. */
export function withSchemas(url: string, schemas: string[]): string {
  const separator = splitUrl(url).location.includes("?") ? "&" : "?";
  return `${url.trim()}${separator}schemas=${encodeURIComponent(schemas.join(",") || ",")}`;
}
