// Adds our entry to one client's settings file, and takes it out again.
import type { HostFacts } from "../../base/host.ts";
import { Problem } from "../../base/problem.ts";
import { warn } from "../../base/warn.ts";
import { type FileChange, tryChange } from "./_change.ts";
import { commandLineOf, entryFields, isRemote, startsCabecao } from "./_entry.ts";
import { SettingsText } from "./_settings_text.ts";
import { backUp, readUtf8, requireWritable, rewrite } from "./foreign_file.ts";
import type { Table } from "./format.ts";
import type { ForeignFile } from "./places.ts";
import type { ClientRule } from "./schema.ts";

export interface Registration {
  brain?: string;
  /** An entry that is there goes on serving the brain that it serves. */
  keepBrain?: boolean;
  /** The user did not ask for this client, so an entry that goes through some other program, such as ssh, stays. */
  unasked?: boolean;
}

function requireReplaceable(entry: Table, unasked: boolean): void {
  if (isRemote(entry)) {
    throw new Problem("already_exists", "Its cabecao entry is a remote server.", "To replace it, --remove it first.");
  }
  if (unasked && !startsCabecao(entry)) {
    const next = "To replace it, run `cabecao install-client`.";
    throw new Problem("already_exists", "Its cabecao entry starts another program.", next);
  }
}

export function register(
  rule: ClientRule,
  file: ForeignFile,
  host: HostFacts,
  { brain, keepBrain, unasked = false }: Registration,
): Promise<FileChange> {
  return tryChange(file.path, async () => {
    const text = readUtf8(file.target);
    const before = new SettingsText(rule, text ?? "");
    if (before.entry) requireReplaceable(before.entry, unasked);
    const newBrain = before.entry && keepBrain ? undefined : brain;
    const after = before.withEntry(entryFields(rule, host, newBrain, before.entry));
    if (after.text === text) return { action: "unchanged" };
    requireWritable(file);
    const backup = text === undefined ? undefined : await backUp(file, text);
    await rewrite(file, text, after.text);
    return { action: before.entry ? "updated" : "added", backup };
  });
}

/** The backups from before we had an entry, newest first. */
function originalsOf(rule: ClientRule, { backups }: ForeignFile): SettingsText[] {
  return backups.toReversed().flatMap((path) => {
    try {
      const settings = new SettingsText(rule, readUtf8(path) ?? "");
      return settings.entry ? [] : [settings];
    } catch (error) {
      // A backup may be the user's own, and hold anything. Without one, the entry is still removed.
      if (!(error instanceof Problem)) warn(`The backup ${path} could not be read`, error);
      return [];
    }
  });
}

/** Whether adding `entry` to `original` gives exactly `text`, so that nothing else has changed since. */
function differsOnlyByEntry(original: SettingsText, entry: Table, text: string): boolean {
  try {
    return original.withEntry(entry).text === text;
  } catch (error) {
    // A file that refuses the entry is not the one that it was added to.
    if (error instanceof Problem) return false;
    throw error;
  }
}

function hasUserAdditions(rule: ClientRule, entry: Table): boolean {
  const ourKeys = ["command", "args", ...Object.keys(rule.fields ?? {})];
  return Object.keys(entry).some((key) => !ourKeys.includes(key)) || commandLineOf(entry).options.length > 0;
}

/** The servers' key goes too when it is empty, unless the file had it before we came. */
function removeEntry(present: SettingsText, newestOriginal: SettingsText | undefined): SettingsText {
  const without = present.withoutEntry();
  return newestOriginal?.servers ? without : without.withoutEmptyServers();
}

export function unregister(rule: ClientRule, file: ForeignFile, dryRun: boolean): Promise<FileChange> {
  return tryChange(file.path, async () => {
    const text = readUtf8(file.target);
    // A broken file that never names us is no obstacle to leaving.
    if (!text?.includes("cabecao")) return { action: "absent" };
    const present = new SettingsText(rule, text);
    const { entry } = present;
    if (!entry) return { action: "absent" };
    requireWritable(file);
    // Taking the entry out cannot tell how an empty object was spelt, or whether it was there. A backup can.
    const originals = originalsOf(rule, file);
    const original = originals.find((candidate) => differsOnlyByEntry(candidate, entry, text));
    const madeByUs = !original && differsOnlyByEntry(new SettingsText(rule, ""), entry, text);
    const after = original ?? removeEntry(present, originals[0]);
    if (dryRun) return { action: "removed" };
    const losesNothing = (original || madeByUs) && !hasUserAdditions(rule, entry);
    const backup = losesNothing ? undefined : await backUp(file, text);
    if (madeByUs && !Deno.lstatSync(file.path).isSymlink) Deno.removeSync(file.target);
    else await rewrite(file, text, after.text);
    return { action: "removed", backup };
  });
}
