// Stones in piles. Tapping one takes it, with those to its right, or splits the pile there.

import type { Figure, MatchView, Move } from "../engine/protocol";

const LARGEST_PILE = 60;

/** A pile, and how many stones stand before the one that was tapped. */
export interface Tap {
  part: number;
  field: number;
  left: number;
}

function fits(move: Move, { part, field, left }: Tap, parts: string[][]): boolean {
  if (move.part !== part) return false;
  if (move.result.length === 0) return left === 0;
  return move.result.some(
    (numbers) => numbers.length === parts[part]?.length && numbers[field] === String(left),
  );
}

export const fitsAll = (move: Move, taps: Tap[], parts: string[][]) =>
  taps.every((tap) => fits(move, tap, parts));

/** Whether the taps name every pile that the move lowers. */
function saysAll(move: Move, taps: Tap[], parts: string[][]): boolean {
  const isLowered = (size: string, field: number) => BigInt(move.result[0]?.[field] ?? 0) < BigInt(size);
  return (parts[move.part] ?? []).every(
    (size, field) => !isLowered(size, field) || taps.some((tap) => tap.field === field),
  );
}

interface Props {
  /** A pile, or what has no picture. */
  figure: Figure;
  view: MatchView;
  /** None while it is not the user's turn. */
  moves: Move[];
  taps: Tap[];
  onTaps(taps: Tap[]): void;
  onMove(move: Move): void;
}

export function Pile({ figure, view: { parts }, moves, taps, onTaps, onMove }: Props) {
  const isBeside = (tap: Tap, pile: Omit<Tap, "left">) => tap.part === pile.part && tap.field === pile.field;

  function tapped(tap: Tap) {
    const isRepeated = taps.some((other) => isBeside(other, tap) && other.left === tap.left);
    const together = [...taps.filter((other) => !isBeside(other, tap)), tap];
    const chosen = moves.some((move) => fitsAll(move, together, parts)) ? together : [tap];
    const fitting = moves.filter((move) => fitsAll(move, chosen, parts));
    const [whole, ...others] = fitting.filter((move) => saysAll(move, chosen, parts));
    if (whole && others.length === 0 && (fitting.length === 1 || isRepeated)) onMove(whole);
    else onTaps(chosen);
  }

  function stones(pile: Omit<Tap, "left">) {
    const all = Array.from({ length: Number(figure.text) }, (_, left) => ({ ...pile, left }));
    const usable = all.filter((tap) => moves.some((move) => fits(move, tap, parts)));
    const firstTaken = taps.find((tap) => isBeside(tap, pile))?.left ?? Infinity;
    return all.map((tap) =>
      usable.includes(tap) ? (
        <button
          key={tap.left}
          class={`stone ${tap.left >= firstTaken ? "chosen" : ""}`}
          aria-label={`${figure.label}: leave ${tap.left}`}
          tabIndex={tap === usable.at(-1) ? 0 : -1}
          onClick={() => tapped(tap)}
        />
      ) : (
        <span key={tap.left} class={`stone ${tap.left >= firstTaken ? "chosen" : ""}`} />
      ),
    );
  }

  return (
    <div class="pile">
      <span class="pile-label">
        {figure.label} <strong>{figure.text}</strong>
      </span>
      <div class="stones">{figure.pile && Number(figure.text) <= LARGEST_PILE && stones(figure.pile)}</div>
    </div>
  );
}
