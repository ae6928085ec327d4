// Stones in piles. Tapping one takes it, with those to its right, or splits the pile there.

import { followArrow } from "../arrows";
import type { MatchView, Move, Row } from "../engine/protocol";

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
  rows: Row[];
  view: MatchView;
  /** None while it is not the user's turn. */
  moves: Move[];
  taps: Tap[];
  onTaps(taps: Tap[]): void;
  onMove(move: Move): void;
}

export function Piles({ rows, view: { parts }, moves, taps, onTaps, onMove }: Props) {
  const piles = parts.flatMap((numbers, part) => numbers.map((_, field) => ({ part, field })));
  const numbered = rows.filter((row) => !row.isLast);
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

  function stones(row: Row, pile: Omit<Tap, "left">) {
    const all = Array.from({ length: Number(row.size) }, (_, left) => ({ ...pile, left }));
    const usable = all.filter((tap) => moves.some((move) => fits(move, tap, parts)));
    const firstTaken = taps.find((tap) => isBeside(tap, pile))?.left ?? Infinity;
    return all.map((tap) =>
      usable.includes(tap) ? (
        <button
          key={tap.left}
          class={`stone ${tap.left >= firstTaken ? "chosen" : ""}`}
          aria-label={`${row.label}: leave ${tap.left}`}
          tabIndex={tap === usable.at(-1) ? 0 : -1}
          onClick={() => tapped(tap)}
        />
      ) : (
        <span key={tap.left} class={`stone ${tap.left >= firstTaken ? "chosen" : ""}`} />
      ),
    );
  }

  return (
    <div class="piles" onKeyDown={(event) => followArrow(event, "button.stone")}>
      {rows.slice(0, LARGEST_PILE).map((row, place) => {
        const pile = piles[numbered.indexOf(row)];
        return (
          <div class="pile" key={place}>
            <span class="pile-label">
              {row.label} <strong>{row.size ?? row.text}</strong>
            </span>
            <div class="stones">{pile && Number(row.size) <= LARGEST_PILE && stones(row, pile)}</div>
          </div>
        );
      })}
    </div>
  );
}
