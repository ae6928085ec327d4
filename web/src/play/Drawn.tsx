// A board, set or graph as the library draws it, with a button made of each spot that can be tapped.

import { useLayoutEffect, useRef } from "preact/hooks";
import { followArrow } from "../arrows";

export interface Marks {
  isTappable(place: number): boolean;
  isChosen(place: number): boolean;
}

const SPOT = "[data-place]";
const BUTTON = "[role=button]";

export function Drawn({ svg, marks, onTap }: { svg: string; marks: Marks; onTap(place: number): void }) {
  const holder = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    let isFirst = true;
    for (const spot of holder.current?.querySelectorAll<SVGElement>(SPOT) ?? []) {
      const place = Number(spot.dataset.place);
      const button = {
        role: "button",
        "aria-label": spot.dataset.name ?? "",
        "aria-pressed": String(marks.isChosen(place)),
        tabindex: isFirst ? "0" : "-1",
      };
      for (const [name, value] of Object.entries(button)) {
        if (marks.isTappable(place)) spot.setAttribute(name, value);
        else spot.removeAttribute(name);
      }
      isFirst &&= !marks.isTappable(place);
      spot.classList.toggle("chosen", marks.isChosen(place));
    }
    const picture = holder.current?.querySelector("svg");
    picture?.style.setProperty("--width", picture.getAttribute("width"));
  });

  function tap(event: Event) {
    const spot = event.target instanceof Element ? event.target.closest<SVGElement>(BUTTON) : null;
    if (!spot) return;
    event.preventDefault();
    onTap(Number(spot.dataset.place));
  }

  return (
    <div
      ref={holder}
      class="drawn"
      onClick={tap}
      onKeyDown={(event) =>
        event.key === "Enter" || event.key === " " ? tap(event) : followArrow(event, BUTTON)
      }
      // The library escapes all that the user wrote.
      dangerouslySetInnerHTML={{ __html: svg }}
    />
  );
}
