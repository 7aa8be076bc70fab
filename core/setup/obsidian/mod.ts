/** Fits a brain out for Obsidian, and takes that back. No value of the user's is ever replaced or removed. */
import * as z from "zod";
import { contentHash, encode, parentOf, statOf } from "../../base/files.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { withLineEnding } from "../../base/text.ts";
import type { Context } from "../../change/context.ts";
import { requireWritable } from "../../change/policy/modes.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type Collection, COLOUR_GROUPS, PROPERTY_TYPES } from "./_collections.ts";
import { readVaultFile, removeIfEmpty, saveVaultFile, type VaultFile } from "./_disk.ts";
import { withEntries, withoutEntries } from "./_settings.ts";
import { colourGroups, FILES, propertyTypes } from "./_wanted.ts";
import { OBSIDIAN_FOLDERS } from "./layout.ts";

export interface FileReport {
  path: string;
  /** `kept`: the user's version stays. `skipped`: it could not be read or safely written. */
  action: "added" | "removed" | "unchanged" | "kept" | "skipped";
  detail?: string;
}

/** What set-up added. It lies in the vault, so that any machine can tell that from a like value of the user's. */
const RECORD_FILE = `${OBSIDIAN_FOLDERS.settings}/cabecao.json`;
const recordSchema = z.looseObject({
  settings: z.record(
    z.string(),
    z.object({ entries: z.record(z.string(), z.unknown()), made: z.enum(["file", "key"]).optional() }).optional(),
  ).default({}),
  /** The hash of each file as it was written. */
  files: z.record(z.string(), z.string().optional()).default({}),
  folders: z.array(z.string()).default([]),
});
type SetupRecord = z.output<typeof recordSchema>;

/** What becomes of one file. Deciding also brings the record up to date. */
type Decision = Omit<FileReport, "path"> & { text?: string };
type Decide = (text: string | undefined) => Decision | Promise<Decision>;

/** git may change line endings on another machine, which is no edit of the user's. */
const hashOf = (text: string): Promise<string> => contentHash(encode(withLineEnding(text, "\n")));

function parseRecord(text = "{}"): SetupRecord {
  try {
    return recordSchema.parse(JSON.parse(text.trim()));
  } catch {
    throw new Problem(
      "invalid_config",
      `${RECORD_FILE}, the list of what was added, is damaged.`,
      "Restore it with git, or delete it: what is there then counts as yours.",
    );
  }
}

function settingsStep(
  collection: Collection,
  wanted: Record<string, unknown> | undefined,
  record: SetupRecord,
): Decide {
  return (before) => {
    const earlier = record.settings[collection.file];
    const { text, ours, count, kept } = wanted
      ? withEntries(collection, before, wanted, earlier)
      : withoutEntries(collection, before, earlier);
    record.settings[collection.file] = ours;
    const details = [count > 0 && plural(count, collection.noun), kept.length > 0 && `yours stay: ${kept.join(", ")}`];
    const action = text === before ? "unchanged" : wanted ? "added" : "removed";
    return { action, detail: details.filter(Boolean).join("; ") || undefined, text };
  };
}

function fileStep(path: string, wanted: string | undefined, record: SetupRecord): Decide {
  return async (text) => {
    const [ours, hash] = [record.files[path], text === undefined ? undefined : await hashOf(text)];
    if (wanted === undefined) {
      delete record.files[path];
      if (!ours || !hash) return { action: "unchanged", text };
      return hash === ours ? { action: "removed" } : { action: "kept", detail: "you changed it", text };
    }
    if (hash === await hashOf(wanted)) return { action: "unchanged", text };
    if (hash && hash !== ours) return { action: "kept", detail: "yours stays", text };
    record.files[path] = await hashOf(wanted);
    return { action: "added", text: wanted };
  };
}

function stepsFor({ config }: Brain, record: SetupRecord, remove: boolean): [path: string, Decide][] {
  const settings = [[COLOUR_GROUPS, colourGroups()], [PROPERTY_TYPES, propertyTypes(config)]] as const;
  return [
    ...settings.map(([collection, wanted]): [string, Decide] => [
      `${OBSIDIAN_FOLDERS.settings}/${collection.file}`,
      settingsStep(collection, remove ? undefined : wanted, record),
    ]),
    ...Object.entries(FILES).map((
      [path, text],
    ): [string, Decide] => [path, fileStep(path, remove ? undefined : text, record)]),
  ];
}

async function apply(brain: Brain, remove: boolean, dryRun: boolean): Promise<FileReport[]> {
  const { root } = brain;
  const recordFile = readVaultFile(root, RECORD_FILE);
  const record = parseRecord(recordFile.text);
  const reports: FileReport[] = [];
  const writes: VaultFile[] = [];
  for (const [wanted, decide] of stepsFor(brain, record, remove)) {
    try {
      const { path, text: before } = readVaultFile(root, wanted);
      const { text, ...report } = await decide(before);
      reports.push({ path, ...report });
      if (text !== before) writes.push({ path, text });
    } catch (error) {
      const { message, nextStep } = toProblem(error);
      reports.push({ path: wanted, action: "skipped", detail: `${message} ${nextStep}` });
    }
  }
  if (dryRun) return reports;

  const folders = [recordFile, ...writes].map(({ path }) => parentOf(path));
  if (!remove) {
    record.folders = [...new Set([...record.folders, ...folders.filter((one) => !statOf(`${root}/${one}`))])];
  }
  const inUse = Object.values({ ...record.settings, ...record.files }).some(Boolean);
  const text = inUse ? `${JSON.stringify(record, null, 2)}\n` : undefined;
  // The record is first in and last out, so that a run cut short leaves nothing that --remove would not know.
  if (text !== recordFile.text) writes.splice(remove ? writes.length : 0, 0, { ...recordFile, text });
  for (const file of writes) await saveVaultFile(root, file);
  const made = Object.values(OBSIDIAN_FOLDERS).filter((folder) => record.folders.includes(folder));
  for (const folder of remove ? made : []) removeIfEmpty(`${root}/${folder}`);
  return reports;
}

export function setUpObsidian(
  { brain, caller }: Context,
  { remove, dryRun }: { remove: boolean; dryRun: boolean },
): Promise<FileReport[]> {
  if (!dryRun) requireWritable(brain, caller);
  // The lock keeps a sync from committing half of it.
  return brain.exclusively(() => apply(brain, remove, dryRun));
}
