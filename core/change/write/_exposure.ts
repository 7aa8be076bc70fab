// Finds where a change makes a private, excluded, ignored or encrypted note less so.
import { decode, parentOf, readText, statOf } from "../../base/files.ts";
import { filtersOn, isFilterSetUp, LFS } from "../../base/git/filters.ts";
import { gitDirsOf } from "../../base/git/git_dir.ts";
import { ignoredAmong } from "../../base/git/ignored.ts";
import { conflictOf, type Note } from "../../formats/notes/mod.ts";
import { hasPrivateLine, isPrivate } from "../../formats/notes/privacy.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Change } from "../plan.ts";
import { readLeniently } from "../policy/private_notes.ts";
import type { Exposure, Reason } from "../reasons.ts";
import type { AdviceRevision } from "./_advice.ts";
import { losesMentionedName } from "./_lost_names.ts";
import type { Revision } from "./revision.ts";

const TAKES_FILTER_OFF = /\s([-!]filter\b|filter=)/;

function exposes(exposure: Exposure, path: string): Reason {
  return { kind: "exposes", exposure, path };
}

/** The file that the new content comes from. */
function sourceOf({ path, movedFrom, takenFrom }: Change): string {
  return takenFrom?.path ?? movedFrom ?? path;
}

/** Whether that file stays as it is, and so keeps its names. */
function leavesSource({ ingestedFrom, takenFrom }: Change, revisions: Revision[]): boolean {
  if (ingestedFrom !== undefined) return true;
  return takenFrom !== undefined && !revisions.some(({ change }) => change.path === takenFrom.path);
}

function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) folders.push(folder);
  return folders;
}

/** A conflict copy is held back with its note, though it may date from before the mark. */
function isCopyOfPrivate(brain: Brain, { path }: Note): boolean {
  const original = conflictOf(path);
  return original !== undefined && readLeniently(brain, original)?.private === true;
}

/** Each of these keeps a note back from something, so losing any one counts. */
function losesPrivateMark(brain: Brain, source: Note, newNote: Note): boolean {
  if (newNote.private) return false;
  if (source.private || (source.path !== newNote.path && isCopyOfPrivate(brain, source))) return true;
  if (isPrivate(source) && !isPrivate(newNote)) return true;
  return hasPrivateLine(source) && !hasPrivateLine(newNote);
}

async function privacyReasons(brain: Brain, revisions: Revision[]): Promise<Reason[]> {
  const reasons: Reason[] = [];
  for (const { change, oldNote, sourceNote = oldNote, newNote } of revisions) {
    if (!sourceNote || !newNote) continue;
    const isCopy = leavesSource(change, revisions);
    if (losesPrivateMark(brain, sourceNote, newNote)) {
      reasons.push(exposes("private", sourceNote.path));
    } else if (!isCopy && isPrivate(sourceNote) && await losesMentionedName(brain, sourceNote, newNote, revisions)) {
      reasons.push(exposes("private_name", sourceNote.path));
    }
  }
  return reasons;
}

async function policyReasons(brain: Brain, revisions: Revision[]): Promise<Reason[]> {
  const { config } = brain;
  if (config.llm_policy === undefined) return [];
  const { exclusionTest, readPolicy } = await import("../../formats/config/llm_policy.ts");
  const policy = readPolicy(config.llm_policy);
  // An invalid policy sends nothing, whatever the notes say.
  if ("fault" in policy) return [];
  const isExcluded = exclusionTest(policy);
  const reasons: Reason[] = [];
  for (const { change, oldNote, sourceNote = oldNote, newNote } of revisions) {
    if (!sourceNote || !newNote) continue;
    const original = { ...sourceNote, path: conflictOf(sourceNote.path) ?? sourceNote.path };
    if (!isExcluded(sourceNote) && !isExcluded(original)) continue;
    const isCopy = leavesSource(change, revisions);
    if (!isExcluded(newNote)) {
      reasons.push(exposes("excluded", sourceNote.path));
    } else if (!isCopy && await losesMentionedName(brain, sourceNote, newNote, revisions)) {
      reasons.push(exposes("private_name", sourceNote.path));
    }
  }
  return reasons;
}

