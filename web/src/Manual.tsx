// The manual's pages, whose examples open in the worksheet.

import { Marked, type Token, type Tokens } from "marked";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { TextFile } from "./files/store";

const SOURCES = import.meta.glob<string>(["../../docs/*.md", "!**/{architecture,performance}.md"], {
  query: "?raw",
  import: "default",
  eager: true,
});
const FIRST = [
  "tutorial",
  "playground",
  "language",
  "boards",
  "partizan",
  "games",
  "proofs",
  "scale",
  "sheets",
];
const rank = (name: string) => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
const PAGES = Object.entries(SOURCES)
  .map(([path, text]) => ({
    name: /([\w-]+)\.md$/.exec(path)?.[1] ?? "",
    title: /^# (.*)/.exec(text)?.[1] ?? "",
    text,
  }))
  .toSorted((a, b) => rank(a.name) - rank(b.name));

const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

const markdown = new Marked({
  renderer: {
    heading({ tokens, depth, text }) {
      return `<h${depth + 1} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth + 1}>`;
    },
    // Only links within the manual lead anywhere, as the page makes no request.
    link({ href, tokens }) {
      const isInner = href.startsWith("#") || PAGES.some(({ name }) => href.startsWith(`${name}.md`));
      const words = this.parser.parseInline(tokens);
      return isInner ? `<a href="#" data-page="${href}">${words}</a>` : words;
    },
    image: () => "",
  },
});

function exampleIn(token: Token): string | undefined {
  const { type, lang, text } = token as Tokens.Code;
  if (type !== "code" || (lang !== "game" && lang !== "repl")) return undefined;
  return lang === "game" ? text : [...text.matchAll(/^> (.*)$/gm)].map(([, line]) => line).join("\n");
}

export function Manual({ onOpen }: { onOpen(file: TextFile): void }) {
  const [place, setPlace] = useState({ name: "tutorial", anchor: "" });
  const article = useRef<HTMLElement>(null);
  const tokens = useMemo(
    () => markdown.lexer(PAGES.find(({ name }) => name === place.name)?.text ?? ""),
    [place.name],
  );

  useLayoutEffect(() => {
    (
      document.getElementById(place.anchor) ?? article.current?.parentElement?.firstElementChild
    )?.scrollIntoView({ block: place.anchor ? "start" : "end" });
    for (const wide of article.current?.querySelectorAll<HTMLElement>("pre, table") ?? []) wide.tabIndex = 0;
  }, [place]);

  function follow(event: MouseEvent) {
    const address =
      event.target instanceof Element
        ? event.target.closest<HTMLElement>("[data-page]")?.dataset.page
        : undefined;
    if (address === undefined) return;
    event.preventDefault();
    const [file, anchor = ""] = address.split("#");
    setPlace({ name: file?.replace(".md", "") || place.name, anchor });
  }

  return (
    <main class="manual">
      <nav aria-label="Pages of the manual">
        {PAGES.map(({ name, title }) => (
          <button
            key={name}
            aria-current={name === place.name && "page"}
            onClick={() => setPlace({ name, anchor: "" })}
          >
            {title}
          </button>
        ))}
      </nav>
      <article ref={article} onClick={follow}>
        {tokens.map((token, index) => {
          const example = exampleIn(token);
          return (
            <div key={index} class={example ? "example" : undefined}>
              <div dangerouslySetInnerHTML={{ __html: markdown.parser([token]) }} />
              {example && (
                <button class="main" onClick={() => onOpen({ name: "example.game", text: `${example}\n` })}>
                  Run
                </button>
              )}
            </div>
          );
        })}
      </article>
    </main>
  );
}
