// The position, and every way to choose a move in it.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { followArrow } from "../arrows";
import type { MatchView, Move, Step } from "../engine/protocol";
import { Drawn } from "./Drawn";
import { Pile, type Tap, fitsAll } from "./Piles";

const MOST_LISTED = 24;
const MOST_FIGURES = 60;

interface Props {
  view: MatchView;
  isOpen: boolean;
  /** A tap then changes a cell's piece. */
  isSettingUp: boolean;
  onStep(step: Step): Promise<boolean>;
}

const touchesAll = (move: Move, spots: string[]) => spots.every((spot) => move.spots.includes(spot));

/** The move that all these others include, as the smallest bite is part of every larger one. */
function leastOf(moves: Move[]): Move | undefined {
  const [least, ...alike] = moves.filter((move) => moves.every((other) => touchesAll(other, move.spots)));
  return alike.every(({ to }) => to === least?.to) ? least : undefined;
}

export function Field({ view, isOpen, isSettingUp, onStep }: Props) {
  const fresh = { view, taps: [] as Tap[], spots: [] as string[], room: MOST_LISTED };
  const [choice, setChoice] = useState(fresh);
  const present = choice.view === view ? choice : fresh;
  const { taps, spots, room } = present;
  const [typed, setTyped] = useState("");
  const field = useRef<HTMLDivElement>(null);
  const moves = isOpen ? view.moves : [];
  const listed = moves.filter((move) => fitsAll(move, taps, view.parts) && touchesAll(move, spots));
  const least = spots.length > 0 ? leastOf(listed) : undefined;
  const tappable = new Set(moves.flatMap((move) => move.spots));
  const onMove = (move: Move) => void onStep({ do: "move", place: view.moves.indexOf(move) });

  // The button that made the last move is gone, and the keyboard's place with it.
  useLayoutEffect(() => {
    if (isOpen && document.activeElement === document.body) {
      field.current
        ?.querySelector<HTMLElement>("[tabindex='0'], button:not([tabindex='-1'])")
        ?.focus({ preventScroll: true });
    }
  }, [isOpen, view]);

  function tapped(spot: string) {
    if (spots.includes(spot))
      return least ? onMove(least) : setChoice({ ...fresh, spots: spots.filter((other) => other !== spot) });
    const chosen = listed.some((move) => move.spots.includes(spot)) ? [...spots, spot] : [spot];
    const [only, ...others] = moves.filter((move) => touchesAll(move, chosen));
    if (only && others.length === 0) onMove(only);
    else setChoice({ ...fresh, spots: chosen });
  }

  async function submit(event: Event) {
    event.preventDefault();
    if (isOpen && typed.trim() && (await onStep({ do: "type", line: typed }))) setTyped("");
  }

  return (
    <div class="field" ref={field}>
      <div
        class="drawing"
        role="group"
        aria-label={view.position}
        onKeyDown={(event) => followArrow(event, "button.stone")}
      >
        {view.figures.slice(0, MOST_FIGURES).map((shown, figure) =>
          shown.svg ? (
            <figure key={figure}>
              {shown.label && <figcaption class="quiet">{shown.label}</figcaption>}
              <Drawn
                svg={shown.svg}
                marks={{
                  isTappable: (place) => isSettingUp || tappable.has(`${figure} ${place}`),
                  isChosen: (place) => (least?.spots ?? spots).includes(`${figure} ${place}`),
                }}
                onTap={(place) =>
                  isSettingUp ? void onStep({ do: "setUp", figure, place }) : tapped(`${figure} ${place}`)
                }
              />
            </figure>
          ) : (
            <Pile
              key={figure}
              figure={shown}
              {...{ view, moves, taps, onMove }}
              onTaps={(next) => setChoice({ ...fresh, taps: next })}
            />
          ),
        )}
        {view.figures.length === 0 && <p class="quiet">Nothing is left.</p>}
      </div>
      {!view.isOver && !isSettingUp && (
        <>
          {spots.length > 0 && (
            <p class="quiet">
              {least
                ? `Tap it again to ${least.words}, or tap more.`
                : "Tap the rest of the move, or pick it here."}
            </p>
          )}
          <div class="moves" role="group" aria-label="Moves">
            {listed.slice(0, room).map((move, place) => (
              <button key={place} title={move.to} onClick={() => onMove(move)}>
                {move.words}
              </button>
            ))}
            {listed.length > room && (
              <button class="plain" onClick={() => setChoice({ ...present, room: 10 * room })}>
                More moves…
              </button>
            )}
            {taps.length + spots.length > 0 && (
              <button class="plain" onClick={() => setChoice(fresh)}>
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
