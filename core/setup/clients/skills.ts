// Copies the plugin's skills to the folders that clients read skills from, and removes them.
import { parentOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { type FileChange, tryChange } from "./_change.ts";
import { backUp, readUtf8, removeIfEmpty, requireWritable, rewrite } from "./foreign_file.ts";
import { type ClientPlace, type ForeignFile, SKILL_NAMES } from "./places.ts";
import ingest from "./plugin/skills/cabecao-ingest/SKILL.md" with { type: "text" };
import tidy from "./plugin/skills/cabecao-tidy/SKILL.md" with { type: "text" };
import session from "./plugin/skills/cabecao/SKILL.md" with { type: "text" };

type SkillName = typeof SKILL_NAMES[number];

export const SKILLS: Record<SkillName, string> = { "cabecao": session, "cabecao-ingest": ingest, "cabecao-tidy": tidy };

/** A skill of the same name without this line is someone else's. */
const INSTALLED_BY_US = /^ +installed-by: cabecao\r?$/m;

export interface SkillChange extends FileChange {
  skill: SkillName;
}

/** Several clients read one folder, which is changed once. */
async function changeEach(
  clients: ClientPlace[],
  change: (file: ForeignFile, present: string | undefined, text: string) => Promise<Omit<FileChange, "path">>,
): Promise<SkillChange[]> {
  const changes = new Map<string, SkillChange>();
  for (const { skills } of clients) {
    for (const [at, file] of skills.entries()) {
      if (changes.has(file.target)) continue;
      const skill = SKILL_NAMES[at];
      const done = await tryChange(file.path, () => change(file, readUtf8(file.target), SKILLS[skill]));
      changes.set(file.target, { skill, ...done });
    }
  }
  return [...changes.values()];
}

export function installSkills(clients: ClientPlace[]): Promise<SkillChange[]> {
  return changeEach(clients, async (file, present, text) => {
    if (present === text) return { action: "unchanged" };
    if (present !== undefined && !INSTALLED_BY_US.test(present)) {
      throw new Problem("already_exists", "Another skill has this name.", "Rename that one, then run this again.");
    }
    requireWritable(file);
    const backup = present === undefined ? undefined : await backUp(file, present);
    await rewrite(file, present, text);
    return { action: backup ? "updated" : "added", backup };
  });
}

export function removeSkills(clients: ClientPlace[], dryRun = false): Promise<SkillChange[]> {
  return changeEach(clients, async (file, present, text) => {
    if (present === undefined || !INSTALLED_BY_US.test(present)) return { action: "absent" };
    if (dryRun) return { action: "removed" };
    const backup = present === text ? undefined : await backUp(file, present);
    Deno.removeSync(file.path);
    removeIfEmpty(parentOf(file.path));
    return { action: "removed", backup };
  });
}
