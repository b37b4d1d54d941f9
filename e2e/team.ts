import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { cliPath } from "../test/programs";
import { TestApp, type TestAppOptions } from "./app";
import { type EntryPoint, findActions } from "./entry-points";
import { findFreePort } from "./free-port";

export const password = "correct horse";

/** A deployed app that still listens on loopback only. */
export async function startDeployedApp({ args = [], env, ...options }: TestAppOptions = {}): Promise<TestApp> {
  const port = options.port ?? (await findFreePort());
  const settings = { ASKLITE_PUBLIC_URL: `http://127.0.0.1:${port}`, ...env };
  return TestApp.start({ ...options, port, args: [...args, "--host", "127.0.0.1"], env: settings });
}

export function getSetupLink(app: TestApp): string {
  return app.output.match(/http\S+\/join\/\S+/g)?.at(-1) ?? "";
}

export function getAccountId(app: TestApp, name: string): string {
  const history = new Database(join(app.dataDir, "history.sqlite"), { readonly: true });
  const id = history.prepare("SELECT id FROM user WHERE name = ?").pluck().get(name);
  history.close();
  return id as string;
}

/** Runs the asklite CLI on the app's data directory, and returns its stdout. */
export async function runCliCommand(app: TestApp, ...args: string[]): Promise<string> {
  const env = { NODE_ENV: "production", ASKLITE_DATA_DIR: app.dataDir, ASKLITE_PUBLIC_URL: app.url };
  return (await promisify(execFile)(process.execPath, [cliPath, ...args], { env, cwd: app.dataDir })).stdout.trim();
}

/** An HTTP client for the app that stores the session cookie as a browser would. */
export class AppClient {
  constructor(
    readonly app: TestApp,
    readonly headers: Record<string, string> = {},
  ) {}

  static withToken(app: TestApp, token: string): AppClient {
    return new AppClient(app, { authorization: `Bearer ${token}` });
  }

  static async redeemLink(app: TestApp, link: string, name: string): Promise<AppClient> {
    const client = new AppClient(app);
    await client.callActionOrThrow("sign-in#redeemAccountLink", {
      secret: link.split("/").at(-1),
      name,
      email: `${name}@example.com`,
      password,
    });
    return client;
  }

  async inviteMember(name: string, sources: string[] = []): Promise<AppClient> {
    const link = await this.callActionOrThrow("people#inviteUser", {
      email: `${name}@example.com`,
      role: "member",
      sources,
    });
    return AppClient.redeemLink(this.app, link, name);
  }

  async createTokenClient(scopes: string[], sources: string[] = []): Promise<AppClient> {
    return AppClient.withToken(
      this.app,
      await this.callActionOrThrow("tokens#issueApiToken", { name: "test", scopes, sources }),
    );
  }

  async fetch(path: string, { headers, ...init }: RequestInit = {}): Promise<Response> {
    const mergedHeaders = { "content-type": "application/json", ...this.headers, ...headers };
    const response = await fetch(new URL(path, this.app.url), { redirect: "manual", headers: mergedHeaders, ...init });
    const [cookie] = response.headers.getSetCookie();
    if (cookie) this.headers.cookie = cookie.split(";")[0];
    return response;
  }

  post(path: string, body: object, headers = {}): Promise<Response> {
    return this.fetch(path, { method: "POST", body: JSON.stringify(body), headers });
  }

  sendRpc(method: string, params: object = {}): Promise<Response> {
    const message = { jsonrpc: "2.0", id: 1, method, params };
    return this.post("/api/mcp", message, { accept: "application/json, text/event-stream" });
  }

  /** A tool's structured result, or its `{error}`. */
  async callTool(name: string, args = {}) {
    return (await (await this.sendRpc("tools/call", { name, arguments: args })).json()).result.structuredContent;
  }

  /** The keys of the sources that it may use, by id. */
  async getSourceKeys(): Promise<Record<string, string>> {
    const { databases } = await this.callTool("db_path");
    return Object.fromEntries(databases.map(({ id, key }) => [id, key]));
  }

  /** Posts to a server action as Next's client does, and returns the raw response body. */
  async postAction({ path, actionId = "" }: EntryPoint, input: unknown): Promise<string> {
    const args = input === undefined ? [] : [input];
    const headers = { "next-action": actionId, "content-type": "text/plain" };
    return (await this.post(path.replace(/\[+[^\]]+\]+/g, "x"), args, headers)).text();
  }

  /** Returns a server action's `{data}` or `{error}`. `name` is `directory#export`. */
  async callAction(name: string, input?: unknown) {
    const action = findActions().find((candidate) => candidate.name === name);
    if (!action) throw new Error(`There is no action ${name}.`);
    const reply = await this.postAction(action, input);
    return JSON.parse(/^\w+:(\{"(?:data|error)".*)$/m.exec(reply)?.[1] ?? reply);
  }

  async callActionOrThrow(name: string, input?: unknown) {
    const { data, error } = await this.callAction(name, input);
    if (error) throw new Error(`${name}: ${error.message}`);
    return data;
  }
}
