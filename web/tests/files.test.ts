import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  ADDRESS,
  card,
  choose,
  downloaded,
  newContext,
  open,
  press,
  retype,
  settled,
  textOf,
} from "./browser";

const upload = (page: Page, name: string, buffer: Buffer) =>
  page.locator("input[type=file]").setInputFiles({ name, buffer, mimeType: "text/plain" });

test("the text survives a reload, an example and a link", async () => {
  const page = await open();
  await retype(page, "take 7");
  await page.reload();
  expect(await textOf(page)).toBe("take 7");
  await press(page, "Gallery");
  await press(page, "Open");
  await retype(page, "take 8");
  await page.goto(`${ADDRESS}#v=1&name=stones.game&text=take%209`);
  await expect.poll(() => textOf(page)).toBe("take 9");
  await retype(page, "take 10");
  await page.reload();
  expect(await textOf(page)).toBe("take 10");
  await page.getByLabel("Your files").selectOption("stones.game");
  await expect.poll(() => textOf(page)).toBe("take 7");
  expect(await page.locator("option").count()).toBe(3);
});

test("two tabs keep their own work", async () => {
  const context = await newContext();
  const first = await open(undefined, context);
  await retype(first, "take 1");
  const second = await open(undefined, context);
  expect(await textOf(second)).toBe("take 1");
  await retype(second, "take 2");
  await retype(first, "take 1, 3");
  await Promise.all([first.reload(), second.reload()]);
  expect([await textOf(first), await textOf(second)]).toEqual(["take 1, 3", "take 2"]);
});

test("format 1 of links and of stored files opens", async () => {
  const page = await open();
  await page.evaluate(() => {
    sessionStorage.clear();
    localStorage.setItem("grundy.file.old.game", '{"version":1,"name":"old.game","text":"take 5","time":1}');
  });
  await page.reload();
  expect(await textOf(page)).toBe("take 5");
  for (const [fragment, text] of [
    ["text=1+2%20%23%20%C3%A9&b=c", "1+2 # é&b=c"],
    ["text=7 % 4", "7 % 4"],
    ["v=1&name=a.game&text=1%0D%0A2", "1\n2"],
  ]) {
    await page.goto(`${ADDRESS}#${fragment}`);
    await expect.poll(() => textOf(page)).toBe(text);
  }
  for (const [fragment, notice] of [
    ["v=2&text=3", "later release"],
    ["text=%E2%82", "damaged"],
  ]) {
    await page.goto(`${ADDRESS}#${fragment}`);
    await expect.poll(() => page.getByRole("alert").innerText()).toContain(notice);
    expect(await textOf(page)).toBe("1\n2");
  }
});

test("a copied link gives the same text, which is only ever text", async () => {
  const context = await newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  const text =
    '## <img src=x onerror="document.title=1">\ngame t { take 1 # </pre><script>alert(1)</script>\n}\nshow\nimport "<b>"';
  const page = await open(text, context);
  await choose(page, "Share", "Copy a link");
  await page.getByText("The link is copied").waitFor();
  const other = await (await newContext()).newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await settled(other);
  expect(await textOf(other)).toBe(text);
  expect(await other.locator(".answer-pane").innerText()).toContain("</pre><script>alert(1)</script>");
  expect(await other.locator("#app :is(script, b, img[src=x])").count()).toBe(0);
});

test("files open as people save them, import each other, and save", async () => {
  const page = await open();
  await upload(page, "rules.game", Buffer.from("\ufeff## é\r\ngame mine { take 1, 4 }\r\n", "utf16le"));
  await expect.poll(() => textOf(page)).toBe("## é\ngame mine { take 1, 4 }\n");
  await upload(page, "old.game", Buffer.from("# é\ntake 1", "latin1"));
  expect(await page.getByRole("alert").innerText()).toContain("UTF-8");
  await upload(page, "sheet.game", Buffer.from('\ufeffimport "rules.game"\ng(mine(4))'));
  await expect.poll(() => card(page, 2).locator(".answer").innerText()).toBe("2");
  expect(await downloaded(page, () => choose(page, "File", "Save"))).toBe('import "rules.game"\ng(mine(4))');
  expect(await downloaded(page, () => choose(page, "Share", "Answers as Plain text"))).toBe("2\n");

  page.once("dialog", (dialog) => dialog.accept("mine"));
  await choose(page, "File", "Rename…");
  await expect.poll(() => page.locator("option").allInnerTexts()).toEqual(["mine.game", "rules.game"]);
  page.once("dialog", (dialog) => dialog.accept());
  await choose(page, "File", "Delete…");
  await expect.poll(() => page.locator("option").allInnerTexts()).toEqual(["rules.game"]);
});

test("it says so when the browser stores nothing", async () => {
  const page = await open();
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await retype(page, "1 + 1");
  expect(await page.getByRole("alert").innerText()).toContain("not storing");
  expect(await card(page, 1).locator(".answer").innerText()).toBe("2");
});
