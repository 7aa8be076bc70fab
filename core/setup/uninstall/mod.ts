// Removes all that cabecao put on this machine, except the brains.
import { namesIn, removeAll, statOf } from "../../base/files.ts";
import type { Host } from "../../base/host.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { CONSENT_FILE, VAULT_FILE } from "../../features/ask/layout.ts";
import { removeIfEmpty } from "../clients/foreign_file.ts";
import { type FileChange, knownClients, removeClients } from "../clients/mod.ts";
import type { ClientService } from "../clients/places.ts";
import { removeSkills } from "../clients/skills.ts";
import { findAllJobs } from "../schedule/all_jobs.ts";
import type { SchedulerService } from "../schedule/places.ts";

export interface Removal extends FileChange {
  kind: "client" | "hooks" | "skill" | "schedule" | "provider" | "model" | "settings";
}

export interface Uninstalled {
  removals: Removal[];
  /** The settings or cache folder, when it holds something else as well. */
  kept: string[];
}

type UninstallHost = Host<{
  clients: ClientService;
  scheduler: SchedulerService;
  llm_setup: { remove(): Promise<number> };
}>;

async function removeProvider(host: UninstallHost): Promise<void> {
  const undeleted = await host.launcher.llm_setup.remove();
  if (undeleted === 0) return;
  throw new Problem(
    "io_failed",
    `The keychain would not delete ${plural(undeleted, "key")}.`,
    'Look there for "cabecao".',
  );
}

/** Deletes the cache and settings folders once nothing else is in them, and gives those that stay. */
function removeEmptyFolders({ cacheDir, configDir }: Host): string[] {
  removeAll(`${cacheDir}/models.lock`);
  for (const folder of [`${cacheDir}/models`, cacheDir, configDir]) removeIfEmpty(folder);
  return [...new Set([cacheDir, configDir])].filter((folder) => statOf(folder));
}

function failedRemoval(kind: Removal["kind"], path: string, error: unknown): Removal {
  return { kind, path, action: "failed", error: toProblem(error).toJSON() };
}

async function tryRemove(
  kind: Removal["kind"],
  path: string,
  dryRun: boolean,
  remove: (path: string) => void | Promise<void>,
): Promise<Removal> {
  try {
    if (!dryRun) await remove(path);
    return { kind, path, action: "removed" };
  } catch (error) {
    return failedRemoval(kind, path, error);
  }
}

async function removeFromClients(host: UninstallHost, dryRun: boolean): Promise<Removal[]> {
  const clients = await knownClients(host);
  const entries = await removeClients(clients, dryRun);
  const skills = await removeSkills(clients, dryRun);
  const removals = [
    ...entries.map(({ hooks: _hooks, ...change }): Removal => ({ kind: "client", ...change })),
    ...entries.flatMap(({ client, hooks }) => hooks ? [{ kind: "hooks" as const, client, ...hooks }] : []),
    ...skills.map((change): Removal => ({ kind: "skill", ...change })),
  ];
  return removals.filter(({ action }) => action !== "absent");
}

async function removeJobs(host: UninstallHost, dryRun: boolean): Promise<Removal[]> {
  const removals: Removal[] = [];
  try {
    for await (const { name, scheduler } of findAllJobs(host)) {
      removals.push(await tryRemove("schedule", `${scheduler.name}: ${name}`, dryRun, () => scheduler.remove()));
    }
  } catch (error) {
    removals.push(failedRemoval("schedule", "the scheduler's jobs", error));
  }
  return removals;
}

/** A variable may point either folder anywhere, even at a brain, so only names of our own making are deleted. */
async function removeSettingsAndCache(host: UninstallHost, dryRun: boolean): Promise<Removal[]> {
  const { configDir, cacheDir } = host;
  const removals: Removal[] = [];
  const providerFile = [CONSENT_FILE, VAULT_FILE].map((name) => `${configDir}/${name}`).find(statOf);
  if (providerFile) removals.push(await tryRemove("provider", providerFile, dryRun, () => removeProvider(host)));
  const models = namesIn(`${cacheDir}/models`).filter((name) => /^[0-9a-f]{16}$/.test(name)).sort();
  for (const name of models) removals.push(await tryRemove("model", `${cacheDir}/models/${name}`, dryRun, removeAll));
  const settingsFile = `${configDir}/config.json`;
  if (statOf(settingsFile)) removals.push(await tryRemove("settings", settingsFile, dryRun, removeAll));
  return removals;
}

/** One part that fails stops no other, and running it again is safe. */
export async function uninstall(host: UninstallHost, dryRun: boolean): Promise<Uninstalled> {
  const removals = [
    ...await removeFromClients(host, dryRun),
    ...await removeJobs(host, dryRun),
    ...await removeSettingsAndCache(host, dryRun),
  ];
  return { removals, kept: dryRun ? [] : removeEmptyFolders(host) };
}
