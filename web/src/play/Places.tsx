// Pieces that move from place to place: on a board, on a strip or on a graph.

import { Graph, layout } from "@dagrejs/dagre";
import type { CSSProperties, ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { followArrow } from "../arrows";
import type { Drawing, Move, Pair } from "../engine/protocol";

interface Props<Kind> {
  drawing: Extract<Drawing, { kind: Kind }>;
  moves: Move[];
  onMove(move: Move): void;
}

interface Hop {
  from?: string;
  to?: string;
  move: Move;
}

interface Look {
  label: string;
  pieces: number;
  style?: CSSProperties;
  content?: ComponentChildren;
}

/** Gives what draws a place. Tap a piece and then its goal, or just the goal if only one piece can go there. */
function usePlaces(hops: Hop[], onMove: (move: Move) => void) {
  const [picked, setPicked] = useState<string>();
  const held = hops.some(({ from }) => from === picked) ? picked : undefined;
  const hasChoice = new Set(hops.map(({ from }) => from)).size > 1;
  return (place: string, { label, pieces, style, content }: Look) => {
    const arriving = hops.filter(({ from, to }) => to === place && (held ?? from) === from);
    const isMovable = hasChoice && hops.some(({ from }) => from === place);
    const isClear =
      new Set(arriving.map(({ from }) => from)).size === 1 && (held !== undefined || !isMovable);
    const goal = isClear ? arriving[0] : undefined;
    const looks = `place ${pieces > 0 ? "occupied" : ""} ${goal ? "goal" : ""} ${held === place ? "held" : ""}`;
    if (!goal && !isMovable)
      return (
        <span key={place} class={looks} style={style}>
          {content}
        </span>
      );
    const act = () => {
      setPicked(goal || held === place ? undefined : place);
      if (goal) onMove(goal.move);
    };
    return (
      <button
        key={place}
        class={looks}
        style={style}
        aria-label={`${goal ? "Move to" : "Pick up at"} ${label}`}
        onClick={act}
      >
        {content}
      </button>
    );
  };
}

const upTo = (end: number) => Array.from({ length: end + 1 }, (_, number) => number);
const arrows = (event: KeyboardEvent) => followArrow(event, "button.place");

export function Board({ drawing: { axes, end, piece }, moves, onMove }: Props<"board">) {
  // The board keeps its size as the piece nears the corner.
  const [size, setSize] = useState(end);
  if (end[0] > size[0] || end[1] > size[1]) setSize([Math.max(end[0], size[0]), Math.max(end[1], size[1])]);
  const square = usePlaces(
    moves.map((move) => ({ from: piece.join(), to: move.result[0]?.join(), move })),
    onMove,
  );
  return (
    <div class="board" style={{ "--columns": size[0] + 2, "--rows": size[1] + 2 }} onKeyDown={arrows}>
      <span class="ruler">
        {axes[1]}\{axes[0]}
      </span>
      {upTo(size[0]).map((x) => (
        <span key={x} class="ruler">
          {x}
        </span>
      ))}
      {upTo(size[1]).flatMap((y) => [
        <span key={`row ${y}`} class="ruler">
          {y}
        </span>,
        ...upTo(size[0]).map((x) =>
          square(`${x},${y}`, { label: `(${x}, ${y})`, pieces: Number(piece.join() === `${x},${y}`) }),
        ),
      ])}
    </div>
  );
}

export function Strip({ drawing: { end, coins }, moves, onMove }: Props<"strip">) {
  const [last, setLast] = useState(end);
  if (end > last) setLast(end);
  const before = coins.map(String);
  const hop = (move: Move) => {
    const after = move.result.flat();
    const [left, reached] = [
      before.filter((coin) => !after.includes(coin)),
      after.filter((coin) => !before.includes(coin)),
    ];
    return left.length === 1 && reached.length === 1 ? { from: left[0], to: reached[0], move } : [];
  };
  const square = usePlaces(moves.flatMap(hop), onMove);
  return (
    <div class="strip" onKeyDown={arrows}>
      {upTo(last).map((number) => (
        <div key={number}>
          {square(String(number), { label: `square ${number}`, pieces: Number(coins.includes(number)) })}
          <span class="ruler">{number}</span>
        </div>
      ))}
    </div>
  );
}

const VERTEX = 56;

function laidOut(count: number, links: Pair[]) {
  const graph = new Graph().setGraph({ nodesep: 36, ranksep: 44, marginx: 30, marginy: 10 });
  for (const vertex of upTo(count - 1)) graph.setNode(String(vertex), { width: VERTEX, height: VERTEX });
  for (const [from, to] of links) if (from !== to) graph.setEdge(String(from), String(to), {});
  layout(graph);
  type Point = { x: number; y: number };
  const centre = (vertex: number) => graph.node(String(vertex)) as Point;
  const rim = ({ x, y }: Point, towards: Point) => {
    const angle = Math.atan2(towards.y - y, towards.x - x);
    return { x: x + (VERTEX / 2) * Math.cos(angle), y: y + (VERTEX / 2) * Math.sin(angle) };
  };
  const course = ([from, to]: Pair) => {
    const { x, y } = centre(from);
    if (from === to) return `M${x + 24},${y - 14} c38,-18 38,46 0,28`;
    const inner = (graph.edge(String(from), String(to)).points as Point[]).slice(1, -1);
    const points = [
      rim(centre(from), inner[0] ?? centre(to)),
      ...inner,
      rim(centre(to), inner.at(-1) ?? centre(from)),
    ];
    return `M${points.map((point) => `${point.x},${point.y}`).join(" ")}`;
  };
  const { width = 1, height = 1 } = graph.graph() as { width?: number; height?: number };
  return { width, height, centre, courses: links.map(course) };
}

export function Network({ drawing: { vertices, arrows: links, tokens }, moves, onMove }: Props<"graph">) {
  const { width, height, centre, courses } = useMemo(
    () => laidOut(vertices.length, links),
    [vertices, links],
  );
  const vertex = usePlaces(
    moves.map((move) => ({ from: String(tokens[move.part]), to: move.result[0]?.[0], move })),
    onMove,
  );
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  return (
    <div class="network" style={{ "--shape": width / height, maxWidth: 1.6 * width }} onKeyDown={arrows}>
      <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
        <marker
          id="barb"
          viewBox="0 0 10 10"
          refX="9"
          refY="5"
          markerWidth="6"
          markerHeight="6"
          orient="auto"
        >
          <path d="M0,0 10,5 0,10z" />
        </marker>
        {courses.map((course) => (
          <path key={course} class="arrow" d={course} marker-end="url(#barb)" />
        ))}
      </svg>
      {vertices.map((label, place) => {
        const pieces = tokens.filter((token) => token === place).length;
        const style = {
          left: share(centre(place).x, width),
          top: share(centre(place).y, height),
          width: share(VERTEX, width),
        };
        return vertex(String(place), {
          label,
          pieces,
          style,
          content: pieces > 1 ? `${label} ×${pieces}` : label,
        });
      })}
    </div>
  );
}
