// Colour, completion and help, all from the library.

import { autocompletion } from "@codemirror/autocomplete";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip } from "@codemirror/view";
import { Engine } from "../engine/engine";
import type { Calls, Sheet } from "../engine/protocol";

const engine = new Engine();
const patience = 10_000;

/** The editor does without any of these that fails. */
function ask<Name extends keyof Calls>(name: Name, operands: Calls[Name][0], isWanted?: () => boolean) {
  return engine.call(name, operands, { patience, isWanted }).catch(() => undefined);
}

export const analyse = (sheet: Sheet, isWanted: () => boolean) => ask("analyse", { sheet }, isWanted);

export const setTokens = StateEffect.define<Calls["analyse"][1]["tokens"]>();

const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, change) {
    const tokens = change.effects.findLast((effect) => effect.is(setTokens))?.value;
    if (!tokens) return marks.map(change.changes);
    return Decoration.set(
      tokens.map(({ from, to, kind }) => Decoration.mark({ class: `token-${kind}` }).range(from, to)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

const completion = autocompletion({
  icons: false,
  // Enter ends a line, unless the user has picked a word.
  selectOnOpen: false,
  override: [
    async (context) => {
      const isInComment = context.matchBefore(/#.*/) !== null;
      if (isInComment || !(context.explicit || context.matchBefore(/\p{L}[\p{L}\d_]+/u))) return null;
      const found = await ask("complete", { text: context.state.doc.toString(), place: context.pos });
      return found
        ? { from: found.from, options: found.words.map((label) => ({ label })), validFor: /^[\p{L}\d_]*$/u }
        : null;
    },
  ],
});

const help = hoverTooltip(async (view, place) => {
  const text = await ask("hover", { text: view.state.doc.toString(), place });
  if (!text) return null;
  const dom = Object.assign(document.createElement("pre"), { className: "hover-help", textContent: text });
  return { pos: place, create: () => ({ dom }) };
});

export const language: Extension = [colours, completion, help];
