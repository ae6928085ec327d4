// The built page in a real Chromium, opened from a file. `CHROMIUM` names the browser, and `GRUNDY` the native program.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  type Page,
  chromium,
} from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

export const ROOT = resolve(import.meta.dirname, "../..");
export const ADDRESS = pathToFileURL(`${ROOT}/web/dist/index.html`).href;

let browser: Browser;

beforeAll(async () => {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-quic", "--disable-gpu"] });
});
afterAll(() => browser.close());

/** The test fails if a page throws, or asks the network for anything. */
export async function newContext(options: BrowserContextOptions = {}): Promise<BrowserContext> {
  const context = await browser.newContext({ viewport: { width: 1280, height: 760 }, ...options });
  context.setDefaultTimeout(15_000);
  const faults: string[] = [];
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context;
}

export async function open(text?: string, context?: BrowserContext): Promise<Page> {
  const page = await (context ?? (await newContext())).newPage();
  await page.goto(text === undefined ? ADDRESS : `${ADDRESS}#text=${encodeURIComponent(text)}`);
  await settled(page);
  return page;
}

export const settled = (page: Page) =>
  page.waitForSelector(".answer-pane[aria-busy=false]", { state: "attached", timeout: 100_000 });
export const card = (page: Page, line: number) => page.locator(`.card[data-line="${line}"]`);
export const textOf = (page: Page) => page.locator(".printed-text").textContent();
export const press = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true }).first().click();

export async function retype(page: Page, text: string): Promise<void> {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
  await expect.poll(() => textOf(page)).toBe(text);
  await settled(page);
}

export async function choose(page: Page, menu: string, item: string): Promise<void> {
  await page.locator("summary", { hasText: menu }).click();
  await press(page, item);
}

export async function downloaded(page: Page, act: () => Promise<void>): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download", { timeout: 100_000 }), act()]);
  return readFileSync(await download.path(), "utf8");
}

/** What the native program prints on standard output. */
export function native(args: string[], cwd = ROOT): string {
  const program = resolve(process.env.GRUNDY ?? `${ROOT}/target/debug/grundy`);
  const { error, stdout } = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  if (error) throw error;
  return stdout;
}
