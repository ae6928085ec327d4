// All that one entry has to say, tied to its line.

import { useEffect, useRef, useState } from "preact/hooks";
import { JobStatus, useJob } from "../engine/jobs";
import type { Outcome, Sheet } from "../engine/protocol";
import { download, stemOf } from "../files/disk";
import type { Opening } from "../play/Play";
import type { Item, Result } from "./runner";
import { type NextSteps, Shown } from "./Shown";

interface Props {
  sheet: Sheet;
  item: Item;
  entry: number;
  isAtCursor: boolean;
  onSeek(): void;
  onResult(result: Result): void;
  onPlay(opening: Opening): void;
}

const TONES = ["", "refuted", "wrong", "undecided"];

export function isSilent(result?: Result): boolean {
  return result?.state === "answered" && result.answers.length === 0 && result.passed === 0;
}

export function Card({ sheet, item, entry, isAtCursor, onSeek, onResult, onPlay }: Props) {
  const card = useRef<HTMLElement>(null);
  const job = useJob();
  const [followUp, setFollowUp] = useState<{ statement: string; outcome: Outcome }>();
  const isCurrent = item.result !== undefined && item.result.state !== "waiting";
  const result = isCurrent ? item.result : item.stale;

  useEffect(() => {
    // Where the answers lie below the text, scrolling to one would hide the cursor.
    const pane = card.current?.parentElement;
    if (isAtCursor && pane && pane.scrollHeight > pane.clientHeight)
      card.current?.scrollIntoView({ block: "nearest" });
  }, [isAtCursor]);

  async function goOn() {
    const outcome = await job.run("answer", { sheet, entry });
    if (outcome) onResult(outcome);
  }

  async function saveTable() {
    const text = await job.run("export", { sheet, entry, format: "csv" });
    if (text !== undefined) download(`${stemOf(sheet.name)}.csv`, text, "text/csv");
  }

  const next: NextSteps = {
    async ask(statement) {
      const outcome = await job.run("answer", { sheet, entry, statement });
      if (outcome) setFollowUp({ statement, outcome });
    },
    play: (position, seating) => onPlay({ sheet, entry, position, seating }),
  };
  const tone = result?.state === "answered" ? TONES[result.status] : "";
  return (
    <article
      ref={card}
      class={`card ${tone ?? ""} ${isAtCursor ? "at-cursor" : ""}`}
      data-line={item.line}
      aria-busy={!isCurrent}
    >
      <button class="question" onClick={onSeek} title="Go to this line">
        <span class="line-number">{item.line}</span> <code>{item.code}</code>
      </button>
      {!isCurrent && <p class="quiet pending">{result ? "Out of date:" : "Waiting…"}</p>}
      {result?.state === "failed" && (
        <p class="failure" role="alert">
          {result.message}
        </p>
      )}
      {result?.state === "paused" && !job.progress && (
        <p class="offers">
          This takes a while. <button onClick={goOn}>Go on</button>
        </p>
      )}
      {result?.state === "answered" && (
        <div class="results" inert={!isCurrent}>
          {result.answers.length === 0 && <p class="holds">✓ True.</p>}
          {result.answers.map((answer, place) => (
            <Shown key={place} answer={answer} code={item.code} next={{ ...next, saveTable }} />
          ))}
        </div>
      )}
      <JobStatus job={job} />
      {followUp?.outcome.state === "answered" && (
        <div class="follow-up" aria-live="polite">
          <div class="follow-up-title">
            <code>{followUp.statement}</code>
            <button aria-label="Close" onClick={() => setFollowUp(undefined)}>
              ×
            </button>
          </div>
          {followUp.outcome.answers.map((answer, place) => (
            <Shown key={place} answer={answer} code={followUp.statement} next={next} />
          ))}
        </div>
      )}
    </article>
  );
}
