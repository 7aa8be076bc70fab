import { namesIn, removeAll, statOf } from "../../base/files.ts";
import type { Host } from "../../base/host.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { CONSENT_FILE, VAULT_FILE } from "../../features/ask/layout.ts";
import { type FileChange, knownClients, removeClients } from "../clients/mod.ts";
import type { ClientService } from "../clients/places.ts";
import { removeSkills } from "../clients/skills.ts";
import { everyJob } from "../schedule/every_job.ts";
import type { SchedulerService } from "../schedule/places.ts";

export interface Removal extends FileChange {
  kind: "client" | "skill" | "schedule" | "provider" | "model" | "settings";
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
  const left = await host.launcher.llm_setup.remove();
  if (left === 0) return;
  throw new Problem("io_failed", `The keychain would not delete ${plural(left, "key")}.`, 'Look there for "cabecao".');
}

/** Deletes the cache and settings folders once nothing else is in them, and gives those that stay. */
function removeEmptyFolders({ cacheDir, configDir }: Host): string[] {
  removeAll(`${cacheDir}/models.lock`);
  for (const folder of [`${cacheDir}/models`, cacheDir, configDir]) {
    if (statOf(folder)?.isDirectory && namesIn(folder).length === 0) Deno.removeSync(folder);
  }
  return [...new Set([cacheDir, configDir])].filter((folder) => statOf(folder));
}

/** One part that fails stops no other, and running it again is safe. */
export async function uninstall(host: UninstallHost, dryRun: boolean): Promise<Uninstalled> {
  const clients = await knownClients(host);
  const removals = [
    ...(await removeClients(clients, dryRun)).map((change): Removal => ({ kind: "client", ...change })),
    ...(await removeSkills(clients, dryRun)).map((change): Removal => ({ kind: "skill", ...change })),
  ].filter(({ action }) => action !== "absent");
  const failed = (kind: Removal["kind"], path: string, error: unknown): void =>
    void removals.push({ kind, path, action: "failed", error: toProblem(error).toJSON() });
  const remove = async (kind: Removal["kind"], path: string, work: (path: string) => unknown): Promise<void> => {
    try {
      if (!dryRun) await work(path);
      removals.push({ kind, path, action: "removed" });
    } catch (error) {
      failed(kind, path, error);
    }
  };

  try {
    for await (const { name, scheduler } of everyJob(host)) {
      await remove("schedule", `${scheduler.name}: ${name}`, () => scheduler.remove());
    }
  } catch (error) {
    failed("schedule", "the scheduler's jobs", error);
  }
  // A variable may point either folder anywhere, even at a brain, so only names of our own making are deleted.
  const { configDir, cacheDir } = host;
  const provider = [CONSENT_FILE, VAULT_FILE].map((name) => `${configDir}/${name}`).find(statOf);
  if (provider) await remove("provider", provider, () => removeProvider(host));
  for (const name of namesIn(`${cacheDir}/models`).filter((name) => /^[0-9a-f]{16}$/.test(name)).sort()) {
    await remove("model", `${cacheDir}/models/${name}`, removeAll);
  }
  if (statOf(`${configDir}/config.json`)) await remove("settings", `${configDir}/config.json`, removeAll);
  return { removals, kept: dryRun ? [] : removeEmptyFolders(host) };
}
