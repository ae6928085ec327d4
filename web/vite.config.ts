import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Plugin } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { defineConfig } from "vitest/config";

/** Puts the module into the page, and forbids every request and every script but our own. */
function selfContained(): Plugin {
  return {
    name: "self-contained",
    enforce: "post",
    generateBundle: {
      order: "post",
      handler(_, bundle) {
        const page = bundle["index.html"];
        if (page?.type !== "asset") return;
        const html = page.source.toString();
        const script = /<script type="module"[^>]*>(.*?)<\/script>/s.exec(html)?.[1];
        if (!script) throw new Error("The page's script has not been put into it.");
        const hash = createHash("sha256").update(script).digest("base64");
        const policy = `default-src 'none'; script-src 'sha256-${hash}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
        const module = readFileSync("generated/engine_bg.wasm.xz").toString("base64");
        page.source = html
          .replace("POLICY_GOES_HERE", () => policy)
          .replace("MODULE_GOES_HERE", () => module);
      },
    },
  };
}

export default defineConfig(({ mode }) => ({
  plugins: [viteSingleFile(), selfContained()],
  build: { modulePreload: false, chunkSizeWarningLimit: 1000 },
  test: {
    include: [mode === "bench" ? "tests/speed.bench.ts" : "tests/*.test.ts"],
    testTimeout: mode === "bench" ? 900_000 : 120_000,
    hookTimeout: 60_000,
    fileParallelism: false,
    expect: { poll: { timeout: 15_000 } },
  },
}));
