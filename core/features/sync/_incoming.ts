// Checks on what comes from the remote, before it is merged.
import type { Git } from "../../base/git/git.ts";
import { entriesAt, type TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { parseConfig, SCHEMA_VERSION } from "../../formats/config/brain_config.ts";
import { isFile, type Tree } from "../../formats/merge/trees.ts";
import { isMarkdown } from "../../formats/notes/mod.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import { redactName } from "../../formats/secrets/mod.ts";
import { REPLACEMENT_CHARACTER } from "./_commits.ts";

/** Any repository may have these, so they say nothing about what it is for. */
const DOTFILE_OR_LICENCE = /(^|\/)\.|^(licen[cs]e|copying)/i;

/** Whether settings that came from the remote can be used. Newer ones stop the sync, so that we never undo an upgrade. */
export async function isUsableConfig(git: Git, entry: TreeEntry | undefined): Promise<boolean> {
  if (!entry?.blob || !isFile(entry)) return false;
  const text = await git.text(["cat-file", "blob", entry.blob]);
  try {
    parseConfig(text);
    return true;
  } catch (error) {
    // Invalid settings are the answer to the question, and the caller warns of them.
    if (!(error instanceof Problem && error.code === "invalid_config")) throw error;
  }
  const schemaVersion = Number(text.match(/"schemaVersion"\s*:\s*(\d+)/)?.[1] ?? 0);
  if (schemaVersion <= SCHEMA_VERSION) return false;
  throw new Problem(
    "invalid_config",
    "Another machine upgraded this brain to a newer schema.",
    "Install a newer cabecao here.",
  );
}

/** With no commit in common, a mistyped address could push the brain into some other project. */
export function requireNotesRepository(theirs: Tree): void {
  if (theirs.has(CONFIG_FILE)) return;
  const paths = [...theirs.keys()].filter((path) => !DOTFILE_OR_LICENCE.test(path));
  const isMostlyNotes = paths.filter(isMarkdown).length > paths.length / 2;
  if (isMostlyNotes || paths.length === 0) return;
  throw new Problem(
    "git_failed",
    "The remote shares no history with this brain and holds mostly other things than notes, so nothing was merged.",
    "Check its address with `git remote -v`. If it is right, join them once with `git pull --allow-unrelated-histories`.",
  );
}

/** A name that is not UTF-8 is decoded with replacement characters, and would be written under that wrong name. */
export async function requireUtf8Names(git: Git, commit: string, incoming: TreeEntry[]): Promise<void> {
  for (const { path, blob } of incoming) {
    if (!blob || !path.includes(REPLACEMENT_CHARACTER)) continue;
    // If git finds the file by this name, the character really is part of it.
    const found = await entriesAt(git, commit, [path]);
    if (found.size > 0) continue;
    throw new Problem(
      "invalid_path",
      `The remote's ${redactName(path)} has a name that is not UTF-8, so nothing was merged.`,
      "Rename it with `git mv` on the machine that has it, commit, and sync there first.",
    );
  }
}
