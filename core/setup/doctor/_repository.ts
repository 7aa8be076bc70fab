// The checks of git, the brain's folder and its remote.
import { sleep, statOf } from "../../base/files.ts";
import type { Git } from "../../base/git/git.ts";
import { gitDirsOf } from "../../base/git/git_dir.ts";
import { configuredIdentity, FALLBACK_IDENTITY } from "../../base/git/objects.ts";
import { readWorkTree } from "../../base/git/state.ts";
import { plural, someOf } from "../../base/style.ts";
import { repositoryProblem } from "../../change/write/writer.ts";
import {
  chooseRemote,
  displayUrl,
  type GitSettings,
  isSettingTrue,
  readGitSettings,
  remoteProblem,
  runRemote,
} from "../../features/remote/remote.ts";
import { refLocks } from "../../features/sync/lock.ts";
import { readLastSync } from "../../features/sync/report.ts";
import { conflictCopies } from "../../features/sync/resolve.ts";
import { visibilityWarning } from "../../features/sync/visibility.ts";
import { editorFileMatcher } from "../../formats/paths/editor_files.ts";
import { JOURNAL_DIR, STATE_DIR } from "../../formats/paths/layout.ts";
import { loadScanner, redactName } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { checkDatabases } from "./_databases.ts";
import { error, fixFrom, ok, skipped, type Verdict, warning } from "./finding.ts";

const SYNCED_FOLDER =
  /[\\/](Dropbox|OneDrive[^\\/]*|Google Drive|My Drive|Mobile Documents|CloudStorage|Nextcloud)[\\/]/;
/** Minor versions of git 2. */
const OLDEST_WORKING_GIT = 34;
const OLDEST_GIT_WITH_FSYNC = 36;
const LOCK_WAIT_MS = 1_500;
const REMOTE_TIMEOUT_MS = 10_000;

export async function checkGitVersion(git: Git): Promise<Verdict> {
  const version = await git.text(["--version"]);
  const [major, minor] = version.match(/\d+/g)?.map(Number) ?? [];
  const isBefore = (wanted: number): boolean => major < 2 || (major === 2 && minor < wanted);
  const fix = "Install git 2.36 or later.";
  if (isBefore(OLDEST_WORKING_GIT)) return error(`${version} is too old.`, fix);
  if (isBefore(OLDEST_GIT_WITH_FSYNC)) {
    return warning(`${version} cannot be told to flush commits, so a power cut may damage the latest.`, fix);
  }
  return ok(version);
}

export async function checkIdentity(git: Git): Promise<Verdict> {
  const identity = await configuredIdentity(git);
  if (identity) return ok(`Commits are by ${identity}.`);
  return warning(
    `Git has no identity, so commits use the stand-in ${FALLBACK_IDENTITY.name} <${FALLBACK_IDENTITY.email}>.`,
    "Run `git config --global user.name NAME` and `git config --global user.email ADDRESS`.",
  );
}

export async function checkSigning(git: Git): Promise<Verdict[]> {
  const settings = await readGitSettings(git);
  if (!isSettingTrue(settings, "commit.gpgsign")) return [];
  return [warning(
    "commit.gpgsign is on, but cabecao's commits are unsigned: signing could ask for a passphrase with nobody there.",
    "Let the remote accept unsigned commits. `git config commit.gpgsign false` in the brain ends this warning.",
  )];
}

async function checkEditorFiles(git: Git): Promise<Verdict[]> {
  const tracked = await git.records(["ls-files", "-z"]);
  const editorFiles = tracked.filter(editorFileMatcher());
  if (editorFiles.length === 0) return [];
  const names = someOf(editorFiles, (path) => redactName(path));
  return [warning(
    `Git tracks an editor's window state, swap files or backups, which clash between machines: ${names}.`,
    "Run `git rm --cached FILE` on each, then sync. They are not added again.",
  )];
}

