import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { ADDRESS, ROOT, native, newContext, open, press } from "./browser";

const QUIZ = readFileSync(`${ROOT}/examples/quiz.game`, "utf8");
const question = (page: Page, number: number) => page.locator(`[data-question="${number}"]`);

async function remarkOn(page: Page, number: number, answer: string): Promise<string> {
  await question(page, number).getByRole("textbox").fill(answer);
  await page.keyboard.press("Enter");
  return question(page, number).getByRole("status").filter({ hasText: /./ }).innerText();
}

test("a student checks answers, asks for the working, and takes another version", async () => {
  const page = await open(QUIZ);
  expect(await page.locator(".answer-pane").innerText()).toContain("a pile of 24 beans");
  await press(page, "Practice");
  expect(await remarkOn(page, 2, "23")).toBe("✗ Missing: beans(21).");
  expect(await remarkOn(page, 2, "take 1, take 3")).toBe("✓ Right.");
  expect(await remarkOn(page, 1, "g(97)")).toContain("cannot be read");
  expect(await page.locator(".practice").innerHTML()).not.toContain("mex");
  await question(page, 1).getByRole("button", { name: "Show the working" }).click();
  expect(await question(page, 1).locator(".solution").innerText()).toContain("Answer: 2");
  expect(await question(page, 6).getByRole("textbox").count()).toBe(0);

  await press(page, "Another version");
  await page.getByText("a pile of 38 beans").waitFor();
  expect(await question(page, 2).getByRole("textbox").inputValue()).toBe("");
  expect(await remarkOn(page, 2, "37, 35")).toBe("✓ Right.");
  await page.getByLabel("Version").fill("two");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("alert").innerText()).toContain("whole number");
});

test("a link opens as practice, and prints the sheets that the command line writes", async () => {
  const page = await (await newContext()).newPage();
  await page.goto(`${ADDRESS}#v=1&practice=1&text=${encodeURIComponent(QUIZ)}`);
  await page.getByLabel("Version").fill("7");
  await page.keyboard.press("Enter");
  const sheets = { questions: ["--questions"], solutions: [] };
  for (const [kind, flags] of Object.entries(sheets)) {
    await press(page, `Print the ${kind}`);
    await expect
      .poll(() => page.locator("iframe.printer").getAttribute("srcdoc"), { timeout: 15_000 })
      .toBe(native(["sheet", "examples/quiz.game", "--seed", "7", ...flags]));
  }
});
