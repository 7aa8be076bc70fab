import { fold, type NoteIndex, type NoteRow } from "../index/mod.ts";
import { excerpt } from "./_snippet.ts";
import type { Hit } from "./mod.ts";

/** Makes a hit of a note that was found by other means than words, quoting its body from `start`. */
export function passageHit(index: NoteIndex, row: NoteRow, score: number, start: number): Hit {
  return index.readText((reader) => {
    const n = reader.numberOf(row.path);
    const [body, headings] = n === undefined ? ["", []] : [reader.texts(n).body, reader.headings(n)];
    return { row, score, coverage: 0, ...excerpt(body, headings, fold(body.slice(0, start)).length) };
  });
}
