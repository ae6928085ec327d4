// The page's worker gives the answers of the native program.

import { existsSync, readdirSync } from "node:fs";
import { basename, dirname } from "node:path";
import { expect, test } from "vitest";
import { ROOT, choose, downloaded, native, open } from "./browser";

const gamesIn = (folder: string) =>
  existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => name.endsWith(".game"))
        .map((name) => `${folder}/${name}`)
    : [];
const FILES = [`${ROOT}/web/tests`, `${ROOT}/examples`, `${ROOT}/../shared/conformance`]
  .flatMap(gamesIn)
  .concat(
    gamesIn(`${ROOT}/../shared/cases`).filter((path) => /(arguments|boards|partizan)\.game$/.test(path)),
  );

/** Natively, warnings go to standard error. Which method got there first may depend on the size of a machine word. */
const essence = (lines: string) =>
  lines
    .split("\n")
    .filter((line) => !line.startsWith('{"warning"'))
    .map((line) => line.replace(/"basis":"\w+"/, ""));

test.each(FILES.map((path) => ({ path, name: `${basename(dirname(path))}/${basename(path)}` })))(
  "$name",
  async ({ path }) => {
    const page = await open();
    await page.locator("input[type=file]").setInputFiles(path);
    await expect.poll(() => page.getByLabel("Your files").inputValue()).toBe(basename(path));
    const answers = await downloaded(page, () => choose(page, "Share", "Answers as JSON"));
    expect(essence(answers)).toEqual(essence(native(["--json", basename(path)], dirname(path))));
    expect(answers).not.toMatch(/^\{"(error|check)"/m);
  },
);
