// Turns a repository into a brain: writes the brain's own files, and commits them.
import { namesIn, parentOf, readBytes, removeAll, statOf } from "../../base/files.ts";
import { configuredIdentity, FALLBACK_IDENTITY } from "../../base/git/objects.ts";
import { plural } from "../../base/style.ts";
import { loadScanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { adoptionFiles, newBrainFiles, refuseUnlessNotes } from "./_scaffold.ts";

/** Of the files that git does not have yet, those that are safe to commit. */
async function withoutSecrets({ root }: Brain, paths: string[], warnings: string[]): Promise<string[]> {
  const scanner = await loadScanner(root);
  const safe = paths.filter((path) => {
    const bytes = statOf(`${root}/${path}`)?.isFile ? readBytes(`${root}/${path}`) : undefined;
    return !bytes || scanner.scanBytes(bytes, { honourAllow: true }).length === 0;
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

/** Writes the files that are not there yet, and gives their paths. */
function writeMissing(root: string, files: Record<string, string>, rollback: AsyncDisposableStack): string[] {
  const missing = Object.keys(files).filter((path) => !statOf(`${root}/${path}`));
  const topLevel = new Set(missing.map((path) => `${root}/${path.split("/")[0]}`));
  for (const path of topLevel) {
    if (!statOf(path)) rollback.defer(() => removeAll(path));
  }
  for (const path of missing) {
    Deno.mkdirSync(parentOf(`${root}/${path}`), { recursive: true });
    Deno.writeTextFileSync(`${root}/${path}`, files[path], { createNew: true });
  }
  return missing;
}

/** Gives a repository that is no brain yet its files and its commit. */
export async function scaffoldBrain(
  brain: Brain,
  rollback: AsyncDisposableStack,
  warnings: string[],
): Promise<"created" | "adopted"> {
  const { root, git } = brain;
  const listed = await git.records(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const present = listed.filter((path) => !path.endsWith("/") && statOf(`${root}/${path}`));
  refuseUnlessNotes(root, present);
  const hasNotes = present.some((path) => /^[^.].*\.md$/is.test(path));
  const files = hasNotes ? adoptionFiles(namesIn(root)) : newBrainFiles();
  // The user's own files join the commit only when the repository has no history.
  const userPaths = await git.head() ? [] : await withoutSecrets(brain, present, warnings);
  const ourPaths = writeMissing(root, files, rollback);
  await commitPaths(brain, [...userPaths, ...ourPaths], hasNotes ? "Adopt these notes as a brain" : "Start the brain");
  return hasNotes ? "adopted" : "created";
}
