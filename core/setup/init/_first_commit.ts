// Turns a repository into a brain: writes the brain's own files, and commits them.
import { namesIn, parentOf, removeAll, statOf } from "../../base/files.ts";
import { configuredIdentity, FALLBACK_IDENTITY } from "../../base/git/objects.ts";
import { plural } from "../../base/style.ts";
import { reasonsToLeaveOut } from "../../features/sync/left_out.ts";
import { editorFileMatcher } from "../../formats/paths/editor_files.ts";
import { scanOnDisk } from "../../formats/secrets/folder.ts";
import { loadScanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { adoptionFiles, newBrainFiles, refuseUnlessNotes } from "./_scaffold.ts";

/** What making a brain of a repository takes. */
export interface Scaffold {
  action: "created" | "adopted";
  /** The brain's own files that are not there yet. */
  files: Record<string, string>;
  /** The user's files that join the first commit. */
  userPaths: string[];
}

/** Of the files that git does not have yet, those that sync would commit, and that are safe to commit. */
async function fitToCommit(brain: Brain, present: string[], warnings: string[]): Promise<string[]> {
  const { root } = brain;
  const scanner = await loadScanner(root);
  const isEditorFile = editorFileMatcher();
  const leftOut = await reasonsToLeaveOut(brain, present);
  const paths = present.filter((path) => !leftOut.has(path) && !isEditorFile(path));
  const safe = paths.filter((path) => {
    if (scanner.scan(path, { honourAllow: false }).length > 0) return false;
    const file = `${root}/${path}`;
    return !statOf(file)?.isFile || scanOnDisk(scanner, file, path).finds.length === 0;
  });
  const heldBack = new Set(paths).size - new Set(safe).size;
  if (heldBack > 0) {
    warnings.push(
      `${plural(heldBack, "file")} may hold a secret, and stayed out of git. \`cabecao scan\` shows where.`,
    );
  }
  return safe;
}

/** The `-c` options for the commit: no hooks, no clean-up, and an identity if git has none. */
async function commitSettings({ git }: Brain): Promise<string[]> {
  const { name, email } = FALLBACK_IDENTITY;
  const identity = await configuredIdentity(git) ? [] : [`user.name=${name}`, `user.email=${email}`];
  const settings = [...identity, "core.hooksPath=/dev/null", "core.fsync=reference", "gc.auto=0"];
  return settings.flatMap((setting) => ["-c", setting]);
}

/** Commits these paths alone, so that what the user has staged stays staged. */
async function commitPaths(brain: Brain, paths: string[], subject: string): Promise<void> {
  const { git, host } = brain;
  const settings = await commitSettings(brain);
  const message = `${subject}\n\nCabecao-Machine: ${host.machine}\nCabecao-Client: cli`;
  const indexHasFiles = await git.text(["ls-files", "-z"]) !== "";
  const input = paths.join("\0");
  const stage = [...settings, "-c", "core.safecrlf=false", "update-index", "--add", "-z", "--stdin"];
  await git.text(stage, { input: input + "\0" });
  try {
    const only = indexHasFiles ? ["--only", "--pathspec-from-file=-", "--pathspec-file-nul"] : [];
    await git.text([...settings, "commit", "--quiet", "--no-gpg-sign", "--message", message, ...only], { input });
  } catch (error) {
    await git.attempt(["update-index", "--force-remove", "-z", "--stdin"], { input: input + "\0" });
    throw error;
  }
}

function writeFiles(root: string, files: Record<string, string>, rollback: AsyncDisposableStack): void {
  const missing = Object.keys(files);
  const topLevel = new Set(missing.map((path) => `${root}/${path.split("/")[0]}`));
  for (const path of topLevel) {
    if (!statOf(path)) rollback.defer(() => removeAll(path));
  }
  for (const path of missing) {
    Deno.mkdirSync(parentOf(`${root}/${path}`), { recursive: true });
    Deno.writeTextFileSync(`${root}/${path}`, files[path], { createNew: true });
  }
}

/** Changes nothing. */
export async function planScaffold(brain: Brain, warnings: string[]): Promise<Scaffold> {
  const { root, git } = brain;
  const listed = await git.records(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const present = listed.filter((path) => !path.endsWith("/") && statOf(`${root}/${path}`));
  refuseUnlessNotes(root, present);
  const hasNotes = present.some((path) => /^[^.].*\.md$/is.test(path));
  const wanted = hasNotes ? adoptionFiles(namesIn(root)) : newBrainFiles();
  const files = Object.fromEntries(Object.entries(wanted).filter(([path]) => !statOf(`${root}/${path}`)));
  // The user's own files join the commit only when the repository has no history.
  const userPaths = await git.head() ? [] : await fitToCommit(brain, present, warnings);
  return { action: hasNotes ? "adopted" : "created", files, userPaths };
}

/** Gives a repository that is no brain yet its files and its commit. */
export async function applyScaffold(brain: Brain, scaffold: Scaffold, rollback: AsyncDisposableStack): Promise<void> {
  const { action, files, userPaths } = scaffold;
  writeFiles(brain.root, files, rollback);
  const subject = action === "adopted" ? "Adopt these notes as a brain" : "Start the brain";
  await commitPaths(brain, [...userPaths, ...Object.keys(files)], subject);
}
