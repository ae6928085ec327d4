// The course sheets, and every built-in game.

import { useEffect, useState } from "preact/hooks";
import { Engine, messageOf } from "./engine/engine";
import type { BuiltIn } from "./engine/protocol";
import { SHEETS } from "./examples";
import type { TextFile } from "./files/store";
import type { Opening } from "./play/Play";
import { Rules } from "./Rules";

let builtIns: Promise<BuiltIn[]> | undefined;

function listBuiltIns(): Promise<BuiltIn[]> {
  const engine = new Engine();
  return engine.call("gallery", {}).finally(() => engine.stop());
}

/** The rules under a name of the user's, without the claims that a change would make false. */
function variantOf({ rules, tabled, position }: BuiltIn): TextFile {
  const name = /^game (\w+)/m.exec(rules)?.[1] ?? "game";
  const own = rules.split("\n").filter((line) => !/^(# |\s*claim\b)/.test(line));
  const renamed = (text: string) => text.replace(/^\w+/, `my_${name}`);
  const text = own.join("\n").replace(/^game /m, "game my_");
  return {
    name: `my_${name}.game`,
    text: `${text}\n\n${renamed(position)}\n${tabled ? `table ${renamed(tabled)}\n` : ""}`,
  };
}

const titleOf = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export function Gallery({
  onOpen,
  onPlay,
}: {
  onOpen(file: TextFile): void;
  onPlay(opening: Opening): void;
}) {
  const [games, setGames] = useState<BuiltIn[] | string>("Loading…");
  useEffect(
    () => void (builtIns ??= listBuiltIns()).then(setGames, (error) => setGames(messageOf(error))),
    [],
  );
  const play = ({ position }: BuiltIn) =>
    onPlay({ sheet: { name: "", text: "", files: {} }, entry: 0, position });
  return (
    <main class="gallery">
      <h2>Worked sheets</h2>
      <div class="tiles">
        {SHEETS.map((sheet) => (
          <article key={sheet.name} class="card">
            <h3>{sheet.title}</h3>
            <p>{sheet.summary}</p>
            <div class="offers">
              <button class="main" onClick={() => onOpen(sheet)}>
                Open
              </button>
            </div>
          </article>
        ))}
      </div>
      <h2>Games</h2>
      {typeof games === "string" ? (
        <p class="quiet">{games}</p>
      ) : (
        <div class="tiles">
          {games.map((game) => (
            <article key={game.name} class="card" data-game={game.name}>
              <h3>{titleOf(game.name)}</h3>
              <Rules rules={game.rules} />
              <div class="offers">
                <button class="main" onClick={() => play(game)}>
                  Play
                </button>
                <button onClick={() => onOpen(variantOf(game))}>Change the rules</button>
              </div>
            </article>
          ))}
        </div>
      )}
    </main>
  );
}
