// What passes between the page and the WebAssembly module. `src/web/` is the other side.

export type Bytes = Uint8Array<ArrayBuffer>;

/** What a view, or the page itself, does for the module. Bytes that it is given last only for the call. */
export interface Owner {
  /** Calls `runTask` after some time, or sooner. */
  schedule(task: number, milliseconds: number): void;
  /** Draws a frame after some time, or sooner. */
  wake(milliseconds: number): void;
  /** The module has panicked. */
  crashed(message: string): void;
  hasStackRoom(): boolean;
  read(path: string): Uint8Array | undefined;
  /** A number that changes with a file's content, if there is such a file. */
  version(path: string): number | undefined;
  /** False if the file is read-only. */
  write(path: string, bytes: Uint8Array): boolean;
  paths(): string[];
  download(name: string, bytes: Uint8Array): void;
}

/** A file's unsaved text, and what it held when the changes began. */
export interface Draft {
  path: string;
  base: string;
  text: string;
  typed: boolean;
}

/** The user's work, but for its files. */
export interface Progress {
  script: string;
  drafts: Draft[];
}

export interface Opening {
  progress: Progress;
  userAgent: string;
  canWatch: boolean;
  showsCode: boolean;
  isBlank: boolean;
}

/** In CSS pixels. */
export interface Point {
  x: number;
  y: number;
}

export type PageEvent =
  | { type: 'modifiers'; alt: boolean; ctrl: boolean; shift: boolean; meta: boolean }
  | ({ type: 'move' | 'wheel' } & Point)
  | ({ type: 'button'; button: number; pressed: boolean } & Point)
  | ({ type: 'touch'; id: number; phase: 'start' | 'move' | 'end' } & Point)
  | { type: 'zoom'; factor: number }
  | { type: 'key'; key: string; code: string; pressed: boolean; repeat: boolean }
  | { type: 'text' | 'compose' | 'commit' | 'paste'; text: string }
  | { type: 'leave' | 'copy' | 'cut' }
  | { type: 'focus'; focused: boolean };

export type EditorRequest =
  | { type: 'copy'; text: string }
  | { type: 'copyLink'; bundle: string }
  | { type: 'savePage' }
  | { type: 'pick'; folder: boolean }
  | { type: 'fullScreen'; on: boolean }
  | { type: 'openWork' | 'deleteWork'; id: string };

/** The place of the text cursor, and whether a composition must end. */
export type Caret = Point & { interrupts: boolean };

export interface EditorOutput {
  cursor: string;
  caret: Caret | null;
  requests: EditorRequest[];
  /** If it has changed. */
  progress: Progress | null;
  isProjecting: boolean;
}

export type Action =
  | ({ type: 'turn' | 'pan' | 'point' | 'click' } & Point)
  | { type: 'zoom'; amount: number }
  | { type: 'key' | 'send'; name: string }
  | { type: 'param'; name: string; value: number[] }
  | { type: 'play'; playing: boolean }
  | { type: 'restart' };

export interface Param {
  name: string;
  label: string;
  kind: 'number' | 'flag' | 'vector' | 'color';
  value: number[];
  range: [number, number] | null;
  step: number | null;
  unit: string | null;
}

export interface Note {
  marker: string;
  isTask: boolean;
  runs: { text: string; tags: ('code' | 'strong' | 'em')[] }[];
}

export interface Description {
  title: string | null;
  notes: Note[];
  params: Param[];
  /** The name and the caption of each button. */
  events: [string, string][];
}

export interface ViewerOutput {
  /** After a good compile. */
  description: Description | null;
  /** If they have changed. */
  errors: string[] | null;
  playing: boolean;
}
