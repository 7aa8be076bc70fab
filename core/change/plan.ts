import { encode, sameBytes } from "../base/files.ts";
import type { FileChange } from "../formats/merge/diff.ts";
import type { Reason } from "./reasons.ts";

export interface Change extends FileChange {
  /** The path that this file had. The plan removes that one too. */
  movedFrom?: string;
  /** Nobody wrote this text now (a move, a link rewrite, an undo), so its provenance stays as it is. */
  verbatim?: boolean;
  /** The file of the brain whose text this one gets, by a copy or an undone move. It may be better protected. */
  takenFrom?: { path: string; bytes: Uint8Array };
  /** Where outside content came from. */
  ingestedFrom?: string;
}

export const WARNINGS = {
  provenance_changed: "An agent changed a note that it did not create; the note now says so.",
  provenance_ignored: "Provenance fields, id, created and updated are set by cabecao; the values sent were ignored.",
  influenced: "Written after reading low-trust content, which influenced_by lists.",
  awaiting_review: "It stays out of recall until the user accepts it in `cabecao review`.",
  saved_meanwhile: "The file was saved by someone else during this write. Both texts were kept; see `status`.",
  no_longer_hidden: "Agents can now see a note that was hidden. To hide it again, run `cabecao hide` on it.",
  similar_name: "Another note's name differs from this one's only in spaces, hyphens or underscores.",
  links_lengthened: "Short links to another note of this name were lengthened, so that they still lead there.",
  links_captured: "Short links in a note that is never rewritten, as in raw/, now lead to the new note.",
  conflict_links_kept: "A conflict copy is never rewritten, so some links there still name the old path.",
  raw_links_kept: "Links in raw/ are never rewritten, so some there still name the old path.",
  unreadable_links_kept: "A file that is not UTF-8 is never rewritten, so one still names the old path; see `status`.",
  outside_links_kept:
    "A note that git ignores, or in another repository, is never rewritten, so one still names the old path.",
} as const;
export type Warning = keyof typeof WARNINGS;

/** What an operation wants done. Making one touches nothing. */
export interface Plan<Result extends object> {
  /** Empty when there is nothing to do. */
  changes: Change[];
  /** The new path of each folder that moves. */
  movedFolders?: Map<string, string>;
  /** Links to mend in files that the caller cannot see. They are committed with the rest, and never reported. */
  hiddenChanges?: Change[];
  /** The note that the operation is about. Defaults to the first change's. */
  path?: string;
  /** For the commit's body, such as `add gotcha: Title`. */
  lines: string[];
  /** The notes that the lines name, besides those that change or are superseded. */
  mentions?: string[];
  result: Result;
  warnings?: Warning[];
  /** Why the operation needs confirming whatever it changes. */
  elevated?: Reason[];
  /** Set by undo. */
  reverts?: {
    ops: string[];
    /** All of them are this caller's own, and none was confirmed. */
    own: boolean;
    /** All of them ran on autopilot. */
    byPolicy: boolean;
  };
}

export interface WriteReceipt {
  status: "ok" | "dry_run";
  op: string | null;
  commit: string | null;
  path: string | null;
  /** Every file that changed. */
  paths: string[];
  id: string | null;
  content_hash: string | null;
  changed: boolean;
  warnings: Warning[];
  warning_details?: Partial<Record<Warning, string>>;
  session_handle: string;
  /** In a dry run: the change, and why the real call would have to be confirmed. */
  diff?: string;
  reasons?: string[];
  truncated?: boolean;
}

export function altersFile({ before, after }: FileChange): boolean {
  return !sameBytes(before, after);
}

export function creation(path: string, text: string): Change {
  return { path, after: encode(text) };
}

export function edit(file: { path: string; bytes: Uint8Array }, text: string): Change {
  return { path: file.path, before: file.bytes, after: encode(text) };
}

export function relocation(file: { path: string; bytes: Uint8Array }, to: string, after = file.bytes): Change[] {
  return [{ path: to, after, movedFrom: file.path, verbatim: true }, { path: file.path, before: file.bytes }];
}
