// Finds where each MCP client keeps its settings and skills on this machine.
import { namesIn, parentOf } from "../../../core/base/files.ts";
import type { HostFacts } from "../../../core/base/host.ts";
import { type ClientPlace, clientRules, type ForeignFile, SKILL_NAMES } from "../../../core/setup/clients/places.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { absolutePath, exists, findProgram, unlessUnreachable, wholePath } from "../machine.ts";
import { osFolder } from "../os_paths.ts";

/** An application that Windows installed as a package has a private copy of the settings folder, and reads only that. */
function packagedSettings(name: string, { env }: HostFacts): string | undefined {
  if (!env.LOCALAPPDATA) return undefined;
  const packages = `${env.LOCALAPPDATA}/Packages`;
  const installed = unlessUnreachable(() => namesIn(packages))?.filter((entry) => entry.startsWith(`${name}_`));
  return installed?.map((entry) => `${packages}/${entry}/LocalCache/Roaming`).find((copy) => exists(`${copy}/${name}`));
}

/** Fills in `${NAME}` and `${NAME:-fallback}`, as a shell does. */
export function expand(template: string, { home, env, cwd }: HostFacts, appSettings?: string): string {
  const values: Record<string, string> = {
    ...env,
    APP_SETTINGS: appSettings ?? parentOf(osFolder("config", home, env)),
  };
  const path = template.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name, fallback) => values[name] || fallback);
  return wholePath(path, { home, cwd });
}

/** `settings.json.bak`, then `settings.json.1.bak`, and so on. */
function backupPath(path: string, number: number): string {
  return number === 0 ? `${path}.bak` : `${path}.${number}.bak`;
}

function foreignFile(path: string, host: HostFacts): ForeignFile {
  const target = absolutePath(path, host);
  const backups: string[] = [];
  let nextBackup = backupPath(path, 0);
  while (exists(nextBackup)) {
    backups.push(nextBackup);
    nextBackup = backupPath(path, backups.length);
  }
  return { path, target, draft: `${target}.cabecao-${Deno.pid}.tmp`, backups, nextBackup };
}

function skillFiles(folder: string, host: HostFacts): ForeignFile[] {
  return SKILL_NAMES.map((name) => foreignFile(`${folder}/${name}/SKILL.md`, host));
}

export default {
  places({ host }: Launch): ClientPlace[] {
    return [...clientRules()].map(([id, { files, signs = [], programs = [], skills, hooks, windows_package }]) => {
      const appSettings = windows_package && packagedSettings(windows_package, host);
      const candidates = files.map((file) => expand(file, host, appSettings));
      const settingsFile = candidates.find(exists) ?? candidates[candidates.length - 1];
      const hasFiles = signs.some((sign) => exists(expand(sign, host, appSettings)));
      return {
        id,
        found: hasFiles || programs.some((name) => findProgram(name, host.env)),
        file: foreignFile(settingsFile, host),
        hooksFile: hooks && foreignFile(expand(hooks.file, host), host),
        skills: skills ? skillFiles(expand(skills, host), host) : [],
      };
    });
  },
} satisfies Service<"clients">;
