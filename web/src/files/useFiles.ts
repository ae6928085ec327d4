// The file that is open, and the others.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { messageOf } from "../engine/engine";
import type { Sheet } from "../engine/protocol";
import { WELCOME } from "../examples";
import { fileInLink } from "./links";
import * as store from "./store";
import type { OpenFile, TextFile } from "./store";

export interface Files {
  file: OpenFile;
  /** It changes whenever another file takes the editor's place. */
  opening: number;
  others: OpenFile[];
  notice?: string;
  say(notice?: string): void;
  edit(text: string): void;
  open(file: TextFile): void;
  /** The same, but it is stored at once, so that others can import it. */
  add(file: TextFile): void;
  rename(name: string): void;
  remove(): void;
}

/** Unless it imports, a sheet does not change when another file does. */
export function sheetOf({ name, text }: TextFile, others: TextFile[]): Sheet {
  const importable = /import/i.test(text) ? others : [];
  return { name, text, files: Object.fromEntries(importable.map((other) => [other.name, other.text])) };
}

const UNSTORED = "This browser is not storing your text. Use File, Save to keep it.";

/** The editor has only one kind of line end. */
const arriving = ({ name, text }: TextFile) => store.arriving({ name, text: text.replace(/\r\n?/g, "\n") });

function fromLink(): { file?: OpenFile; isPractice?: boolean; notice?: string } {
  try {
    const file = fileInLink(location.hash);
    // Otherwise a reload would bring the link's text back over later edits.
    if (file) history.replaceState(null, "", location.href.split("#")[0]);
    return { file: file && arriving(file), isPractice: file?.isPractice };
  } catch (error) {
    return { notice: messageOf(error) };
  }
}

export function useFiles(onOpen: (isPractice: boolean) => void): Files {
  const [state, setState] = useState(() => {
    const { file, notice, isPractice = false } = fromLink();
    const first = file ?? store.lastOpen() ?? arriving(WELCOME);
    store.rememberInTab(first);
    return { file: first, notice, isPractice, opening: 0, listing: 0 };
  });
  // Several changes may come before the next render.
  const latest = useRef(state);
  const isUnstored = useRef(false);

  const actions = useMemo(() => {
    const change = (next: Partial<typeof state>) => {
      latest.current = { ...latest.current, ...next };
      if (next.file) store.rememberInTab(next.file);
      setState(latest.current);
    };
    const keep = (file: OpenFile) => {
      const kept = store.keep(file);
      isUnstored.current = kept.stored !== kept.text;
      change({ file: kept });
      if (isUnstored.current) change({ notice: UNSTORED });
      else if (kept.name !== file.name)
        change({ notice: `Another tab has changed ${file.name}, so your text here is now ${kept.name}.` });
    };
    const show = (file: OpenFile, isPractice = false) => {
      if (isUnstored.current && !confirm(`${UNSTORED} Leave it all the same?`)) return false;
      isUnstored.current = false;
      change({ file, isPractice, notice: undefined, opening: latest.current.opening + 1 });
      return true;
    };
    return {
      show,
      say: (notice?: string) => change({ notice }),
      edit: (text: string) => keep({ ...latest.current.file, text }),
      open: (file: TextFile) => void show(arriving(file)),
      add: (file: TextFile) => void (show(arriving(file)) && keep(latest.current.file)),
      rename(name: string) {
        const old = latest.current.file;
        if (name === old.name) return;
        if (store.isTaken(name)) return change({ notice: `You already have a file named ${name}.` });
        keep({ name, text: old.text });
        if (!isUnstored.current && !store.isChangedElsewhere(old)) store.remove(old.name);
      },
      remove() {
        if (!store.isChangedElsewhere(latest.current.file)) store.remove(latest.current.file.name);
        show(store.storedFiles()[0] ?? arriving(WELCOME));
      },
      noticeOtherTab() {
        const { file, listing } = latest.current;
        change({ listing: listing + 1 });
        if (file.stored !== undefined && store.isTaken(file.name) && store.isChangedElsewhere(file))
          keep(file);
      },
    };
  }, []);

  useEffect(() => {
    const listening = new AbortController();
    const followLink = () => {
      const { file, notice, isPractice } = fromLink();
      if (file) actions.show(file, isPractice);
      else if (notice) actions.say(notice);
    };
    addEventListener("hashchange", followLink, listening);
    addEventListener("storage", actions.noticeOtherTab, listening);
    addEventListener("beforeunload", (event) => isUnstored.current && event.preventDefault(), listening);
    return () => listening.abort();
  }, [actions]);

  const { file, opening, listing, notice, isPractice } = state;
  const others = useMemo(
    () => store.storedFiles().filter((other) => other.name !== file.name),
    // oxlint-disable-next-line react/exhaustive-deps -- storage changes only when one of these does
    [file.name, opening, listing],
  );
  useEffect(() => onOpen(isPractice), [opening, isPractice, onOpen]);
  return { ...actions, file, opening, others, notice };
}
