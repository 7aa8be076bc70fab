// Keeps links leading where they did when a file is moved.
import { parentOf, statOf } from "../../base/files.ts";
import { ignoredAmong } from "../../base/git/ignored.ts";
import { Problem } from "../../base/problem.ts";
import {
  conflictOf,
  isMarkdown,
  type Link,
  linkKey,
  LinkResolver,
  linkTargetFor,
  type Note,
  parseNote,
  retargetLinks,
} from "../../formats/notes/mod.ts";
import { isInFolder, RAW } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { type Change, edit, type Warning } from "../plan.ts";
import { noteIn } from "../write/revision.ts";

export interface Relinking {
  changes: Change[];
  /** The notes whose links should change but may not, in order of path. */
  notRelinked: string[];
  warnings: Warning[];
}

/** Brackets, backticks or outer spaces in a name can make a link read as something else. */
function requireLinksReadBack(path: string, text: string, targets: string[], to: string): void {
  const written = parseNote(path, text).links.map(({ target }) => target);
  if (written.join("\n") === targets.join("\n")) return;
  throw new Problem(
    "invalid_path",
    `A link in ${path} could not lead to ${to}.`,
    "Choose a name without brackets, backticks, or spaces at its ends.",
  );
}

/**
 * A note's text with every link leading where it did before the move: links to the moved file, links that its new name
 * would capture, and the moved note's own relative links.
 */
export function relinkedText(note: Note, index: NoteIndex, from: string, to: string): string {
  const afterMove = (path: string): string => path === from ? to : path;
  const isMovedNote = note.path === from;
  const ownTargets = isMovedNote ? note.links.map(({ target }) => target) : [];
  const affectedKeys = new Set([from, to, ...ownTargets].map((name) => linkKey(name)));
  const affectedFiles = [...affectedKeys].flatMap((key) => index.filesByKey(key));
  const resolverAfterMove = new LinkResolver([to, ...affectedFiles.map(afterMove)]);

  function newTargetOf(link: Link): string | undefined {
    if (!affectedKeys.has(linkKey(link.target))) return undefined;
    const file = index.resolve(link, note.path);
    if (file === undefined) return undefined;
    const stillResolves = resolverAfterMove.resolve(link, afterMove(note.path)) === afterMove(file);
    // A relative link that only Obsidian's search by name would still find is mended for other readers too.
    const isStaleRelative = link.syntax === "markdown" && (file === from || isMovedNote);
    if (stillResolves && !isStaleRelative) return undefined;
    return linkTargetFor(link, afterMove(note.path), afterMove(file), resolverAfterMove);
  }

  const targets = new Map(note.links.map((link) => [link, newTargetOf(link) ?? link.target]));
  const text = retargetLinks(note, (link) => targets.get(link));
  if (text !== note.text) requireLinksReadBack(note.path, text, [...targets.values()], to);
  return text;
}

function inOtherRepository(root: string, path: string): boolean {
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
    if (statOf(`${root}/${folder}/.git`)) return true;
  }
  return false;
}

/** Why a note may not be rewritten, if so. */
function reasonToKeep(root: string, path: string, isUtf8: boolean): Warning | undefined {
  if (isInFolder(path, RAW)) return "raw_links_kept";
  if (!isUtf8) return "unreadable_links_kept";
  if (inOtherRepository(root, path)) return "outside_links_kept";
}

/** Rewrites the links in every note but the moved one. */
export async function relinkOtherNotes(brain: Brain, index: NoteIndex, from: string, to: string): Promise<Relinking> {
  const rewrites: Change[] = [];
  const kept: string[] = [];
  const warnings = new Set<Warning>();
  const linkingPaths = new Set([from, to].flatMap((path) => index.linkingByKey(linkKey(path))));
  for (const path of linkingPaths) {
    if (path === from || conflictOf(path) || !isMarkdown(path)) continue;
    const bytes = Deno.readFileSync(`${brain.root}/${path}`);
    const utf8Note = noteIn(path, bytes);
    // A note that is not UTF-8 is decoded with losses, only to see whether it has links to report.
    const note = utf8Note ?? parseNote(path, new TextDecoder().decode(bytes));
    const text = relinkedText(note, index, from, to);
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
