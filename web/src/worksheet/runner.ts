// Answers a sheet as it is typed. What an edit leaves alone is not worked out again.

import { Engine, Stopped, messageOf } from "../engine/engine";
import type { Entry, Outcome, Sheet } from "../engine/protocol";

/** Milliseconds for each question, before it yields to the others. */
const DEADLINE = 600;
/** Some work, such as sorting, cannot look at the clock. */
const PATIENCE = 4000;
const MOST_KEPT = 500;

export type Result = Outcome | { state: "failed"; message: string };

export interface Item extends Entry {
  /** Absent while it waits its turn. */
  result?: Result;
  /** What the same words last gave, under other rules. */
  stale?: Result;
}

export interface Snapshot {
  sheet: Sheet;
  items: Item[];
  failure?: string;
}

function failed(error: unknown): Result {
  return error instanceof Stopped ? { state: "paused" } : { state: "failed", message: messageOf(error) };
}

export class Runner {
  readonly #engine = new Engine();
  /** By an entry's key. With a `text`, the result holds only for that. */
  readonly #results = new Map<string, { result: Result; text?: string }>();
  #lastByCode = new Map<string, Result>();
  #wanted?: Sheet;
  #shown?: { sheet: Sheet; entries: Entry[] };
  #imports = "";

  constructor(readonly publish: (snapshot: Snapshot) => void) {}

  /** The entry at the cursor comes first. */
  async answer(sheet: Sheet, cursor: number): Promise<void> {
    this.#wanted = sheet;
    const watch = { patience: PATIENCE, isWanted: () => this.#wanted === sheet };
    let entries: Entry[];
    try {
      entries = await this.#engine.call("open", { sheet }, { ...watch, patience: 5 * PATIENCE });
    } catch (error) {
      if (watch.isWanted()) this.publish({ sheet, items: [], failure: messageOf(error) });
      return;
    }
    if (!watch.isWanted()) return;
    this.#show(sheet, entries);
    const first = Math.max(
      0,
      entries.findLastIndex(({ from }) => from <= cursor),
    );
    for (const [place, entry] of [...entries.entries()]
      .slice(first)
      .concat([...entries.entries()].slice(0, first))) {
      if (this.#known(entry, sheet)) continue;
      const result = await this.#engine
        .call("answer", { sheet, entry: place, deadline: DEADLINE }, watch)
        .catch(failed);
      if (!watch.isWanted()) return;
      this.record(entry, sheet, result);
    }
  }

  record(entry: Entry, sheet: Sheet, result: Result): void {
    if (JSON.stringify(sheet.files) !== this.#imports) return;
    const namesPlaces = result.state === "waiting" || (result.state === "answered" && result.namesPlaces);
    this.#results.set(entry.key, { result, text: namesPlaces ? sheet.text : undefined });
    if (result.state === "answered") this.#lastByCode.set(entry.code, result);
    this.#publish();
  }

  forgetStale(): void {
    this.#lastByCode.clear();
  }

  #known(entry: Entry, sheet: Sheet): Result | undefined {
    const known = this.#results.get(entry.key);
    return (known?.text ?? sheet.text) === sheet.text ? known?.result : undefined;
  }

  #show(sheet: Sheet, entries: Entry[]): void {
    const imports = JSON.stringify(sheet.files);
    if (imports !== this.#imports) this.#results.clear();
    this.#imports = imports;
    const keys = new Set(entries.map(({ key }) => key));
    for (const key of this.#results.keys()) {
      if (this.#results.size > MOST_KEPT && !keys.has(key)) this.#results.delete(key);
    }
    const codes = new Set(entries.map(({ code }) => code));
    this.#lastByCode = new Map([...this.#lastByCode].filter(([code]) => codes.has(code)));
    this.#shown = { sheet, entries };
    this.#publish();
  }

  #publish(): void {
    if (!this.#shown) return;
    const { sheet, entries } = this.#shown;
    const item = (entry: Entry) => ({
      ...entry,
      result: this.#known(entry, sheet),
      stale: this.#lastByCode.get(entry.code),
    });
    this.publish({ sheet, items: entries.map(item) });
  }
}
