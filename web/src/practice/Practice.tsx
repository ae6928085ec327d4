// A sheet of `ask` questions as a student meets it, one version at a time.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Engine } from "../engine/engine";
import { JobStatus, useJob } from "../engine/jobs";
import type { Paper, Version } from "../engine/protocol";
import { copyLink } from "../files/links";
import { type Files, sheetOf } from "../files/useFiles";
import { Question, Written } from "./Question";

/** Whether the text seems to set questions. The library has the last word. */
export const setsQuestions = (text: string) => /^[ \t]*ask\s+[^\s=]/im.test(text);

/** A frame keeps the document's own styles apart from the page's. */
function printDocument(html: string): void {
  document.querySelector("iframe.printer")?.remove();
  const frame = Object.assign(document.createElement("iframe"), {
    className: "printer",
    title: "The sheet to print",
    tabIndex: -1,
    srcdoc: html,
  });
  frame.addEventListener("load", () => frame.contentWindow?.print());
  document.body.append(frame);
}

export function Practice({ files }: { files: Files }) {
  const engine = useMemo(() => new Engine(), []);
  const job = useJob(engine);
  const [seed, setSeed] = useState("1");
  const [shown, setShown] = useState<{ version: Version; paper: Paper }>();
  const { file, others } = files;
  const version = useMemo(() => ({ sheet: sheetOf(file, others), seed }), [file, others, seed]);
  const run = useRef(job.run);

  useEffect(() => () => engine.stop(), [engine]);
  useEffect(() => {
    const show = (paper?: Paper) => paper && setShown({ version, paper });
    void run.current("questions", version).then(show);
  }, [version]);

  async function print(solved: boolean) {
    const html = await job.run("document", { ...version, solved });
    if (html !== undefined) printDocument(html);
  }

  const paper = shown?.version === version ? shown.paper : undefined;
  return (
    <main class="practice" aria-busy={!paper && !job.failure}>
      <div class="offers">
        {shown?.paper.hasVersions !== false && (
          <>
            <label>
              Version{" "}
              <input
                inputMode="numeric"
                size={5}
                value={seed}
                onChange={({ currentTarget }) => setSeed(currentTarget.value.trim())}
              />
            </label>
            <button onClick={() => setSeed(/^\d+$/.test(seed) ? String(BigInt(seed) + 1n) : "1")}>
              Another version
            </button>
          </>
        )}
        <button onClick={() => print(false)}>Print the questions</button>
        <button onClick={() => print(true)}>Print the solutions</button>
        <button onClick={() => copyLink(file, true).then(files.say)}>Copy a link</button>
      </div>
      <JobStatus job={job} />
      {paper?.items.map(({ html, question }, place) =>
        question ? (
          <Question key={`${seed} ${place}`} {...{ engine, version, html, ...question }} />
        ) : (
          <Written key={`${seed} ${place}`} html={html} />
        ),
      )}
    </main>
  );
}
