import { parentOf } from "../../../core/base/files.ts";
import type { HostFacts } from "../../../core/base/host.ts";
import { type ClientPlace, clientRules, type ForeignFile, SKILL_NAMES } from "../../../core/setup/clients/places.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { absolutePath, exists, findProgram, osFolder, wholePath } from "../machine.ts";

function expand(template: string, { home, env, cwd }: HostFacts): string {
  const values: Record<string, string> = { ...env, APP_SETTINGS: parentOf(osFolder("config", home, env)) };
  const path = template.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name, fallback) => values[name] || fallback);
  return wholePath(path, { home, cwd });
}

function foreignFile(path: string, host: HostFacts): ForeignFile {
  const target = absolutePath(path, host);
  const backups: string[] = [];
  const next = (): string => `${path}${backups.length > 0 ? `.${backups.length}` : ""}.bak`;
  while (exists(next())) backups.push(next());
  return { path, target, draft: `${target}.cabecao-${Deno.pid}.tmp`, backups, nextBackup: next() };
}

export default {
  places({ host }: Launch): ClientPlace[] {
    return [...clientRules()].map(([id, { files, signs = [], programs = [], skills }]) => {
      const candidates = files.map((file) => expand(file, host));
      return {
        id,
        found: signs.some((sign) => exists(expand(sign, host))) || programs.some((name) => findProgram(name, host.env)),
        file: foreignFile(candidates.find(exists) ?? candidates.at(-1)!, host),
        skills: skills ? SKILL_NAMES.map((name) => foreignFile(`${expand(skills, host)}/${name}/SKILL.md`, host)) : [],
      };
    });
  },
} satisfies Service<"clients">;
