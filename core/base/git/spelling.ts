// On macOS a name reaches the same file whether its accents are composed or not. Git has one entry for each spelling.
import { disk } from "../disk.ts";
import type { Git } from "./git.ts";
import { entriesAt } from "./objects.ts";

function spellingsOf(path: string): string[] {
  return [...new Set([path.normalize("NFC"), path, path.normalize("NFD")])];
}

/**
 * The name that git has, or would give, each of these files, where that is another than the one given. Git composes
 * the names in its arguments and listings by itself, but takes those on its standard input as they come.
 */
export async function namesInGit(git: Git, paths: string[]): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  const accented = disk.os === "darwin" ? paths.filter((path) => spellingsOf(path).length > 1) : [];
  if (accented.length === 0) return names;
  const [head, setting] = await Promise.all([git.head(), git.maybe(["config", "--bool", "core.precomposeUnicode"])]);
  const committed = head ? await entriesAt(git, head, accented.flatMap(spellingsOf)) : new Map<string, unknown>();
  for (const path of accented) {
    const newName = setting === "true" ? path.normalize("NFC") : path;
    const name = spellingsOf(path).find((spelling) => committed.has(spelling)) ?? newName;
    if (name !== path) names.set(path, name);
  }
  return names;
}

export async function nameInGit(git: Git, path: string): Promise<string> {
  const names = await namesInGit(git, [path]);
  return names.get(path) ?? path;
}
