// The position, and every way to choose a move in it.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Drawing, MatchView, Move, Pair, Step } from "../engine/protocol";
import { Piles, type Tap, fitsAll } from "./Piles";
import { Board, Network, Strip } from "./Places";

const LARGEST_BOARD = 24;
const MOST_LISTED = 24;

/** Two small piles are also a square of a board. */
function asBoard({ drawing, parts: [numbers, ...others], moves }: MatchView): Drawing | undefined {
  if (drawing.kind !== "rows" || drawing.rows.length !== 2 || numbers?.length !== 2 || others.length > 0)
    return undefined;
  const squares = [numbers, ...moves.flatMap((move) => move.result)];
  const end = [0, 1].map((field) => Math.max(...squares.map((square) => Number(square[field])))) as Pair;
  const axes = drawing.rows.map((row) => row.label) as [string, string];
  const isBoard =
    end.every((side) => side <= LARGEST_BOARD) && moves.every((move) => move.result.length === 1);
  return isBoard ? { kind: "board", axes, end, piece: numbers.map(Number) as Pair } : undefined;
}

export function Field({
  view,
  isOpen,
  onStep,
}: {
  view: MatchView;
  isOpen: boolean;
  onStep(step: Step): Promise<boolean>;
}) {
  const [choice, setChoice] = useState({ view, taps: [] as Tap[], room: MOST_LISTED });
  const { taps, room } = choice.view === view ? choice : { taps: [], room: MOST_LISTED };
  const [wantsBoard, setWantsBoard] = useState(false);
  const [typed, setTyped] = useState("");
  const field = useRef<HTMLDivElement>(null);
  const board = asBoard(view);
  const drawing = (wantsBoard && board) || view.drawing;
  const moves = isOpen ? view.moves : [];
  const listed = moves.filter((move) => fitsAll(move, taps, view.parts));
  const onMove = (move: Move) => void onStep({ do: "move", place: view.moves.indexOf(move) });

  // The button that made the last move is gone, and the keyboard's place with it.
  useLayoutEffect(() => {
    if (isOpen && document.activeElement === document.body) {
      field.current
        ?.querySelector<HTMLElement>("button:not([tabindex='-1']), input")
        ?.focus({ preventScroll: true });
    }
  }, [isOpen, view]);

  async function submit(event: Event) {
    event.preventDefault();
    if (isOpen && typed.trim() && (await onStep({ do: "type", line: typed }))) setTyped("");
  }

  return (
    <div class="field" ref={field}>
      <div class="drawing" role="group" aria-label={view.position}>
        {drawing.kind === "rows" && (
          <Piles
            rows={drawing.rows}
            {...{ view, moves, taps, onMove }}
            onTaps={(next) => setChoice({ view, room, taps: next })}
          />
        )}
        {drawing.kind === "board" && <Board {...{ drawing, moves, onMove }} />}
        {drawing.kind === "strip" && <Strip {...{ drawing, moves, onMove }} />}
        {drawing.kind === "graph" && <Network {...{ drawing, moves, onMove }} />}
      </div>
      {board && (
        <label class="quiet">
          <input type="checkbox" checked={wantsBoard} onChange={() => setWantsBoard(!wantsBoard)} /> Show it
          as a piece on a board
        </label>
      )}
      {view.winner === null && (
        <>
          <div class="moves" role="group" aria-label="Moves">
            {listed.slice(0, room).map((move, place) => (
              <button key={place} title={move.to} onClick={() => onMove(move)}>
                {move.words}
              </button>
            ))}
            {listed.length > room && (
              <button class="plain" onClick={() => setChoice({ view, taps, room: 10 * room })}>
                More moves…
              </button>
            )}
            {taps.length > 0 && (
              <button class="plain" onClick={() => setChoice({ view, room, taps: [] })}>
                All moves
              </button>
            )}
          </div>
          <form class="inline" onSubmit={submit}>
            <input
              aria-label="Type a move"
              placeholder={`Or type one: ${view.moves[0]?.words ?? ""}`}
              value={typed}
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            />
            <button disabled={!isOpen}>Move</button>
          </form>
          {view.hasMoreMoves && (
            <p class="quiet">There are more moves than can be listed. Any of them can be typed.</p>
          )}
        </>
      )}
    </div>
  );
}
