// Adds what is ours to someone else's file, and takes it out again so that the file is as it was.
import { Problem } from "../../base/problem.ts";
import { warn } from "../../base/warn.ts";
import { failedChange, type FileChange } from "./_change.ts";
import { backUp, readUtf8, requireWritable, rewrite } from "./foreign_file.ts";
import type { ForeignFile } from "./places.ts";

/** One thing of ours in a file: the server's entry, or the hooks. Each method throws a Problem on a broken file. */
export interface Addition {
  isIn(text: string): boolean;
  /** Gives `other` with this addition as `text` has it. */
  copy(text: string, other: string): string;
  /** `original` is the file from before we came, if a backup has it. Empty keys that it lacks go too. */
  remove(text: string, original: string | undefined): string;
  /** Whether it holds something that installing again would not bring back. */
  isCustomized(text: string): boolean;
}

export interface Edit {
  addition: Addition;
  apply(text: string): string;
}

/** Makes all the edits with one backup and one write, or none of them. Gives a change for each. */
export async function addTo(file: ForeignFile, edits: Edit[]): Promise<FileChange[]> {
  const { path } = file;
  try {
    const before = readUtf8(file.target);
    let text = before ?? "";
    const changes: FileChange[] = [];
    for (const { addition, apply } of edits) {
      const edited = apply(text);
      const action = addition.isIn(text) ? "updated" : "added";
      changes.push({ path, action: edited === text ? "unchanged" : action });
      text = edited;
    }
    if (text === before) return changes;
    requireWritable(file);
    const backup = before === undefined ? undefined : await backUp(file, before);
    await rewrite(file, before, text);
    return changes.map((change) => change.action === "unchanged" ? change : { ...change, backup });
  } catch (error) {
    return edits.map(() => failedChange(path, error));
  }
}

/** The backups from before we came, newest first. */
function originalsOf({ backups }: ForeignFile, additions: Addition[]): string[] {
  return backups.toReversed().flatMap((path) => {
    try {
      const text = readUtf8(path) ?? "";
      return additions.some((addition) => addition.isIn(text)) ? [] : [text];
    } catch (error) {
      // A backup may be the user's own, and hold anything. Without one, what is ours is still removed.
      if (!(error instanceof Problem)) warn(`The backup ${path} could not be read`, error);
      return [];
    }
  });
}

/** Whether our additions to `original` give exactly `text`, so that nothing else has changed since. */
function differsOnlyBy(additions: Addition[], original: string, text: string): boolean {
  try {
    return additions.reduce((other, addition) => addition.copy(text, other), original) === text;
  } catch (error) {
    // A file that refuses an addition is not the one that it was made to.
    if (error instanceof Problem) return false;
    throw error;
  }
}

/** Gives the backup that it made, if the removal would otherwise have lost something. */
async function takeOut(
  file: ForeignFile,
  text: string,
  present: Addition[],
  dryRun: boolean,
): Promise<string | undefined> {
  requireWritable(file);
  // Taking an addition out cannot tell how an empty object was spelt, or whether it was there. A backup can.
  const originals = originalsOf(file, present);
  const original = originals.find((candidate) => differsOnlyBy(present, candidate, text));
  const madeByUs = original === undefined && differsOnlyBy(present, "", text);
  const after = original ?? present.reduceRight((rest, addition) => addition.remove(rest, originals[0]), text);
  if (dryRun) return undefined;
  const isExact = original !== undefined || madeByUs;
  const losesNothing = isExact && !present.some((addition) => addition.isCustomized(text));
  const backup = losesNothing ? undefined : await backUp(file, text);
  const isSpent = madeByUs || (after === "" && original === undefined);
  if (isSpent && !Deno.lstatSync(file.path).isSymlink) Deno.removeSync(file.target);
  else await rewrite(file, text, after);
  return backup;
}

/** Gives a change for each addition. */
export async function removeFrom(file: ForeignFile, additions: Addition[], dryRun: boolean): Promise<FileChange[]> {
  const { path } = file;
  try {
    const text = readUtf8(file.target) ?? "";
    // A broken file that never names us is no obstacle to leaving.
    const present = text.includes("cabecao") ? additions.filter((addition) => addition.isIn(text)) : [];
    const backup = present.length > 0 ? await takeOut(file, text, present, dryRun) : undefined;
    return additions.map((addition) => {
      return present.includes(addition) ? { path, action: "removed", backup } : { path, action: "absent" };
    });
  } catch (error) {
    return additions.map(() => failedChange(path, error));
  }
}