/** A write to an ignored file is refused, so only a copy of its text, or a link with its name, can reach git. */
async function ignoreReasons({ git, root }: Brain, revisions: AdviceRevision[]): Promise<Reason[]> {
  const copied = revisions.flatMap(({ change }) => change.takenFrom?.path ?? []);
  const named = revisions.flatMap(({ superseded }) => superseded.map(({ path }) => path));
  const ignored = await ignoredAmong(git, [...copied, ...named]);
  const isKeptOut = (path: string): boolean =>
    ignored.has(path) || foldersAbove(path).some((folder) => statOf(`${root}/${folder}/.git`));
  return [
    ...copied.filter(isKeptOut).map((path) => exposes("ignored", path)),
    ...named.filter(isKeptOut).map((path) => exposes("ignored_name", path)),
  ];
}

/** Spares most writes a call to git: a filter that travels with the brain is named in one of these files. */
function mayBeFiltered(root: string, path: string): boolean {
  const inBrain = ["", ...foldersAbove(path)].map((folder) => `${root}/${folder}/.gitattributes`);
  const files = [...inBrain.filter((file) => statOf(file)?.isFile), `${gitDirsOf(root).common}/info/attributes`];
  return files.some((file) => readText(file)?.includes("filter="));
}

async function filterReasons({ git, root }: Brain, revisions: Revision[]): Promise<Reason[]> {
  const changes = revisions.map(({ change }) => change)
    .filter((change) => change.after && (sourceOf(change) !== change.path || mayBeFiltered(root, change.path)));
  const filters = await filtersOn(git, changes.flatMap((change) => [sourceOf(change), change.path]));
  const ciphers = new Set(filters.values().filter((name) => name !== LFS));
  const missing = new Set<string | undefined>();
  for (const name of ciphers) {
    if (!await isFilterSetUp(git, name)) missing.add(name);
  }
  return changes.flatMap((change) => {
    const source = sourceOf(change);
    const had = filters.get(source);
    const gets = filters.get(change.path);
    if (had !== undefined && ciphers.has(had) && had !== gets) return [exposes("filtered", source)];
    return missing.has(gets) ? [exposes("filter_missing", change.path)] : [];
  });
}

function patternsIn(bytes: Uint8Array | undefined): string[] {
  const lines = decode(bytes ?? new Uint8Array()).split(/\r?\n/).map((line) => line.trim());
  return lines.filter((line) => line !== "" && !line.startsWith("#"));
}

/** Of git's patterns the last one that matches wins, so those after the first difference all count as changed. */
function patternReasons({ path, before, after }: Change): Reason[] {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (name !== ".gitignore" && name !== ".gitattributes") return [];
  const oldLines = patternsIn(before);
  const newLines = patternsIn(after);
  const firstDifference = oldLines.findIndex((line, at) => line !== newLines[at]);
  const later = newLines.slice(firstDifference < 0 ? oldLines.length : firstDifference);
  const removed = oldLines.filter((line) => !newLines.includes(line));
  if (name === ".gitignore") {
    const unignores = removed.some((line) => !line.startsWith("!")) || later.some((line) => line.startsWith("!"));
    return unignores ? [exposes("ignore_rule", path)] : [];
  }
  const touchesFilter = [...removed, ...later].some((line) => TAKES_FILTER_OFF.test(line));
  return touchesFilter && oldLines.some((line) => line.includes("filter=")) ? [exposes("filter_rule", path)] : [];
}

/** `revisions` are as they would be saved, since provenance can change what the policy excludes. */
export async function exposureReasons(brain: Brain, revisions: AdviceRevision[]): Promise<Reason[]> {
  return [
    ...await privacyReasons(brain, revisions),
    ...await policyReasons(brain, revisions),
    ...await ignoreReasons(brain, revisions),
    ...await filterReasons(brain, revisions),
    ...revisions.flatMap(({ change }) => patternReasons(change)),
  ];
}
