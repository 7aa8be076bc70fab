// What the JSON and TOML editors have in common.

export type Table = Record<string, unknown>;

/** Edits of a settings file that change only the bytes they are about. `parse` throws an Error that says where. */
export interface Format {
  parse(text: string): unknown;
  /** Adds or replaces the value at `path`, making the tables above it. */
  set(text: string, path: string[], value: unknown): string;
  remove(text: string, path: string[]): string;
}

/** The byte order mark that a text starts with, or "". */
export function bomOf(text: string): string {
  return text.startsWith("\ufeff") ? "\ufeff" : "";
}

export function splice(text: string, start: number, end: number, replacement = ""): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function lineStartOf(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf("\n") + 1;
}

/** Where the line's ending begins. */
export function lineEndOf(text: string, offset: number): number {
  const length = text.slice(offset).search(/\r?\n/);
  return length < 0 ? text.length : offset + length;
}
