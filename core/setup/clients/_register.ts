import type { HostFacts } from "../../base/host.ts";
import { Problem } from "../../base/problem.ts";
import { changeOf, type FileChange } from "./_change.ts";
import { commandLineOf, entryFields, isRemote, startsCabecao } from "./_entry.ts";
import { SettingsText } from "./_settings_text.ts";
import { backUp, readExactly, requireWritable, rewrite } from "./foreign_file.ts";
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
  return changeOf(file.path, async () => {
    const text = readExactly(file.target);
    const before = new SettingsText(rule, text ?? "");
    if (before.entry) requireReplaceable(before.entry, unasked);
    const after = before.withEntry(
      entryFields(rule, host, before.entry && keepBrain ? undefined : brain, before.entry),
    );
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
      const settings = new SettingsText(rule, readExactly(path)!);
      return settings.entry ? [] : [settings];
    } catch {
      return [];
    }
  });
}

/** Whether adding the entry to `original` is all that happened. */
function leadsTo(original: SettingsText, present: SettingsText): boolean {
  try {
    return original.withEntry(present.entry!).text === present.text;
  } catch {
    return false;
  }
}

function holdsUsersAdditions(rule: ClientRule, { entry }: SettingsText): boolean {
  const ours = ["command", "args", ...Object.keys(rule.fields ?? {})];
  return Object.keys(entry!).some((key) => !ours.includes(key)) || commandLineOf(entry).options.length > 0;
}

export function unregister(rule: ClientRule, file: ForeignFile, dryRun: boolean): Promise<FileChange> {
  return changeOf(file.path, async () => {
    const text = readExactly(file.target);
    // A broken file that never names us is no obstacle to leaving.
    if (!text?.includes("cabecao")) return { action: "absent" };
    const present = new SettingsText(rule, text);
    if (!present.entry) return { action: "absent" };
    requireWritable(file);
    // Taking the entry out cannot tell how an empty object was spelt, or whether it was there. A backup can.
    const originals = originalsOf(rule, file);
    const original = originals.find((one) => leadsTo(one, present));
    const madeByUs = !original && leadsTo(new SettingsText(rule, ""), present);
    const after = original ??
      (originals[0]?.servers ? present.withoutEntry() : present.withoutEntry().withoutEmptyServers());
    if (dryRun) return { action: "removed" };
    const losesNothing = (original || madeByUs) && !holdsUsersAdditions(rule, present);
    const backup = losesNothing ? undefined : await backUp(file, text);
    if (madeByUs && !Deno.lstatSync(file.path).isSymlink) Deno.removeSync(file.target);
    else await rewrite(file, text, after.text);
    return { action: "removed", backup };
  });
}
