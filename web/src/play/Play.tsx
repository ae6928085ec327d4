// A match: against the solver, against one that errs, or between two people.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Engine } from "../engine/engine";
import { JobStatus, useJob } from "../engine/jobs";
import type { MatchView, Player, Seat, Seating, Sheet, Step } from "../engine/protocol";
import { Rules } from "../Rules";
import { Field } from "./Field";

export interface Opening {
  sheet: Sheet;
  /** The position is read with the definitions above this entry. */
  entry: number;
  position: string;
  seating?: Seating;
}

/** Milliseconds in which the user sees their own move. */
const SOLVERS_PAUSE = 600;
const HINTS = {
  N: "You can win",
  P: "Every move loses against best play. You might try",
  D: "Nobody can force a win. This keeps the draw",
};

const SIDES = { L: "Left", R: "Right" };

const otherThan = (side: Player): Player => (side === "L" ? "R" : "L");

export function Play({ opening, onClose }: { opening: Opening; onClose(): void }) {
  const engine = useMemo(() => new Engine(), []);
  const job = useJob(engine);
  const [view, setView] = useState<MatchView>();
  const [position, setPosition] = useState(opening.position);
  const [matches, setMatches] = useState(0);
  const [isSettingUp, setIsSettingUp] = useState(false);
  const [opponent, setOpponent] = useState("solver");
  const [errs, setErrs] = useState(30);
  const [solver, setSolver] = useState<Seat>(opening.seating?.solverStarts ? 0 : 1);
  // The user's, or between two people the starter's.
  const [side, setSide] = useState<Player>(opening.seating?.side ?? "L");
  const starter = opponent !== "person" && solver === 0 ? otherThan(side) : side;

  async function start(event?: Event) {
    event?.preventDefault();
    const first = await job.run("start", {
      sheet: opening.sheet,
      entry: opening.entry,
      position,
      rightStarts: starter === "R",
    });
    if (!first) return;
    setView(first);
    setMatches((count) => count + 1);
  }

  async function take(step: Step) {
    const next = job.progress ? undefined : await job.run("play", { step });
    if (next) setView(next);
    if (next && step.do === "setUp") setPosition(next.position);
    return next !== undefined;
  }

  const reply = () =>
    take({ do: "solver", errs: opponent === "erring" ? errs : 0, luck: Math.floor(Math.random() * 2 ** 32) });
  const latest = useRef({ start, reply });
  useLayoutEffect(() => void (latest.current = { start, reply }));
  useEffect(() => {
    void latest.current.start();
    return () => engine.stop();
  }, [engine]);

  // Who starts can be changed until somebody has moved.
  const needsOtherStarter = Boolean(view?.player) && view?.history.length === 0 && view.player !== starter;
  useEffect(() => void (needsOtherStarter && latest.current.start()), [needsOtherStarter]);

  const isSolver = (seat: Seat) => opponent !== "person" && seat === solver;
  const isSolversTurn = view?.isOver === false && isSolver(view.turn) && !isSettingUp && !needsOtherStarter;
  useEffect(() => {
    const timer = isSolversTurn ? setTimeout(() => latest.current.reply(), SOLVERS_PAUSE) : undefined;
    return () => clearTimeout(timer);
  }, [view, isSolversTurn]);

  const nameOf = (seat: Seat) =>
    opponent === "person" ? `Player ${seat + 1}` : isSolver(seat) ? "The solver" : "You";
  const seatOf = (place: number) => (place % 2) as Seat;
  const undone = view
    ? view.history.length - view.history.findLastIndex((_, place) => !isSolver(seatOf(place)))
    : 0;
  const isOpen = view?.isOver === false && !isSolversTurn && !isSettingUp && !needsOtherStarter;

  function status({ isOver, winner, ending, turn, player, history }: MatchView) {
    if (isSettingUp) return "Tap a cell to change its piece.";
    if (isOver) {
      const verdict =
        winner === null ? "It is a draw." : nameOf(winner) === "You" ? "You win!" : `${nameOf(winner)} wins.`;
      return ending ? `${verdict} The rule: ${ending}.` : verdict;
    }
    const asSide = player ? `, as ${SIDES[player]}` : "";
    const last = history.at(-1);
    const lead = last && !isSolversTurn ? `${nameOf(seatOf(history.length - 1))}: ${last.words}. ` : "";
    return (
      lead +
      (isSolversTurn
        ? "The solver is thinking…"
        : nameOf(turn) === "You"
          ? `Your move${asSide}.`
          : `${nameOf(turn)} to move${asSide}.`)
    );
  }

  return (
    <main class="play">
      <section class="match" aria-label="The match">
        <div class="match-title">
          <h2>{view?.position ?? position}</h2>
          <button onClick={onClose}>Back</button>
        </div>
        {view && (
          <>
            <p class="status" role="status">
              {status(view)}
            </p>
            {view.review && <p class="review">{view.review.text}</p>}
            <div class="offers">
              <button disabled={!isOpen} onClick={() => take({ do: "hint" })}>
                Hint
              </button>
              <button
                disabled={undone > view.history.length}
                onClick={() => take({ do: "undo", moves: undone })}
              >
                Undo
              </button>
              <button onClick={start}>Start again</button>
              {view.hasBoard && (
                <button aria-pressed={isSettingUp} onClick={() => setIsSettingUp(!isSettingUp)}>
                  {isSettingUp ? "Play from here" : "Set up the board"}
                </button>
              )}
            </div>
            {view.hint && (
              <p class="review" role="status">
                {HINTS[view.hint.outcome]}: {view.hint.move.words}, to {view.hint.move.to}.
              </p>
            )}
            <Field key={matches} {...{ view, isOpen, isSettingUp }} onStep={take} />
            {view.warnings.map((warning) => (
              <p key={warning} class="notice">
                {warning}
              </p>
            ))}
          </>
        )}
        <JobStatus job={job} />
      </section>
      <section class="match-side" aria-label="Rules and settings">
        {view && (
          <>
            <h3>Rules</h3>
            <p>
              Players take turns. {view.hasEndings ? "Unless an ending below decides, whoever" : "Whoever"}{" "}
              cannot move <strong>{view.misere ? "wins" : "loses"}</strong>.
            </p>
            <Rules rules={view.rules} />
          </>
        )}
        <h3>Players</h3>
        <label>
          Against{" "}
          <select value={opponent} onChange={({ currentTarget }) => setOpponent(currentTarget.value)}>
            <option value="solver">the solver</option>
            <option value="erring">a solver that errs</option>
            <option value="person">another person</option>
          </select>
        </label>
        {view?.player && (
          <label>
            {opponent === "person" ? "Player 1 is" : "You are"}{" "}
            <select
              value={side}
              disabled={view.history.length > 0}
              onChange={({ currentTarget }) => setSide(currentTarget.value as Player)}
            >
              <option value="L">Left</option>
              <option value="R">Right</option>
            </select>
          </label>
        )}
        {opponent === "erring" && (
          <label>
            It errs in {errs}% of its moves
            <input
              type="range"
              min={0}
              max={100}
              step={5}
              value={errs}
              onInput={({ currentTarget }) => setErrs(currentTarget.valueAsNumber)}
            />
          </label>
        )}
        {opponent !== "person" && (
          <label>
            <input
              type="checkbox"
              checked={solver === 0}
              disabled={Boolean(view?.history.length)}
              onChange={() => setSolver(solver === 0 ? 1 : 0)}
            />{" "}
            The solver starts
          </label>
        )}
        <h3>Start</h3>
        <form class="inline" onSubmit={start}>
          <input
            aria-label="The position to start from"
            value={position}
            autocapitalize="off"
            spellcheck={false}
            onInput={({ currentTarget }) => setPosition(currentTarget.value)}
          />
          <button>Play</button>
        </form>
        {Boolean(view?.history.length) && <h3>Moves so far</h3>}
        <ol class="history">
          {view?.history.map(({ words, to }, place) => (
            <li key={place} class={view.review?.number === place + 1 ? "mistake" : ""}>
              {nameOf(seatOf(place))}: {words} <span class="quiet">→ {to}</span>
            </li>
          ))}
        </ol>
      </section>
    </main>
  );
}
