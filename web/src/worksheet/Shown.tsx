// One answer, and the next steps that it offers.

import { useLayoutEffect, useRef } from "preact/hooks";
import { followArrow } from "../arrows";
import type { Answer, Seating } from "../engine/protocol";
import { download } from "../files/disk";

export interface NextSteps {
  /** Shows another statement's answer below. */
  ask(statement: string): void;
  play(position: string, seating?: Seating): void;
  saveTable?(): void;
}

const CELL = "[data-position]";
/** Questions whose value has working to show. */
const HAS_WORKING =
  /^\[?\s*(g|outcome|winning|nimsum|nimmul)\s*\((?:[^()]|\([^()]*\))*\)\s*(]|,.*]|for .*])?$|^find\b|^\d+(\s*(xor|⊕)\s*\d+)+$/i;

export function Shown({ answer, code, next }: { answer: Answer; code: string; next: NextSteps }) {
  const body = useRef<HTMLDivElement>(null);
  const { kind, html, position } = answer;

  useLayoutEffect(() => {
    for (const table of body.current?.querySelectorAll("table") ?? []) {
      const first = table.querySelector<HTMLElement>(CELL);
      if (first) first.tabIndex = 0;
    }
  }, [html]);

  function report({ target }: Event) {
    const cell = target instanceof Element ? target.closest<HTMLElement>(CELL) : null;
    if (cell?.dataset.position) next.ask(cell.dataset.position);
  }

  function savePicture() {
    const picture = body.current?.querySelector("svg");
    if (picture) download("picture.svg", new XMLSerializer().serializeToString(picture), "image/svg+xml");
  }

  const offers: [string, false | "" | undefined | (() => void)][] = [
    ["Explain", kind === "report" && (() => next.ask(`explain ${position}`))],
    ["Explain", kind === "value" && HAS_WORKING.test(code) && (() => next.ask(`explain ${code}`))],
    ["Show the proof", kind === "formula" && !/^explain/i.test(code) && (() => next.ask(`explain ${code}`))],
    ["Play", position && (() => next.play(position, answer.seating))],
    ["Plot", kind === "table" && (() => next.ask(code.replace(/^table/i, "plot")))],
    ["Download the table", kind === "table" && next.saveTable],
    ["Download the picture", html?.includes("<svg") && savePicture],
  ];
  return (
    <div class="shown">
      {html === null ? (
        <p class="quiet">This is too long to show here. A download has all of it.</p>
      ) : (
        <div
          ref={body}
          class="answer"
          onClick={report}
          onKeyDown={(event) => (event.key === "Enter" ? report(event) : followArrow(event, CELL))}
          // The library escapes all that the user wrote, and the page's policy lets no other script run.
          dangerouslySetInnerHTML={{ __html: html }}
        />
      )}
      <div class="offers">
        {offers.map(
          ([label, act]) =>
            act && (
              <button key={label} onClick={act}>
                {label}
              </button>
            ),
        )}
        {html?.includes("data-position") && <span class="quiet">Pick a cell for its report.</span>}
      </div>
    </div>
  );
}
