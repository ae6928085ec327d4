// Prints the page's times. `GRUNDY` should name a release build.

import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { test } from "vitest";
import { ADDRESS, ROOT, card, choose, downloaded, native, newContext, open, press } from "./browser";

const HEAVY = [
  "g(0.6(10^6))",
  "g(0.007(60000))",
  "g(subtract_square(5*10^6))",
  "g(chomp(9, 9, 9, 9, 9, 9, 9, 9, 9))",
  "sum(g(dim(n)) for n in 1..2*10^6)",
  "formula euclid",
];

async function median(times: number, measure: (round: number) => Promise<number>): Promise<number> {
  const figures = [];
  for (let round = 0; round < times; round++) figures.push(await measure(round));
  return Math.round(figures.toSorted((a, b) => a - b)[times >> 1] ?? 0);
}

/** The milliseconds from the next `event` until something matches `selector` and holds `text`, by the page's own clock. */
function timeFrom(page: Page, event: string, selector: string, text: string): Promise<number> {
  const watch = (wanted: string[]) =>
    new Promise<number>((resolve) => {
      const [event = "", selector = "", text = ""] = wanted;
      let start = 0;
      addEventListener(event, () => (start = performance.now()), { once: true, capture: true });
      const isThere = () =>
        [...document.querySelectorAll(selector)].some((found) => found.textContent.includes(text));
      new MutationObserver(() => isThere() && resolve(performance.now() - start)).observe(document, {
        subtree: true,
        childList: true,
        characterData: true,
      });
    });
  return page.evaluate(watch, [event, selector, text]);
}

test("times", async () => {
  const opening = await median(5, async () => {
    const page = await (await newContext()).newPage();
    await page.addInitScript(() => {
      const mark = () => document.querySelector(".answer") && performance.mark("answer");
      new MutationObserver(mark).observe(document, { subtree: true, childList: true });
    });
    await page.goto(ADDRESS, { waitUntil: "commit" });
    await page.waitForSelector(".answer");
    const first = () => performance.getEntriesByName("answer")[0]?.startTime ?? Number.NaN;
    return page.evaluate(first).finally(() => page.close());
  });
  console.log(`first answer: ${opening} ms`);

  for (const sheet of ["welcome", "exercise"]) {
    const page = await open(
      `${readFileSync(`${ROOT}/examples/${sheet}.game`, "utf8")}\nnim(3, 4) + kayles(5) + nim(1)`,
    );
    await page.locator(".cm-content").click();
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.press("ArrowLeft");
    const edit = await median(7, async (round) => {
      await page.keyboard.press("Shift+ArrowLeft");
      const time = timeFrom(page, "keydown", ".card:last-of-type .answer", `+ nim(${round + 2}):`);
      await page.waitForTimeout(200);
      await page.keyboard.press(`${round + 2}`);
      return time;
    });
    console.log(`an edit of ${sheet}.game: ${edit} ms`);
    await page.close();
  }

  const slow = await open("g(0.007(10^7))");
  const stop = await median(5, async () => {
    await press(slow, "Go on");
    await slow.waitForTimeout(700);
    const time = timeFrom(slow, "click", ".card button", "Go on");
    await press(slow, "Stop");
    return time;
  });
  console.log(`stop: ${stop} ms`);
  await slow.close();

  for (const question of HEAVY) {
    const page = await open(question);
    await card(page, 1).waitFor();
    await page.waitForTimeout(3000);
    const timed = (work: () => unknown) =>
      median(3, async () => {
        const start = performance.now();
        await work();
        return performance.now() - start;
      });
    const [inPage, natively] = [
      await timed(() => downloaded(page, () => choose(page, "Share", "Answers as JSON"))),
      await timed(() => native(["eval", question])),
    ];
    console.log(`${question}: ${inPage} ms, against ${natively} ms: ${(inPage / natively).toFixed(2)} times`);
    await page.close();
  }
});