export async function checkBrainFolder(brain: Brain): Promise<Verdict[]> {
  const { root, config } = brain;
  const problem = repositoryProblem(root);
  if (problem) throw problem;
  // Throws when a secret rule of the user's is broken.
  await loadScanner(root);
  const [{ unmerged, branch }, copies] = await Promise.all([readWorkTree(brain.git), conflictCopies(brain)]);
  const verdicts = [ok(`${root}, schema ${config.schemaVersion}, on the branch ${branch}.`)];
  if (unmerged.length > 0) {
    verdicts.push(
      error(`Git left a conflict unresolved in ${unmerged[0]}.`, "Take the markers out, then `git add` it."),
    );
  }
  if (copies.length > 0) {
    const count = plural(copies.length, "conflict copy", "conflict copies");
    verdicts.push(warning(`It has ${count}.`, "Run `cabecao resolve`."));
  }
  if (SYNCED_FOLDER.test(`${root}/`)) {
    verdicts.push(warning(
      "It lies in a folder that a file-sync program copies, which can damage a git repository.",
      "Move it out, and let `cabecao sync` carry it between machines.",
    ));
  }
  return [...verdicts, ...await checkEditorFiles(brain.git), ...checkDatabases(root)];
}

function modifiedAt(path: string): number | undefined {
  return statOf(path)?.mtime?.getTime();
}

/** A live program holds these for a moment, so only those that outlast a wait are reported. */
export async function checkLocks({ root }: Brain): Promise<Verdict[]> {
  const { own } = gitDirsOf(root);
  const journal = `${root}/${STATE_DIR}/${JOURNAL_DIR}/write`;
  const paths = [`${own}/index.lock`, `${own}/HEAD.lock`, ...refLocks(root), journal];
  const present = paths.map((path) => ({ path, time: modifiedAt(path) })).filter(({ time }) => time !== undefined);
  if (present.length > 0) await sleep(LOCK_WAIT_MS);
  const stuck = present.filter(({ path, time }) => modifiedAt(path) === time);
  if (stuck.length === 0) return [ok("None is left behind.")];
  return stuck.map(({ path }) =>
    path === journal
      ? error("An interrupted write could not be finished yet.", "Mend what the next write names; it is then finished.")
      : error(`Git's lock file ${path} is in the way.`, "If no git program is running, delete it.")
  );
}

async function checkReachable(brain: Brain, name: string, url: string, settings: GitSettings): Promise<Verdict> {
  const args = ["ls-remote", "--", name, "HEAD"];
  const output = await runRemote(brain, args, { settings, answerMs: REMOTE_TIMEOUT_MS });
  if (output.code === 0) return ok(`${url} answers.`);
  const { code, message, nextStep } = remoteProblem(args, output);
  const fix = fixFrom(nextStep, "Check the address with `git remote -v`.");
  return code === "unavailable" ? warning(message, fix) : error(message, fix);
}

export async function checkRemote(brain: Brain, offline: boolean): Promise<Verdict[]> {
  const settings = await readGitSettings(brain.git);
  const branch = await brain.git.maybe(["branch", "--show-current"]);
  const remote = chooseRemote(settings, branch);
  if (!remote) {
    return [warning(
      "There is none, so this machine has the only copy.",
      "Make a private repository, then run `git remote add origin URL` in the brain.",
    )];
  }
  const url = displayUrl(remote.url);
  const verdicts: Verdict[] = [];
  if (offline) {
    verdicts.push(skipped(`${url} was not contacted, so whether it answers or is public is not known.`));
  } else {
    const [reachable, exposed] = await Promise.all([
      checkReachable(brain, remote.name, url, settings),
      visibilityWarning(brain),
    ]);
    verdicts.push(reachable);
    if (exposed) verdicts.push(warning(exposed.message, exposed.fix));
  }
  if (/^https?:\/\/[^/]*:.*@/i.test(remote.url)) {
    verdicts.push(warning(
      "Its address holds a password or token, in plain text in .git/config.",
      `Use a credential helper, and run \`git remote set-url ${remote.name} ${url}\`.`,
    ));
  }
  return verdicts;
}

export function checkLastSync(brain: Brain): Verdict {
  const last = readLastSync(brain);
  if (!last) return skipped("This machine has not synced yet.");
  const message = `${last.time}: ${last.message}`;
  if (last.status === "ok") return ok(message);
  return warning(message, fixFrom(last.next_step, "Run `cabecao sync` again."));
}
