// One worker, which takes calls in turn. It starts when it is needed, and again after a stop or a trap.

import { XzReadableStream } from "xz-decompress";
import type { Calls, FromWorker, Progress } from "./protocol";
import EngineWorker from "./worker?worker&inline";

async function compile(): Promise<WebAssembly.Module> {
  const letters = atob(document.getElementById("module")?.textContent.trim() ?? "");
  const packed = new Uint8Array(letters.length);
  for (let place = 0; place < letters.length; place++) packed[place] = letters.charCodeAt(place);
  const unpacked = new XzReadableStream(new Blob([packed]).stream());
  return WebAssembly.compileStreaming(
    new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }),
  );
}

const compiled = compile().catch(() => {
  throw new Error(
    "This browser cannot run the solver. It needs a Chrome, Firefox or Safari from 2023 or later.",
  );
});

const TRAPPED =
  "The solver ran out of memory or nested too deeply, and has started afresh. Your text is as you left it. Ask a smaller question, or use the command line.";

export class Stopped extends Error {
  constructor() {
    super("Stopped.");
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

interface Watch {
  onProgress?: (progress: Progress) => void;
  /** After this many milliseconds the worker is stopped, whatever it is doing. */
  patience?: number;
  /** Asked when its turn comes. */
  isWanted?: () => boolean;
}

export class Engine {
  #worker?: Worker;
  #queue: Promise<unknown> = Promise.resolve();
  #fail?: (error: Error) => void;

  call<Name extends keyof Calls>(
    name: Name,
    operands: Calls[Name][0],
    watch: Watch = {},
  ): Promise<Calls[Name][1]> {
    const reply = this.#queue.then(async () => {
      const module = await compiled;
      if (watch.isWanted?.() === false) throw new Stopped();
      const done = await this.#send(module, JSON.stringify({ call: name, ...operands }), watch);
      const result = JSON.parse(done) as { reply: Calls[Name][1] } | { refusal: string };
      if ("refusal" in result) throw new Error(result.refusal);
      return result.reply;
    });
    this.#queue = reply.catch(() => undefined);
    return reply;
  }

  /** Ends the present call at once. A static host cannot share memory with a worker, so there is no gentler way. */
  stop(reason: Error = new Stopped()): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#fail?.(reason);
  }

  #send(module: WebAssembly.Module, call: string, { onProgress, patience }: Watch): Promise<string> {
    if (!this.#worker) {
      this.#worker = new EngineWorker();
      this.#worker.postMessage(module);
    }
    const worker = this.#worker;
    const timer = patience === undefined ? undefined : setTimeout(() => this.stop(), patience);
    return new Promise<string>((resolve, reject) => {
      this.#fail = reject;
      worker.onerror = () => this.stop(new Error(TRAPPED));
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if ("progress" in data) onProgress?.(data.progress);
        else if ("done" in data) resolve(data.done);
        else this.stop(new Error(TRAPPED, { cause: data.trap }));
      };
      worker.postMessage(call);
    }).finally(() => clearTimeout(timer));
  }
}
