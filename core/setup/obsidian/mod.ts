/** Sets a brain up for Obsidian, and undoes that. No value of the user's is ever replaced or removed. */
import * as z from "zod";
import { contentHash, encode, parentOf, statOf } from "../../base/files.ts";
import { parseJson } from "../../base/json.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { withLineEnding } from "../../base/text.ts";
import type { Context } from "../../change/context.ts";
import { requireWritable } from "../../change/policy/modes.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { removeIfEmpty } from "../clients/foreign_file.ts";
import { type Collection, COLOUR_GROUPS, PROPERTY_TYPES } from "./_collections.ts";
import { readVaultFile, saveVaultFile, type VaultFile } from "./_disk.ts";
import { withEntries, withoutEntries } from "./_settings.ts";
import { colourGroups, FILES, propertyTypes } from "./_wanted.ts";
import { OBSIDIAN_FOLDERS } from "./layout.ts";

export interface FileReport {
  path: string;
  /** `kept`: the user's version stays. `skipped`: it could not be read or safely written. */
  action: "added" | "removed" | "unchanged" | "kept" | "skipped";
  detail?: string;
}

/** What set-up added. It lies in the vault, so that any machine can tell that from an equal value of the user's. */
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

interface Step {
  path: string;
  decide: Decide;
}

/** git may change line endings on another machine, which is no edit of the user's. */
function hashOf(text: string): Promise<string> {
  return contentHash(encode(withLineEnding(text, "\n")));
}

function parseRecord(text = "{}"): SetupRecord {
  const parsed = recordSchema.safeParse(parseJson(text.trim()));
  if (parsed.success) return parsed.data;
  throw new Problem(
    "invalid_config",
    `${RECORD_FILE}, the list of what was added, is damaged.`,
    "Restore it with git, or delete it: what is there then counts as yours.",
  );
}

/** Undefined when nothing of ours is left, and the record can go. */
function renderRecord(record: SetupRecord): string | undefined {
  const inUse = Object.values({ ...record.settings, ...record.files }).some(Boolean);
  return inUse ? `${JSON.stringify(record, null, 2)}\n` : undefined;
}

function settingsStep(
  collection: Collection,
  wanted: Record<string, unknown>,
  record: SetupRecord,
  remove: boolean,
): Step {
  const decide: Decide = (before) => {
    const earlier = record.settings[collection.file];
    const { text, ours, count, kept } = remove
      ? withoutEntries(collection, before, earlier)
      : withEntries(collection, before, wanted, earlier);
    record.settings[collection.file] = ours;
    const details: string[] = [];
    if (count > 0) details.push(plural(count, collection.noun));
    if (kept.length > 0) details.push(`yours stay: ${kept.join(", ")}`);
    const detail = details.join("; ") || undefined;
    if (text === before) return { action: "unchanged", detail, text };
    return { action: remove ? "removed" : "added", detail, text };
  };
  return { path: `${OBSIDIAN_FOLDERS.settings}/${collection.file}`, decide };
}

function addFileStep(path: string, wanted: string, record: SetupRecord): Step {
  const decide: Decide = async (text) => {
    const wantedHash = await hashOf(wanted);
    if (text !== undefined) {
      const hash = await hashOf(text);
      if (hash === wantedHash) return { action: "unchanged", text };
      if (hash !== record.files[path]) return { action: "kept", detail: "yours stays", text };
    }
    record.files[path] = wantedHash;
    return { action: "added", text: wanted };
  };
  return { path, decide };
}

function removeFileStep(path: string, record: SetupRecord): Step {
  const decide: Decide = async (text) => {
    const recordedHash = record.files[path];
    delete record.files[path];
    if (!recordedHash || text === undefined) return { action: "unchanged", text };
    if (await hashOf(text) === recordedHash) return { action: "removed" };
    return { action: "kept", detail: "you changed it", text };
  };
  return { path, decide };
}

function stepsFor({ config }: Brain, record: SetupRecord, remove: boolean): Step[] {
  const fileSteps = Object.entries(FILES).map(([path, text]) =>
    remove ? removeFileStep(path, record) : addFileStep(path, text, record)
  );
  return [
    settingsStep(COLOUR_GROUPS, colourGroups(), record, remove),
    settingsStep(PROPERTY_TYPES, propertyTypes(config), record, remove),
    ...fileSteps,
  ];
}

/** Writes nothing. A file that cannot be handled is reported as skipped, and stops no other. */
async function planSteps(root: string, steps: Step[]): Promise<{ reports: FileReport[]; writes: VaultFile[] }> {
  const reports: FileReport[] = [];
  const writes: VaultFile[] = [];
  for (const step of steps) {
    try {
      const { path, text: before } = readVaultFile(root, step.path);
      const { text, ...report } = await step.decide(before);
      reports.push({ path, ...report });
      if (text !== before) writes.push({ path, text });
    } catch (error) {
      const { message, nextStep } = toProblem(error);
      reports.push({ path: step.path, action: "skipped", detail: `${message} ${nextStep}` });
    }
  }
  return { reports, writes };
}

async function apply(brain: Brain, remove: boolean, dryRun: boolean): Promise<FileReport[]> {
  const { root } = brain;
  const recordFile = readVaultFile(root, RECORD_FILE);
  const record = parseRecord(recordFile.text);
  const { reports, writes } = await planSteps(root, stepsFor(brain, record, remove));
  if (dryRun) return reports;

  if (!remove) {
    const folders = [recordFile, ...writes].map(({ path }) => parentOf(path));
    const newFolders = folders.filter((folder) => !statOf(`${root}/${folder}`));
    record.folders = [...new Set([...record.folders, ...newFolders])];
  }
  const newRecordFile = { path: recordFile.path, text: renderRecord(record) };
  if (newRecordFile.text !== recordFile.text) {
    // The record is first in and last out, so that a run cut short leaves nothing that --remove would not know.
    if (remove) writes.push(newRecordFile);
    else writes.unshift(newRecordFile);
  }
  for (const file of writes) await saveVaultFile(root, file);
  if (remove) {
    const ourFolders = Object.values(OBSIDIAN_FOLDERS).filter((folder) => record.folders.includes(folder));
    for (const folder of ourFolders) removeIfEmpty(`${root}/${folder}`);
  }
  return reports;
}

export function setUpObsidian(
  { brain, caller }: Context,
  { remove, dryRun }: { remove: boolean; dryRun: boolean },
): Promise<FileReport[]> {
  if (!dryRun) requireWritable(brain, caller);
  // The lock keeps a sync from committing half of it.
  return brain.withWriteLock(() => apply(brain, remove, dryRun));
}
