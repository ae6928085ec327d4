import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { open, press } from "./browser";

async function start(text: string, opponent = "person"): Promise<Page> {
  const page = await open(text);
  await press(page, "Play");
  await page.getByLabel("Against").selectOption(opponent);
  return page;
}

const reaches = (page: Page, position: string) =>
  expect.poll(() => page.locator(".match h2").innerText()).toBe(position);

test("the solver punishes a slip, and the review names it", async () => {
  const page = await start("nim(1, 3)", "solver");
  await page.getByText("Take any amount from one pile.").waitFor();
  await press(page, "Hint");
  expect(await page.locator(".review").innerText()).toContain("You can win: take 2 from pile 2");
  await press(page, "pile 2: leave 2");
  await reaches(page, "nim(1, 1)");
  await press(page, "Undo");
  await reaches(page, "nim(1, 3)");
  await press(page, "take 1 from pile 1");
  await page.getByText("The solver wins.").waitFor();
  expect(await page.locator(".review").innerText()).toMatch(
    /lost at move 1.*take 2 from pile 2 would have won/,
  );
  expect(await page.locator(".mistake").innerText()).toContain("take 1 from pile 1");
});

test("a solver that always errs throws its win away", async () => {
  const page = await start("fifteen(5)", "erring");
  await page.getByRole("slider").fill("100");
  await page.getByLabel("The solver starts").check();
  await reaches(page, "fifteen(4)");
});

test("two people tap piles, splits, boards, coins, sets and graphs", async () => {
  for (const [text, taps, position] of [
    ["wythoff(3, 5)", ["x: leave 1", "y: leave 3"], "wythoff(1, 3)"],
    ["wythoff(3, 5)", ["x: leave 1", "x: leave 1"], "wythoff(1, 5)"],
    ["kayles(7)", ["pile 1: leave 3", "take 1 and split the rest into 3 + 3"], "kayles(3, 3)"],
    ["left_handed_queen(4, 6)", ["cell (3, 1)"], "left_handed_queen(1, 3)"],
    ["three_coins(2, 6, 9)", ["cell 6", "cell 4"], "three_coins(2, 4, 9)"],
    ["graph m { A -> B, C; B -> C; C -> C }\nplay m(A, B)", ["vertex A", "vertex C"], "m(C, B)"],
    ["cram(board(2, 3))", ["cell (1, 2)", "cell (2, 2)"], 'cram(".#.|.#.")'],
    ["chomp(3, 3)", ["cell (2, 2)", "cell (2, 2)"], "chomp(3, 1)"],
    ['turning_turtles("THHTH")', ["cell 5", "cell 2"], "turning_turtles(3)"],
    ["node_kayles(complete(3), path(1))", ["vertex 3"], "node_kayles(graph {}, graph { 1 })"],
    ["game s(xs: set) { move to xs except divisors(k) for k in xs }\ns(1..5)", ["4"], "s({3, 5})"],
  ] as const) {
    const page = await start(text);
    for (const tap of taps) await press(page, tap);
    await reaches(page, position);
    await page.getByText("Player 2 to move.").waitFor();
    await page.close();
  }
});

test("the keyboard alone plays, also where the numbers are vast", async () => {
  const page = await start("nim(4, 10^18 + 1)");
  await page.getByRole("button", { name: "pile 1: leave 3" }).focus();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Enter");
  await reaches(page, "nim(2, 1000000000000000001)");
  await page.getByLabel("Type a move").fill("take 9 from pile 1");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Type a move").fill("take 10^17 from pile 2");
  await page.keyboard.press("Enter");
  await reaches(page, "nim(2, 900000000000000001)");
});

test("a board is set up by tapping, and an edge is cut by keyboard", async () => {
  const page = await start("cram(board(2, 2))");
  await press(page, "Set up the board");
  await press(page, "cell (1, 1)");
  await reaches(page, 'cram("#.|..")');
  await press(page, "Play from here");
  await press(page, "cell (1, 2)");
  await page.getByText("Player 1 wins.").waitFor();
  await page.getByLabel("The position to start from").fill("green_hackenbush(graph { 0 -- 1 -- 2 -- 3 })");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "edge 1 -- 2", exact: true }).press("Enter");
  await reaches(page, "green_hackenbush(graph { 0 -- 1 })");
});

test("a person takes either side, and a match can end in a draw", async () => {
  const page = await start("domineering(board(2, 2))", "solver");
  await page.getByLabel("You are").selectOption("R");
  await page.getByText("Your move, as Right.").waitFor();
  // Only one of Right's moves covers this cell, so one tap makes it.
  await press(page, "cell (1, 1)");
  await reaches(page, 'domineering("##|..")');
  await page.getByText("You win").waitFor();
  const drawn = await start('tic_tac_toe("xox|xoo|ox.")');
  await press(drawn, "cell (3, 3)");
  await drawn.getByText(/draw\.$/).waitFor();
});
