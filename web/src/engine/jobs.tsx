// Work that the user has asked for. It has no deadline, so it shows its progress and can be stopped.

import { useEffect, useRef, useState } from "preact/hooks";
import { Engine, Stopped, messageOf } from "./engine";
import type { Calls, Progress } from "./protocol";

/** An idle worker keeps its tables, so one is kept for the next job. */
let spare: Engine | undefined;

export interface Job {
  /** Present while it runs. */
  progress?: Progress;
  failure?: string;
  /** Gives nothing if it fails or is stopped. */
  run<Name extends keyof Calls>(name: Name, operands: Calls[Name][0]): Promise<Calls[Name][1] | undefined>;
  stop(): void;
}

/** With `own`, every call goes to that engine. */
export function useJob(own?: Engine): Job {
  const [state, setState] = useState<Pick<Job, "progress" | "failure">>({});
  const running = useRef<Engine>(undefined);
  const stop = () => running.current?.stop();
  useEffect(() => () => running.current?.stop(), []);

  const run: Job["run"] = async (name, operands) => {
    if (!own) stop();
    const engine = own ?? spare ?? new Engine();
    if (!own) spare = undefined;
    running.current = engine;
    const update = (next: typeof state) => running.current === engine && setState(next);
    update({ progress: {} });
    try {
      const reply = await engine.call(name, operands, { onProgress: (progress) => update({ progress }) });
      update({});
      return reply;
    } catch (error) {
      update({ failure: error instanceof Stopped && !own ? undefined : messageOf(error) });
      return undefined;
    } finally {
      if (running.current === engine) running.current = undefined;
      if (!own && spare) engine.stop();
      else if (!own) spare = engine;
    }
  };
  return { ...state, run, stop };
}

export function JobStatus({ job }: { job: Job }) {
  if (job.failure)
    return (
      <p class="failure" role="alert">
        {job.failure}
      </p>
    );
  if (!job.progress) return null;
  const { share, reached } = job.progress;
  return (
    <div class="working">
      {share === undefined ? (
        <progress key="unknown" aria-label="Progress" />
      ) : (
        <progress aria-label="Progress" value={share} />
      )}
      <span>{reached ?? "Working…"}</span>
      <button onClick={job.stop}>Stop</button>
    </div>
  );
}
