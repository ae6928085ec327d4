// The user's files, in the browser's storage. Nothing here overwrites a text that this tab has not seen.
//
// Format 1: `grundy.file.NAME` in local storage, and `grundy.tab` in session storage, each hold
// `{"version": 1, "name": …, "text": …, "time": …}`. The tab's also has `stored`, the text that it last saw there.

const VERSION = 1;
const PREFIX = "grundy.file.";
const TAB = "grundy.tab";

export interface TextFile {
  name: string;
  text: string;
}

export interface OpenFile extends TextFile {
  /** What storage held under its name when this tab last looked. An example that nobody has edited has none. */
  stored?: string;
}

type Stored = OpenFile & { version: number; time: number };

/** Storage may be forbidden or full, and may hold what a later release wrote. */
function read(storage: () => Storage, key: string): Stored | undefined {
  try {
    const found = JSON.parse(storage().getItem(key) ?? "null") as Stored | null;
    return found?.version === VERSION && typeof found.name === "string" && typeof found.text === "string"
      ? found
      : undefined;
  } catch {
    return undefined;
  }
}

function write(storage: () => Storage, key: string, file: OpenFile): boolean {
  try {
    storage().setItem(key, JSON.stringify({ version: VERSION, ...file, time: Date.now() }));
    return true;
  } catch {
    return false;
  }
}

function keys(): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

const storedText = (name: string) => read(() => localStorage, PREFIX + name)?.text;

/** The latest first. */
export function storedFiles(): OpenFile[] {
  const files = keys().flatMap((key) => read(() => localStorage, key) ?? []);
  return files.toSorted((a, b) => b.time - a.time).map(({ name, text }) => ({ name, text, stored: text }));
}

export const isTaken = (name: string) => keys().includes(PREFIX + name);

function freeName(name: string): string {
  const stem = name.replace(/(_\d+)?\.game$/i, "");
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${stem}_${number}.game`;
  return free;
}

/** A text from elsewhere, under a name that displaces nothing. */
export function arriving({ name, text }: TextFile): OpenFile {
  return storedText(name) === text ? { name, text, stored: text } : { name: freeName(name), text };
}

export const isChangedElsewhere = (file: OpenFile) => storedText(file.name) !== file.stored;

/** Stores it, under a new name if another tab has changed it. Its `stored` stays as it was if that fails. */
export function keep(file: OpenFile): OpenFile {
  const mayReplace = isTaken(file.name) && file.stored !== undefined && !isChangedElsewhere(file);
  const kept = { name: mayReplace ? file.name : freeName(file.name), text: file.text };
  return write(() => localStorage, PREFIX + kept.name, kept) ? { ...kept, stored: kept.text } : file;
}

export function remove(name: string): void {
  if (isTaken(name)) localStorage.removeItem(PREFIX + name);
}

export const rememberInTab = (file: OpenFile) => write(() => sessionStorage, TAB, file);

export function lastOpen(): OpenFile | undefined {
  const own = read(() => sessionStorage, TAB);
  if (!own) return storedFiles()[0];
  const file = { name: own.name, text: own.text, stored: own.stored };
  return file.stored !== undefined && isChangedElsewhere(file) ? keep(file) : file;
}
