// Rules and questions on one side, and their answers on the other.

import { Fragment } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Editor } from "../editor/Editor";
import type { Stretch } from "../engine/protocol";
import { FileBar } from "../files/FileBar";
import { type Files, sheetOf } from "../files/useFiles";
import type { Opening } from "../play/Play";
import { Card, isSilent } from "./Card";
import { type Item, Runner, type Snapshot } from "./runner";

/** Laying out more cards than this at every key would freeze the page. */
const MOST_CARDS = 300;

function headingsOf({ result, headings }: Item): string[] {
  return result?.state === "answered" && result.headings.length > 0 ? result.headings : headings;
}

/** Equal entries may stand twice in a sheet. */
function withIdentities(items: Item[]): [Item, number, string][] {
  const counts = new Map<string, number>();
  return items.map((item, entry) => {
    const count = counts.get(item.key) ?? 0;
    counts.set(item.key, count + 1);
    return [item, entry, `${item.key} ${count}`];
  });
}

export function Worksheet({
  files,
  isHidden,
  onPlay,
}: {
  files: Files;
  isHidden: boolean;
  onPlay(opening: Opening): void;
}) {
  const { name, text } = files.file;
  const sheet = useMemo(() => sheetOf({ name, text }, files.others), [name, text, files.others]);
  const [snapshot, setSnapshot] = useState<Snapshot>();
  const runner = useMemo(() => new Runner(setSnapshot), []);
  const [cursor, setCursor] = useState(-1);
  const [sought, setSought] = useState<Stretch>();
  const [room, setRoom] = useState(MOST_CARDS);
  const pane = useRef<HTMLElement>(null);
  const typedAt = useRef(-1);

  useLayoutEffect(() => {
    runner.forgetStale();
    typedAt.current = -1;
    setCursor(-1);
    setSought(undefined);
    pane.current?.scrollTo(0, 0);
  }, [runner, files.opening]);
  useLayoutEffect(() => void runner.answer(sheet, typedAt.current), [runner, sheet]);

  const items = snapshot?.items ?? [];
  const underlines = useMemo(
    () =>
      snapshot?.sheet === sheet
        ? snapshot.items.flatMap(({ result }) => (result?.state === "answered" ? result.underlines : []))
        : [],
    [snapshot, sheet],
  );
  const heldUp = items.find((item) => item.result?.state === "waiting");
  const hasCard = (item: Item) =>
    item.result && item.result.state !== "waiting"
      ? !isSilent(item.result)
      : item.stale && !isSilent(item.stale);
  const visible = withIdentities(items).filter(
    ([item]) => hasCard(item) || item.headings.length > 0 || item === heldUp,
  );
  const isWorking = snapshot?.sheet !== sheet || items.some((item) => !item.result);

  return (
    <main class="worksheet" hidden={isHidden}>
      <section class="text-pane" aria-label="Your text">
        <FileBar files={files} sheet={sheet} />
        <Editor
          key={files.opening}
          sheet={sheet}
          underlines={underlines}
          sought={sought}
          onEdit={files.edit}
          onCursor={(place) => setCursor((typedAt.current = place))}
        />
        <pre class="printed-text">{text}</pre>
      </section>
      <section class="answer-pane" aria-label="Answers" aria-busy={isWorking} tabIndex={0} ref={pane}>
        {snapshot?.failure && (
          <p class="failure" role="alert">
            {snapshot.failure}
          </p>
        )}
        {snapshot &&
          visible.slice(0, room).map(([item, entry, identity]) => (
            <Fragment key={identity}>
              {headingsOf(item)
                .join("\n")
                .split("\n\n")
                .filter(Boolean)
                .map((heading, place) => (
                  <h2 key={place}>{heading}</h2>
                ))}
              {item === heldUp && item.result?.state === "waiting" && (
                <p class="notice">The rest waits until line {item.result.line} is mended.</p>
              )}
              {hasCard(item) && (
                <Card
                  sheet={snapshot.sheet}
                  item={item}
                  entry={entry}
                  isAtCursor={item.from <= cursor && cursor <= item.to}
                  onSeek={() => setSought({ from: item.from, to: item.to })}
                  onResult={(result) => runner.record(item, snapshot.sheet, result)}
                  onPlay={onPlay}
                />
              )}
            </Fragment>
          ))}
        {visible.length > room && (
          <button onClick={() => setRoom(room + MOST_CARDS)}>Show more answers</button>
        )}
        {isWorking && <p class="quiet pending">Working…</p>}
        {!isWorking && !snapshot.failure && !items.some(hasCard) && (
          <p class="quiet">
            Answers appear here as you type. Write a rule, such as <code>take 1, 2</code>, and below it a
            question, such as <code>solve 10</code> or <code>table</code>.
          </p>
        )}
      </section>
    </main>
  );
}
