// Many small targets share one stop of the Tab key, and the arrow keys move among them.

const DIRECTIONS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** A target in line is preferred to one this many times nearer but off to the side. */
const SIDEWAYS_COST = 4;

function centre(element: Element): [number, number] {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** Gives the focus to the nearest element in an arrow key's direction that matches `targets`. */
export function followArrow(event: KeyboardEvent, targets: string): void {
  const direction = DIRECTIONS[event.key];
  const { target: from, currentTarget: area } = event;
  if (
    !direction ||
    !((from instanceof HTMLElement || from instanceof SVGElement) && area instanceof Element) ||
    !from.matches(targets)
  )
    return;
  event.preventDefault();
  const [[x, y], [across, down]] = [centre(from), direction];
  let best = { cost: Infinity, to: from };
  for (const to of area.querySelectorAll<HTMLElement | SVGElement>(targets)) {
    const [toX, toY] = centre(to);
    const ahead = (toX - x) * across + (toY - y) * down;
    const cost = ahead + SIDEWAYS_COST * Math.abs((toX - x) * down + (toY - y) * across);
    if (ahead > 1 && cost < best.cost) best = { cost, to };
  }
  from.tabIndex = -1;
  best.to.tabIndex = 0;
  best.to.focus();
}
