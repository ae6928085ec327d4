// Runs the library. The first message is its module, and each later one a call.

import { Engine, initSync } from "../../generated/engine";
import type { FromWorker, ToWorker } from "./protocol";

const post = (message: FromWorker) => postMessage(message);
Object.assign(globalThis, {
  reportProgress: (share?: number, reached?: string) => post({ progress: { share, reached } }),
});

let engine: Engine | undefined;

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  try {
    if (typeof data !== "string") initSync({ module: data });
    else post({ done: (engine ??= new Engine()).call(data) });
  } catch (trap) {
    post({ trap: String(trap) });
  }
});
