// With `SCREENSHOTS=FOLDER`, each screen is saved there too.

import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { newContext, open, press, retype } from "./browser";

const BUSY = `graph maze { A -> B, C; B -> C, E; C -> E, F; E -> F }
maze(A, C)
left_handed_queen()
three_coins(3, 8, 12)
explain nim(5, 9, 14)
cram("....|.#..") + node_kayles(cycle(5)) + turning_turtles("THHT")
chomp(5, 4, 4)
prove fifteen(n) is P iff n mod 3 == 0
table wythoff 0..20
plot wythoff 0..30
table kyles
check g(nim(2)) == 3
formula moore[2](a, b, c, d)`;

async function inspect(page: Page, name: string): Promise<void> {
  await page.waitForTimeout(400);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect
    .soft(
      serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html.slice(0, 120)}`),
      name,
    )
    .toEqual([]);
  const overflows = () =>
    [...document.querySelectorAll("html, main, .answer-pane")].some(
      (area) => area.scrollWidth > area.clientWidth + 1,
    );
  expect.soft(await page.evaluate(overflows), `${name} scrolls sideways`).toBe(false);
}

const SIZES = [
  { size: "phone", width: 360, height: 740 },
  { size: "laptop", width: 1280, height: 760 },
];

test.each(
  SIZES.flatMap((size) => (["light", "dark"] as const).map((colorScheme) => ({ ...size, colorScheme }))),
)(
  "every screen fits and is accessible: $size, $colorScheme",
  async ({ size, width, height, colorScheme }) => {
    const page = await open(undefined, await newContext({ viewport: { width, height }, colorScheme }));
    const look = (screen: string) => inspect(page, `${size}-${colorScheme}-${screen}`);
    await look("1-first");
    await retype(page, BUSY);
    await page.locator("summary").first().click();
    await look("2-busy");
    await page.keyboard.press("Escape");
    for (const [place, drawing] of ["network", "board", "strip", "piles", "sum", "bar"].entries()) {
      await page.getByRole("button", { name: "Play" }).nth(place).click();
      await page.locator(".drawing").waitFor();
      await look(`3-${drawing}`);
      await press(page, "Back");
    }
    await press(page, "Gallery");
    await page.locator("[data-game]").first().waitFor();
    await look("4-gallery");
    await press(page, "Manual");
    await look("5-manual");
    await press(page, "Gallery");
    await page.locator(".card", { hasText: "A quiz" }).getByRole("button").click();
    await press(page, "Practice");
    await page.getByRole("textbox", { name: "question 1" }).fill("3");
    await press(page, "Check");
    await press(page, "Show the working");
    await page.locator(".solution").waitFor();
    await look("6-practice");
  },
);

test("a printed sheet has the answers and the text, and no controls", async () => {
  const page = await open();
  await page.emulateMedia({ media: "print" });
  expect(await page.locator(".offers button:visible, nav:visible, summary:visible").count()).toBe(0);
  expect(await page.locator("body").innerText()).toMatch(/take 1, 3, 4.*2 winning moves/s);
  if (process.env.SCREENSHOTS) await page.pdf({ path: `${process.env.SCREENSHOTS}/print.pdf` });
});
