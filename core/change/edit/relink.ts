// Keeps links leading where they did when files are moved or added.
import { parentOf, statOf } from "../../base/files.ts";
import { ignoredAmong } from "../../base/git/ignored.ts";
import { conflictOf, isMarkdown, parseNote } from "../../formats/notes/mod.ts";
import { isInFolder, RAW } from "../../formats/paths/layout.ts";
import { type Change, edit, type Warning } from "../plan.ts";
import { noteIn } from "../write/revision.ts";
import type { Rearrangement } from "./rearrangement.ts";

export interface Relinking {
  changes: Change[];
  /** The notes whose links should change but may not, in order of path. */
  notRelinked: string[];
  warnings: Warning[];
}

function inOtherRepository(root: string, path: string): boolean {
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
    if (statOf(`${root}/${folder}/.git`)) return true;
  }
  return false;
}

/** Why a note may not be rewritten, if so. */
export function reasonToKeep(root: string, path: string, isUtf8: boolean): Warning | undefined {
  if (isInFolder(path, RAW)) return "raw_links_kept";
  if (conflictOf(path)) return "conflict_links_kept";
  if (!isUtf8) return "unreadable_links_kept";
  if (inOtherRepository(root, path)) return "outside_links_kept";
}

/** Rewrites the links in every note but the `skipped` ones, which the caller changes itself. */
export async function relinkOtherNotes(files: Rearrangement, skipped: ReadonlySet<string>): Promise<Relinking> {
  const { brain } = files;
  const rewrites: Change[] = [];
  const kept: string[] = [];
  const warnings = new Set<Warning>();
  const linkingPaths = files.notesToRelink();
  for (const path of linkingPaths) {
    if (skipped.has(path) || !isMarkdown(path)) continue;
    const bytes = Deno.readFileSync(`${brain.root}/${path}`);
    const utf8Note = noteIn(path, bytes);
    // A note that is not UTF-8 is decoded with losses, only to see whether it has links to report.
    const note = utf8Note ?? parseNote(path, new TextDecoder().decode(bytes));
    const text = files.relinkedText(note);
    if (text === note.text) continue;
    const reason = reasonToKeep(brain.root, path, utf8Note !== undefined);
    if (reason) {
      warnings.add(reason);
      kept.push(path);
    } else {
      rewrites.push({ ...edit({ path, bytes }, text), verbatim: true });
    }
  }

  // A change to a file that git ignores could be neither recorded nor undone.
  const ignored = await ignoredAmong(brain.git, rewrites.map(({ path }) => path));
  if (ignored.size > 0) warnings.add("outside_links_kept");
  const ignoredPaths = rewrites.map(({ path }) => path).filter((path) => ignored.has(path));
  return {
    changes: rewrites.filter(({ path }) => !ignored.has(path)),
    notRelinked: [...kept, ...ignoredPaths].sort(),
    warnings: [...warnings],
  };
}
