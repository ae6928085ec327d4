// The messages that `web/engine` reads and writes. Places count UTF-16 units; a position's numbers are text.

export interface Sheet {
  name: string;
  text: string;
  /** The other files, which it may import. */
  files: Record<string, string>;
}

export interface Stretch {
  from: number;
  to: number;
}

export interface Underline extends Stretch {
  severity: "error" | "warning";
  message: string;
}

/** One statement, or the clauses of one game. */
export interface Entry extends Stretch {
  line: number;
  code: string;
  headings: string[];
  /** The same wherever the entry means the same. */
  key: string;
}

export type Player = "L" | "R";

/** How a `play` statement asks a match to begin. */
export interface Seating {
  solverStarts: boolean;
  side: Player | null;
}

export interface Answer {
  kind: "value" | "report" | "working" | "match" | "table" | "formula" | "other";
  /** Absent if it is too long to show. */
  html: string | null;
  position?: string;
  seating?: Seating;
}

export type Outcome =
  | { state: "paused" }
  | { state: "waiting"; line: number }
  | {
      state: "answered";
      answers: Answer[];
      /** Those of a question on a sheet, with its values put in. */
      headings: string[];
      underlines: Underline[];
      /** Then it holds only for this very text. */
      namesPlaces: boolean;
      /** As the command line's exit status. */
      status: number;
      passed: number;
    };

export interface BuiltIn {
  name: string;
  /** With its parameters chosen. Absent if it has no table. */
  tabled: string | null;
  position: string;
  rules: string;
}

export interface Played {
  words: string;
  to: string;
}

export interface Move extends Played {
  part: number;
  /** The numbers of each part that takes that one's place. */
  result: string[][];
  /** What it touches: each is a figure and a place in that, with a space between. */
  spots: string[];
}

export interface Figure {
  label: string;
  /** A pile's size, or what has no picture. */
  text?: string;
  pile?: { part: number; field: number };
  svg?: string;
}

/** The first player is 0. */
export type Seat = 0 | 1;

export interface MatchView {
  position: string;
  parts: string[][];
  figures: Figure[];
  /** Then it can be set up by tapping. */
  hasBoard: boolean;
  rules: string;
  misere: boolean;
  turn: Seat;
  /** In a partizan game, whose moves the seat to move has. */
  player: Player | null;
  isOver: boolean;
  /** After a draw too, there is none. */
  winner: Seat | null;
  /** The named ending that has decided it. */
  ending: string | null;
  hasEndings: boolean;
  moves: Move[];
  hasMoreMoves: boolean;
  history: Played[];
  hint: { outcome: "P" | "N" | "D"; move: Played } | null;
  /** With the number of the move at which the game was lost. */
  review: { text: string; number: number | null } | null;
  warnings: string[];
}

export type Step =
  | { do: "move"; place: number }
  | { do: "type"; line: string }
  | { do: "solver"; errs: number; luck: number }
  | { do: "undo"; moves: number }
  | { do: "hint" }
  | { do: "setUp"; figure: number; place: number };

export interface Version {
  sheet: Sheet;
  seed: string;
}

export interface Paper {
  items: { html: string; question?: { number: number; isMarked: boolean } }[];
  hasVersions: boolean;
}

export interface Mark {
  answer: string;
  right: boolean | null;
  remark: string;
}

export type ExportFormat = "txt" | "md" | "tex" | "json" | "csv";

/** Each call's operands, and its reply. */
export interface Calls {
  analyse: [{ sheet: Sheet }, { tokens: (Stretch & { kind: string })[]; underlines: Underline[] }];
  complete: [{ text: string; place: number }, { from: number; words: string[] }];
  hover: [{ text: string; place: number }, string | null];
  gallery: [object, BuiltIn[]];
  open: [{ sheet: Sheet }, Entry[]];
  answer: [{ sheet: Sheet; entry: number; statement?: string; deadline?: number }, Outcome];
  export: [{ sheet: Sheet; entry?: number; format: ExportFormat }, string];
  start: [{ sheet: Sheet; entry: number; position: string; rightStarts: boolean }, MatchView];
  play: [{ step: Step }, MatchView];
  questions: [Version, Paper];
  mark: [Version & { question: number; answer: string }, Mark];
  solution: [Version & { question: number }, string];
  document: [Version & { solved: boolean }, string];
}

export interface Progress {
  share?: number;
  reached?: string;
}

export type ToWorker = WebAssembly.Module | string;
export type FromWorker = { progress: Progress } | { done: string } | { trap: string };
