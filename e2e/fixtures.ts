import { AxeBuilder } from "@axe-core/playwright";
import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { TestApp, type TestAppOptions } from "./app";
import { FakeGemini } from "./fake-gemini";

export { expect };

interface WorkerFixtures {
  /** The samples and the built-in planner, shared by a worker's tests. `page.goto("/")` goes here. */
  app: TestApp;
  gemini: FakeGemini;
  /** The samples and the fake Gemini server, shared likewise. */
  geminiApp: TestApp;
}

interface TestFixtures {
  /** An app of the test's own, closed when the test ends. */
  startApp: (options?: TestAppOptions) => Promise<TestApp>;
  /** Any console error, hydration warning or uncaught exception fails the test, unless it is allowed. */
  consoleErrors: { allow(pattern: RegExp): void; watch(context: BrowserContext): void };
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  app: [({ browserName: _ }, use) => provideAndClose(TestApp.start(), use), { scope: "worker" }],
  gemini: [({ browserName: _ }, use) => provideAndClose(FakeGemini.start(), use), { scope: "worker" }],
  geminiApp: [({ gemini }, use) => provideAndClose(TestApp.start({ env: gemini.env }), use), { scope: "worker" }],

  baseURL: ({ app }, use) => use(app.url),

  startApp: async ({ context }, use) => {
    const started: TestApp[] = [];
    await use(async (options) => {
      const app = await TestApp.start(options);
      started.push(app);
      return app;
    });
    // Close the pages first; otherwise they log connection errors when the server stops.
    await Promise.all(context.pages().map((page) => page.close()));
    await Promise.all(started.map((app) => app.close()));
  },

  consoleErrors: [
    async ({ context }, use) => {
      const errors: string[] = [];
      const allowed: RegExp[] = [];
      const watch = (browserContext: BrowserContext) => {
        browserContext.on("weberror", (error) => errors.push(String(error.error())));
        browserContext.on("console", (message) => {
          const isError = message.type() === "error" || /hydrat/i.test(message.text());
          if (isError) errors.push(`${message.text()} ${message.location().url}`);
        });
      };
      watch(context);
      await use({ allow: (pattern) => allowed.push(pattern), watch });
      expect(errors.filter((error) => !allowed.some((pattern) => pattern.test(error)))).toEqual([]);
    },
    { auto: true },
  ],
});

async function provideAndClose<Value extends { close(): unknown }>(
  pendingValue: Promise<Value>,
  use: (value: Value) => unknown,
) {
  const value = await pendingValue;
  await use(value);
  await value.close();
}

/** Runs axe on the page as it is now. */
export async function expectAccessible(page: Page, colorSchemes: ("light" | "dark")[] = ["light", "dark"]) {
  for (const colorScheme of colorSchemes) {
    await page.emulateMedia({ colorScheme });
    // The legacy mode opens no second page, and differs only for cross-origin frames.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const violationMessages = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    expect(violationMessages, `axe, ${colorScheme}`).toEqual([]);
  }
  await page.emulateMedia({ colorScheme: "light" });
}
