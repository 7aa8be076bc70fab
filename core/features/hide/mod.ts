// The user's side of hiding: changing the list, and counting what it covers.
import { statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { updateConfigSection } from "../../change/write/set_section.ts";
import {
  HIDDEN_SECTION,
  type HiddenList,
  isEmptyList,
  joinLists,
  NOTHING_HIDDEN,
  plainHiddenPath,
  plainHiddenTag,
  readHiddenList,
} from "../../formats/config/hidden_list.ts";
import { foldName, isMarkdown } from "../../formats/notes/mod.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { requireOnePath } from "../../store/brain/find_note.ts";
import { Hiding, NO_HIDING } from "../../store/hiding/hiding.ts";
import { scanDirectories } from "../../store/index/directory_scan.ts";

export interface Counts {
  notes: number;
  other_files: number;
}

export interface CountedEntry extends Counts {
  kind: "path" | "tag" | "private";
  /** The path or the tag. */
  value: string | null;
}

export interface HiddenReport extends Counts {
  entries: CountedEntry[];
  /** The private notes that agents can read. */
  private_visible: number;
}

function countOf(paths: string[]): Counts {
  const notes = paths.filter(isMarkdown).length;
  return { notes, other_files: paths.length - notes };
}

/** How many private notes agents can read. It reads the disk, so that `init` and `doctor` need build no index. */
export function countVisiblePrivate(brain: Brain): number {
  const hiding = statOf(`${brain.root}/${CONFIG_FILE}`) ? brain.seenBy("agent").hiding : NO_HIDING;
  if (hiding.list.private) return 0;
  const privateNotes = new Hiding(brain.root, { ...NOTHING_HIDDEN, private: true });
  let count = 0;
  for (const listing of scanDirectories(brain.root, "", () => false)) {
    const paths = listing?.names.map((name) => listing.folder + name) ?? [];
    count += paths.filter((path) => privateNotes.covers(path) && !hiding.hides(path)).length;
  }
  return count;
}

/** For `init` and `doctor`. */
export function describeVisiblePrivate(count: number): string {
  return `Agents, and so their providers, can read ${plural(count, "private note")}.`;
}

export async function reportHidden(brain: Brain): Promise<HiddenReport> {
  const agents = brain.seenBy("agent");
  const { list } = agents.hiding;
  // This also builds the agents' index, which their next call would otherwise wait for.
  const hidden = isEmptyList(list) ? [] : (await agents.index()).filesByVisibility().hidden;
  const covered = new Set<string>();
  function counted(kind: CountedEntry["kind"], value: string | null, alone: Partial<HiddenList>): CountedEntry {
    const entry = new Hiding(brain.root, { ...NOTHING_HIDDEN, ...alone });
    const paths = hidden.filter((path) => entry.covers(path));
    for (const path of paths) covered.add(path);
    return { kind, value, ...countOf(paths) };
  }
  const entries = [
    ...list.paths.map((path) => counted("path", path, { paths: [path] })),
    ...list.tags.map((tag) => counted("tag", tag, { tags: [tag] })),
    ...list.private ? [counted("private", null, { private: true })] : [],
  ];
  return { entries, ...countOf([...covered]), private_visible: countVisiblePrivate(brain) };
}

/** A path from the brain's root, for one that may be absolute or start at the current folder. */
function fromRoot({ root, host }: Brain, given: string): string {
  const typed = given.replaceAll("\\", "/");
  const top = `${root.replaceAll("\\", "/")}/`;
  const here = `${host.cwd.replaceAll("\\", "/")}/`;
  const startsHere = here.startsWith(top) && /^\.(\/|$)/.test(typed);
  const whole = startsHere ? here + typed : typed;
  // On a Windows drive, the shell keeps whichever letter case was typed.
  const isInBrain = /^[a-z]:/i.test(top)
    ? foldName(`${whole}/`).startsWith(foldName(top))
    : `${whole}/`.startsWith(top);
  const plain = plainHiddenPath(isInBrain ? `./${whole.slice(top.length)}` : whole);
  if (plain !== undefined) return plain;
  throw new Problem("unsafe_path", `${given} is not in the brain.`, "Give a path from its root, such as journal.");
}

/** A mistyped path would hide nothing, so it must exist, unless a final slash says that it is a folder to come. */
async function pathToHide(brain: Brain, given: string): Promise<string> {
  const path = fromRoot(brain, given);
  if (path === ".") return path;
  const found = brain.locate(path);
  if (found.kind !== "missing") return found.path.normalize();
  if (/[\\/]$|\*/.test(given)) return path;
  return (await requireOnePath(brain, path)).normalize();
}

function plainTag(given: string): string {
  const tag = plainHiddenTag(given);
  if (tag !== undefined) return tag;
  throw new Problem("usage", `"${given}" is not a tag.`, "Give one tag for each --tag, such as --tag health.");
}

function without(entries: string[], unwanted: string[]): string[] {
  const folded = new Set(unwanted.map(foldName));
  return entries.filter((entry) => !folded.has(foldName(entry)));
}

/** Gives whether the list changed. An empty list leaves no section behind. */
async function updateList(brain: Brain, update: (list: HiddenList) => HiddenList): Promise<boolean> {
  const { commit } = await updateConfigSection(brain, HIDDEN_SECTION, (settings) => {
    const list = update(readHiddenList(settings));
    return isEmptyList(list) ? undefined : list;
  });
  return commit !== undefined;
}

export async function hide(brain: Brain, given: HiddenList): Promise<boolean> {
  const tags = given.tags.map(plainTag);
  const paths: string[] = [];
  for (const path of given.paths) paths.push(await pathToHide(brain, path));
  return await updateList(brain, (list) => {
    const added = { paths: without(paths, list.paths), tags: without(tags, list.tags), private: given.private };
    return joinLists(list, added);
  });
}

function notListed(what: string): Problem {
  const nextStep =
    "`cabecao hide` shows the list. A note in a hidden folder, or with a hidden tag, has no entry of its own.";
  return new Problem("not_found", `${what} is not on the list, so nothing was changed.`, nextStep);
}

/** The entry that the user means: by its path, with or without `.md`, or by the note's name. */
async function listedPath(brain: Brain, entries: string[], given: string): Promise<string> {
  const entryFor = (path: string): string | undefined => entries.find((entry) => foldName(entry) === foldName(path));
  const path = fromRoot(brain, given);
  const entry = entryFor(path) ?? entryFor(`${path}.md`);
  if (entry !== undefined) return entry;
  const named = (await brain.index()).named(path).flatMap((row) => entryFor(row.path) ?? []);
  if (named.length === 1) return named[0];
  throw notListed(given);
}

export async function unhide(brain: Brain, given: HiddenList): Promise<boolean> {
  const listed = readHiddenList(brain.config);
  const tags = given.tags.map(plainTag);
  const [unlistedTag] = without(tags, listed.tags);
  if (unlistedTag !== undefined) throw notListed(`The tag ${unlistedTag}`);
  const paths: string[] = [];
  for (const path of given.paths) paths.push(await listedPath(brain, listed.paths, path));
  return await updateList(brain, (list) => ({
    paths: without(list.paths, paths),
    tags: without(list.tags, tags),
    private: list.private && !given.private,
  }));
}
