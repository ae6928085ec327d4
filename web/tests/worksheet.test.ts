import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { ROOT, card, downloaded, open, press, retype, settled, textOf } from "./browser";

test("the page is one file of under 4 MB, and opens on a worked example", async () => {
  expect(statSync(`${ROOT}/web/dist/index.html`).size).toBeLessThan(4_000_000);
  const answers = await (await open()).locator(".answer-pane").innerText();
  expect(answers).toMatch(/Who wins from 10 stones.*take 1\s+→\s+stones\(9\).*proved for all n/s);
});

test("answers follow the text, each at its line, and an error costs only its question", async () => {
  const page = await open("take 1, 2\ng(5)");
  expect(await card(page, 2).locator(".answer").innerText()).toBe("2");
  await retype(page, "# 😀 é\ntake 1..3\ntable kyles\ng(5)\ncheck g(4) == 0");
  expect(await card(page, 4).locator(".answer").innerText()).toBe("1");
  expect(await card(page, 3).innerText()).toContain("did you mean kayles");
  expect(await card(page, 5).innerText()).toContain("True");
  await expect.poll(() => page.locator(".cm-lintRange-error").allInnerTexts()).toEqual(["kyles"]);
  await page.locator(".cm-lintRange-error").hover();
  await expect
    .poll(() => page.locator(".cm-diagnostic").allInnerTexts())
    .toEqual([expect.stringContaining("kayles")]);
});

test("no answer is given under a rule that cannot be read", async () => {
  const page = await open("use nim\ntkae 1, 2\ng(5)");
  expect(await page.locator(".answer-pane").innerText()).toContain("The rest waits until line 2 is mended");
  expect(await card(page, 3).count()).toBe(0);
});

test("colour, completion and help come from the library", async () => {
  const page = await open("table kayles\n");
  await expect.poll(() => page.locator(".token-keyword").allInnerTexts()).toEqual(["table"]);
  await page.locator(".token-name").hover();
  await expect
    .poll(() => page.locator(".hover-help").allInnerTexts())
    .toEqual([expect.stringContaining("skittle")]);
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await page.keyboard.type("wyt");
  await page.getByRole("option", { name: "wythoff" }).click();
  await expect.poll(() => textOf(page)).toBe("table kayles\nwythoff");
});

test("an answer offers its next step", async () => {
  const page = await open("nim(3, 4, 5)\ntake 1, 2\ntable 0..5\nformula\ng(4)");
  const followUp = (line: number) => card(page, line).locator(".follow-up").innerText();
  await press(page, "Explain");
  expect(await followUp(1)).toContain("Write the values in binary");
  await card(page, 3).locator('[data-position="shared(4)"]').click();
  expect(await followUp(3)).toMatch(/take 1\s+→\s+shared\(3\)/);
  await page.keyboard.press("Tab");
  await card(page, 3).locator("[data-position]").first().focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect.poll(() => followUp(3)).toContain("shared(1): g = 1");
  await press(page, "Show the proof");
  expect(await followUp(4)).toContain("by induction");
  await card(page, 5).getByRole("button", { name: "Explain" }).click();
  expect(await followUp(5)).toContain("mex");
  expect(await downloaded(page, () => press(page, "Download the table"))).toBe(
    "n,g\n0,0\n1,1\n2,2\n3,0\n4,1\n5,2\n",
  );
  await press(page, "Plot");
  expect(await downloaded(page, () => press(page, "Download the picture"))).toMatch(
    /^<svg.*Grundy values of shared/s,
  );
});

test("a slow question yields, goes on when asked, and can be stopped", async () => {
  const page = await open("g(0.007(10^7))\n1 + 1\nsum(isqrt(n) for n in 1..2*10^8)");
  expect(await card(page, 2).locator(".answer").innerText()).toBe("2");
  await press(page, "Go on");
  await expect.poll(() => card(page, 1).innerText()).toContain("values in a table");
  await press(page, "Stop");
  await card(page, 1).getByRole("button", { name: "Go on" }).waitFor();
  await card(page, 3).getByRole("button", { name: "Go on" }).click();
  expect(await card(page, 3).locator(".answer").innerText({ timeout: 100_000 })).toBe("1885518096607");
});

test("deep recursion, a full memory and a vast answer leave the page working", async () => {
  const text =
    "let f(n) = if n == 0 then 0 else 1 + f(n - 1)\nf(150)\nf(10^5)\nlen(sorted(1..10^8))\n[n for n in 1..300000]\n6 * 7";
  const page = await open(text);
  expect(await card(page, 2).locator(".answer").innerText()).toBe("150");
  expect(await card(page, 3).innerText()).toContain("nested more than");
  expect(await card(page, 4).innerText()).toContain("512 MB");
  expect(await card(page, 5).innerText()).toContain("too long to show");
  expect(await card(page, 6).locator(".answer").innerText()).toBe("42");
  expect(await textOf(page)).toBe(text);
});

test("after a trap it says so, and carries on", async () => {
  const nested = `${"sum(".repeat(30)}f(n - 1)${" for k in 1..1)".repeat(30)}`;
  const page = await open(`let f(n) = if n == 0 then 0 else ${nested}\nf(190)\n6 * 7`);
  expect(await card(page, 2).innerText()).toContain("started afresh");
  expect(await card(page, 3).locator(".answer").innerText()).toBe("42");
});

test("the gallery's sheets are answered, and each game can be played and changed", async () => {
  const page = await open();
  await press(page, "Gallery");
  await page.locator(".card", { hasText: "university" }).getByRole("button").click();
  await expect.poll(() => textOf(page)).toContain("Beatty");
  await settled(page);
  expect(await page.locator(".card:is(.wrong, .refuted)").count()).toBe(0);
  await press(page, "Gallery");
  await page.locator("[data-game]").first().waitFor();
  const names = await page
    .locator("[data-game]")
    .evaluateAll((tiles) => tiles.map((tile) => tile.getAttribute("data-game")));
  expect(names.length).toBeGreaterThan(30);
  for (const name of names) {
    const tile = page.locator(`[data-game="${name}"]`);
    await tile.getByRole("button", { name: "Play" }).click();
    await page.locator(".moves button").first().waitFor();
    await press(page, "Back");
    await tile.getByRole("button", { name: "Change the rules" }).click();
    await page.locator(".answer-pane:visible .card").first().waitFor();
    await settled(page);
    expect(await page.locator(".card.wrong").allInnerTexts(), name ?? "").toEqual([]);
    await press(page, "Gallery");
  }
});

test("the manual's examples run at a click", async () => {
  const page = await open();
  await press(page, "Manual");
  await press(page, "Run");
  await expect.poll(() => textOf(page)).toBe("take 1, 2, 6\nexplain 6\n");
  expect(await card(page, 2).innerText()).toContain("mex");
  await press(page, "Manual");
  await press(page, "The language");
  await page.getByRole("link", { name: "proved" }).click();
  expect(await page.locator("#periods").innerText()).toBe("Periods");
});
