// Git, the brain's folder and its remote.
import { sleep, statOf } from "../../base/files.ts";
import type { Git } from "../../base/git/git.ts";
import { gitDirsOf } from "../../base/git/git_dir.ts";
import { configuredIdentity, STAND_IN_IDENTITY } from "../../base/git/objects.ts";
import { readWorkTree } from "../../base/git/state.ts";
import { plural } from "../../base/style.ts";
import { repositoryProblem } from "../../change/write/writer.ts";
import { isOn, readGitSettings, remoteIn, remoteProblem, runRemote, shownUrl } from "../../features/remote/remote.ts";
import { refLocks } from "../../features/sync/lock.ts";
import { readLastSync } from "../../features/sync/report.ts";
import { conflictCopies } from "../../features/sync/resolve.ts";
import { visibilityWarning } from "../../features/sync/visibility.ts";
import { JOURNAL_DIR, STATE_DIR } from "../../formats/paths/layout.ts";
import { loadScanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { error, ok, skipped, type Verdict, warning } from "./finding.ts";

const SYNCED_FOLDER =
  /[\\/](Dropbox|OneDrive[^\\/]*|Google Drive|My Drive|Mobile Documents|CloudStorage|Nextcloud)[\\/]/;

export async function gitVersion(git: Git): Promise<Verdict> {
  const version = await git.text(["--version"]);
  const [major, minor] = version.match(/\d+/g)?.map(Number) ?? [];
  const isBefore = (wanted: number): boolean => major < 2 || (major === 2 && minor < wanted);
  if (isBefore(34)) return error(`${version} is too old.`, "Install git 2.36 or later.");
  return isBefore(36)
    ? warning(
      `${version} cannot be told to flush commits, so a power cut may damage the latest.`,
      "Install git 2.36 or later.",
    )
    : ok(version);
}

export async function identity(git: Git): Promise<Verdict> {
  const who = await configuredIdentity(git);
  return who ? ok(`Commits are by ${who}.`) : warning(
    `Git has no identity, so commits use the stand-in ${STAND_IN_IDENTITY.name} <${STAND_IN_IDENTITY.email}>.`,
    "Run `git config --global user.name NAME` and `git config --global user.email ADDRESS`.",
  );
}

export async function signing(git: Git): Promise<Verdict[]> {
  return !isOn(await readGitSettings(git), "commit.gpgsign") ? [] : [warning(
    "commit.gpgsign is on, but cabecao's commits are unsigned: signing could ask for a passphrase with nobody there.",
    "Let the remote accept unsigned commits. `git config commit.gpgsign false` in the brain ends this warning.",
  )];
}

export async function brainFolder(brain: Brain): Promise<Verdict[]> {
  const { root, config } = brain;
  const unready = repositoryProblem(root);
  if (unready) throw unready;
  await loadScanner(root);
  const [{ unmerged, branch }, copies] = await Promise.all([readWorkTree(brain.git), conflictCopies(brain)]);
  return [
    ok(`${root}, schema ${config.schemaVersion}, on the branch ${branch}.`),
    unmerged.length > 0 &&
    error(`Git left a conflict unresolved in ${unmerged[0]}.`, "Take the markers out, then `git add` it."),
    copies.length > 0 &&
    warning(`It has ${plural(copies.length, "conflict copy", "conflict copies")}.`, "Run `cabecao resolve`."),
    SYNCED_FOLDER.test(`${root}/`) && warning(
      "It lies in a folder that a file-sync program copies, which can damage a git repository.",
      "Move it out, and let `cabecao sync` carry it between machines.",
    ),
  ].filter((verdict) => verdict !== false);
}

/** A live program holds these for a moment, so only those that outlast a wait are reported. */
export async function locks({ root }: Brain): Promise<Verdict[]> {
  const { own } = gitDirsOf(root);
  const journal = `${root}/${STATE_DIR}/${JOURNAL_DIR}/write`;
  const stamp = (path: string): number | undefined => statOf(path)?.mtime?.getTime();
  const found = [`${own}/index.lock`, `${own}/HEAD.lock`, ...refLocks(root), journal]
    .map((path) => ({ path, time: stamp(path) })).filter(({ time }) => time !== undefined);
  if (found.length > 0) await sleep(1_500);
  const stuck = found.filter(({ path, time }) => stamp(path) === time).map(({ path }) =>
    path === journal
      ? error("An interrupted write could not be finished yet.", "Mend what the next write names; it is then finished.")
      : error(`Git's lock file ${path} is in the way.`, "If no git program is running, delete it.")
  );
  return stuck.length > 0 ? stuck : [ok("None is left behind.")];
}

export async function remote(brain: Brain, offline: boolean): Promise<Verdict[]> {
  const settings = await readGitSettings(brain.git);
  const found = remoteIn(settings, await brain.git.maybe(["branch", "--show-current"]));
  if (!found) {
    return [
      warning(
        "There is none, so this machine has the only copy.",
        "Make a private repository, then run `git remote add origin URL` in the brain.",
      ),
    ];
  }
  const url = shownUrl(found.url);
  const stored = !/^https?:\/\/[^/]*:.*@/i.test(found.url) ? [] : [warning(
    "Its address holds a password or token, in plain text in .git/config.",
    `Use a credential helper, and run \`git remote set-url ${found.name} ${url}\`.`,
  )];
  if (offline) {
    return [skipped(`${url} was not contacted, so whether it answers or is public is not known.`), ...stored];
  }
  const args = ["ls-remote", "--", found.name, "HEAD"];
  const [output, exposed] = await Promise.all([
    runRemote(brain, args, { settings, answerMs: 10_000 }),
    visibilityWarning(brain),
  ]);
  const { code, message, nextStep } = remoteProblem(args, output);
  const fix = nextStep.includes("cabecao doctor") ? "Check the address with `git remote -v`." : nextStep;
  return [
    output.code === 0 ? ok(`${url} answers.`) : (code === "unavailable" ? warning : error)(message, fix),
    ...exposed ? [warning(exposed.message, exposed.fix)] : [],
    ...stored,
  ];
}

export function lastSync(brain: Brain): Verdict {
  const last = readLastSync(brain);
  if (!last) return skipped("This machine has not synced yet.");
  const message = `${last.time}: ${last.message}`;
  const fix = last.next_step?.includes("cabecao doctor") ? undefined : last.next_step;
  return last.status === "ok" ? ok(message) : warning(message, fix ?? "Run `cabecao sync` again.");
}
