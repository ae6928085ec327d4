// The text of the open file.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Sheet, Stretch, Underline } from "../engine/protocol";
import { analyse, language, setTokens } from "./language";

interface Props {
  sheet: Sheet;
  /** What running the text has found. */
  underlines: Underline[];
  /** A stretch to select. */
  sought?: Stretch;
  onEdit(text: string): void;
  onCursor(place: number): void;
}

/** A slip that is mended within this many milliseconds is never underlined. */
const UNDERLINE_DELAY = 350;

export function Editor(props: Props) {
  const { sheet, underlines, sought } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const latest = useRef(props);
  useLayoutEffect(() => void (latest.current = props));
  const [analysed, setAnalysed] = useState<{ text: string; underlines: Underline[] }>();

  useLayoutEffect(() => {
    const extensions = [
      lineNumbers(),
      highlightActiveLine(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      language,
      placeholder("take 1, 2\nsolve 10"),
      EditorView.lineWrapping,
      EditorState.tabSize.of(2),
      EditorView.contentAttributes.of({ "aria-label": "Rules and questions", tabindex: "0" }),
      EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
        if (docChanged || selectionSet) latest.current.onCursor(state.selection.main.head);
        if (docChanged) latest.current.onEdit(state.doc.toString());
      }),
    ];
    const view = new EditorView({
      doc: latest.current.sheet.text,
      parent: parent.current ?? undefined,
      extensions,
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useEffect(() => {
    const isCurrent = () => editor.current?.state.doc.toString() === sheet.text;
    void analyse(sheet, isCurrent).then((found) => {
      if (!found || !isCurrent()) return;
      editor.current?.dispatch({ effects: setTokens.of(found.tokens) });
      setAnalysed({ text: sheet.text, underlines: found.underlines });
    });
  }, [sheet]);

  useEffect(() => {
    const timer = setTimeout(() => {
      const view = editor.current;
      if (!view || view.state.doc.toString() !== analysed?.text) return;
      const all = new Map(
        [...underlines, ...analysed.underlines].map((each) => [`${each.from} ${each.message}`, each]),
      );
      view.dispatch(
        setDiagnostics(
          view.state,
          [...all.values()].filter(({ to }) => to <= view.state.doc.length),
        ),
      );
    }, UNDERLINE_DELAY);
    return () => clearTimeout(timer);
  }, [analysed, underlines]);

  useEffect(() => {
    if (!sought || sought.to > (editor.current?.state.doc.length ?? 0)) return;
    editor.current?.dispatch({
      selection: { anchor: sought.to },
      effects: EditorView.scrollIntoView(sought.from, { y: "center" }),
    });
    editor.current?.focus();
  }, [sought]);

  return <div class="editor" ref={parent} />;
}
