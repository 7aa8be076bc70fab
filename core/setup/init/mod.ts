import { namesIn, removeAll, statOf } from "../../base/files.ts";
import { withoutCredentials } from "../../base/git/git.ts";
import { Problem } from "../../base/problem.ts";
import { repositoryProblem } from "../../change/write/writer.ts";
import { remoteProblem, runRemote } from "../../features/remote/remote.ts";
import { previewSync, type SyncPreview } from "../../features/sync/preview.ts";
import { countVisiblePrivate, describeVisiblePrivate } from "../../features/hide/mod.ts";
import { visibilityWarning } from "../../features/sync/visibility.ts";
import type { BrainConfig } from "../../formats/config/brain_config.ts";
import { plainName, readSettings, writeSettings } from "../../formats/config/machine_settings.ts";
import { CONFIG_FILE, STATE_DIR } from "../../formats/paths/layout.ts";
import { Brain, type BrainHost, type Reader } from "../../store/brain/brain.ts";
import { applyScaffold, planScaffold } from "./_first_commit.ts";

/** The folder to make a brain of, and what lies above it, which only the launcher can see. */
export interface InitTarget {
  dir: string;
  /** The highest folder that does not exist yet, to be removed again on failure. */
  firstMissing?: string;
  enclosingRepository?: string;
  /** Whether the default brain in the settings is still there. */
  defaultExists: boolean;
}

export interface InitResult {
  action: "created" | "cloned" | "adopted" | "existing";
  dir: string;
  machine: string;
  remote: string | null;
  default: boolean;
  warnings: string[];
  /** The files that `init` adds to the folder. */
  added: string[];
  /** How many of the user's own files it commits. */
  committed: number;
  first_sync: SyncPreview;
  /** How many private notes agents can read. */
  private_visible: number;
  dry_run?: true;
}

async function clone(brain: Brain, url: string): Promise<void> {
  const args = ["clone", "--progress", "--origin=origin", "--", url, brain.root];
  // Attached, so that Ctrl-C ends it too.
  const output = await runRemote(brain, args, { cwd: brain.host.cwd, attached: true });
  // A remote must not supply this machine's mode or keys.
  if (output.code === 0) return removeAll(`${brain.root}/${STATE_DIR}`);
  const { code, message } = remoteProblem(args, output);
  throw new Problem(
    code === "unavailable" ? "git_failed" : code,
    message,
    "Check the address, and that `git clone` of it works without asking for anything.",
  );
}

/** A bare repository's HEAD often names a branch that was never pushed. */
async function checkOutSomeBranch({ git }: Brain): Promise<void> {
  if (await git.head()) return;
  const listing = await git.text(["for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes/origin"]);
  const branches = listing.split("\n").filter((name) => name !== "" && name !== "HEAD" && !name.startsWith("cabecao/"));
  const branch = ["main", "master"].find((name) => branches.includes(name)) ?? branches[0];
  if (branch) await git.text(["checkout", "--quiet", "-B", branch, "--track", `origin/${branch}`]);
}

/** Makes `url` the remote `origin`, unless the repository has another one. */
async function ensureOrigin({ root, git, host }: Brain, url: string, rollback: AsyncDisposableStack): Promise<void> {
  const origin = await git.maybe(["remote", "get-url", "origin"]);
  // Git would read a relative path from the brain's folder, and the user means it from the current one.
  const isRelativePath = !/^([^/]*:|[\\/])/.test(url);
  const address = isRelativePath ? `${host.cwd}/${url}` : url;
  if (origin === undefined) {
    await git.text(["remote", "add", "--", "origin", address]);
    rollback.defer(async () => {
      await git.attempt(["remote", "remove", "origin"]);
    });
  } else if (origin !== url && origin !== address) {
    const message = `${root} already has the remote ${withoutCredentials(origin)}.`;
    throw new Problem("already_exists", message, "Choose another folder with --dir.");
  }
}

/** Makes sure that the folder holds the right repository. True when that took a clone. */
async function prepareRepository(
  brain: Brain,
  target: InitTarget,
  url: string | undefined,
  rollback: AsyncDisposableStack,
): Promise<boolean> {
  const { root, git } = brain;
  const hasRepository = statOf(`${root}/.git`) !== undefined;
  if (!hasRepository && target.enclosingRepository && namesIn(root).length > 0) {
    throw new Problem(
      "invalid_argument",
      `${root} lies inside the git repository ${target.enclosingRepository}, and a brain must be a whole repository.`,
      "Adopt that repository itself, or move the notes to a folder of their own.",
    );
  }
  if (url !== undefined && namesIn(root).length === 0) {
    rollback.defer(() => namesIn(root).forEach((name) => removeAll(`${root}/${name}`)));
    await clone(brain, url);
    await checkOutSomeBranch(brain);
    return true;
  }
  if (!hasRepository) {
    rollback.defer(() => removeAll(`${root}/.git`));
    const branch = await git.maybe(["config", "init.defaultBranch"]) ?? "main";
    await git.text(["init", "--quiet", `--initial-branch=${branch}`]);
  }
  const problem = repositoryProblem(root);
  if (problem) throw problem;
  if (url !== undefined) await ensureOrigin(brain, url, rollback);
  return false;
}

