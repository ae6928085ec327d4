// One question, with a box for its answer.

import { useState } from "preact/hooks";
import type { Engine } from "../engine/engine";
import { JobStatus, useJob } from "../engine/jobs";
import type { Mark, Version } from "../engine/protocol";

export function Written({ html }: { html: string }) {
  // The library escapes all that the user wrote, and the page's policy lets no other script run.
  return <div class="answer" dangerouslySetInnerHTML={{ __html: html }} />;
}

interface Props {
  engine: Engine;
  version: Version;
  html: string;
  number: number;
  isMarked: boolean;
}

export function Question({ engine, version, html, number, isMarked }: Props) {
  const job = useJob(engine);
  const [answer, setAnswer] = useState("");
  const [mark, setMark] = useState<Mark>();
  const [solution, setSolution] = useState<string>();
  const about = { ...version, question: number };

  async function check(event: Event) {
    event.preventDefault();
    setMark(await job.run("mark", { ...about, answer }));
  }

  async function toggleSolution() {
    setSolution(solution === undefined ? await job.run("solution", about) : undefined);
  }

  return (
    <article class="card" data-question={number}>
      <Written html={html} />
      <form class="inline" onSubmit={check}>
        {isMarked ? (
          <>
            <input
              aria-label={`Your answer to question ${number}`}
              value={answer}
              autocapitalize="off"
              autocomplete="off"
              spellcheck={false}
              onInput={({ currentTarget }) => setAnswer(currentTarget.value)}
            />
            <button class="main">Check</button>
          </>
        ) : (
          <span class="quiet">Answer this on paper, and then compare.</span>
        )}
        <button type="button" aria-expanded={solution !== undefined} onClick={toggleSolution}>
          {solution === undefined ? "Show" : "Hide"} the working
        </button>
      </form>
      <p role="status" class={mark?.right ? "holds" : "failure"}>
        {mark?.answer === answer && `${mark.right ? "✓" : "✗"} ${mark.remark}`}
      </p>
      {solution !== undefined && <Written html={solution} />}
      <JobStatus job={job} />
    </article>
  );
}