/** So that the next machine finds a brain to clone. Only our own files go: there is no note yet. */
async function seedRemote(brain: Brain, warnings: string[]): Promise<void> {
  const args = ["push", "--progress", "--no-signed", "--set-upstream", "origin", "HEAD"];
  const output = await runRemote(brain, args);
  if (output.code === 0) return;
  warnings.push(`The remote is still empty; \`cabecao sync\` tries again. ${remoteProblem(args, output).message}`);
}

function checkFolder(dir: string, home: string): void {
  if (statOf(dir)?.isDirectory === false) {
    throw new Problem("invalid_path", `${dir} is not a folder.`, "Choose another with --dir.");
  }
  if (dir === home) {
    throw new Problem("invalid_path", "A brain cannot be the whole home folder.", "Choose a folder in it with --dir.");
  }
}

function makeFolders({ dir, firstMissing }: InitTarget, configDir: string, rollback: AsyncDisposableStack): void {
  if (firstMissing) rollback.defer(() => removeAll(firstMissing));
  if (!statOf(`${dir}/${STATE_DIR}`)) rollback.defer(() => removeAll(`${dir}/${STATE_DIR}`));
  Deno.mkdirSync(dir, { recursive: true });
  // Made now, so that settings which cannot be saved stop `init` before the brain is touched.
  if (!statOf(configDir)) rollback.defer(() => removeAll(configDir));
  Deno.mkdirSync(configDir, { recursive: true });
}

/** Reading a brain's configuration throws when it is broken, or from a newer cabecao. */
function checkConfig(brain: Brain): BrainConfig {
  return brain.config;
}

/** Makes a new brain, clones one, or adopts a folder of notes where it lies. A failure leaves nothing behind. */
export async function initBrain(
  host: BrainHost,
  target: InitTarget,
  options: { url?: string; machine?: string; dryRun?: boolean; reader?: Reader },
): Promise<InitResult> {
  const { dir } = target;
  const settings = readSettings(host.configDir);
  const machine = options.machine === undefined ? host.machine : plainName(options.machine);
  if (machine === "") {
    throw new Problem("invalid_argument", "The machine's name has no letter or digit.", "Give one such as laptop.");
  }
  checkFolder(dir, host.home);

  await using rollback = new AsyncDisposableStack();
  makeFolders(target, host.configDir, rollback);
  const brain = new Brain(dir, { ...host, machine }, { reader: options.reader });
  const warnings: string[] = [];
  const cloned = await prepareRepository(brain, target, options.url, rollback);
  const hasCommits = await brain.git.head() !== undefined;
  const isBrain = statOf(`${dir}/${CONFIG_FILE}`) !== undefined;
  if (isBrain) checkConfig(brain);
  const scaffold = isBrain ? undefined : await planScaffold(brain, warnings);
  const userPaths = new Set(scaffold?.userPaths);
  const remote = await brain.git.maybe(["remote", "get-url", "origin"]);
  const defaultBrain = target.defaultExists ? settings.defaultBrain : dir;
  const result: InitResult = {
    action: scaffold?.action ?? (cloned ? "cloned" : "existing"),
    dir,
    machine,
    remote: remote ? withoutCredentials(remote) : null,
    default: defaultBrain === dir,
    warnings,
    added: Object.keys(scaffold?.files ?? {}),
    committed: userPaths.size,
    first_sync: await previewSync(brain, { except: userPaths, scanCommits: !cloned }),
    private_visible: countVisiblePrivate(brain),
  };
  if (result.private_visible > 0) {
    warnings.push(`${describeVisiblePrivate(result.private_visible)} To stop that, run \`cabecao hide --private\`.`);
  }
  // The rollback takes away the repository that a dry run needed.
  if (options.dryRun) return { ...result, dry_run: true };
  if (scaffold) await applyScaffold(brain, scaffold, rollback);
  // The brain is whole now, so nothing is rolled back after this.
  rollback.move();

  await writeSettings(host.configDir, { ...settings, machine, defaultBrain });
  if (cloned && !hasCommits) await seedRemote(brain, warnings);
  const exposed = remote && await visibilityWarning(brain);
  if (exposed) warnings.push(`${exposed.message} ${exposed.fix}`);
  return result;
}
