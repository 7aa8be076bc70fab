import { namesIn, parentOf, readBytes, removeAll, statOf } from "../../base/files.ts";
import { withoutCredentials } from "../../base/git/git.ts";
import { configuredIdentity, STAND_IN_IDENTITY } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { repositoryProblem } from "../../change/write/writer.ts";
import { remoteProblem, runRemote } from "../../features/remote/remote.ts";
import { visibilityWarning } from "../../features/sync/visibility.ts";
import { plainName, readSettings, writeSettings } from "../../formats/config/machine_settings.ts";
import { CONFIG_FILE, STATE_DIR } from "../../formats/paths/layout.ts";
import { loadScanner } from "../../formats/secrets/mod.ts";
import { Brain, type BrainHost } from "../../store/brain/brain.ts";
import { adoptionFiles, newBrainFiles, refuseUnlessNotes } from "./_scaffold.ts";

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
  const branches = (await git.text(["for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes/origin"])).split("\n")
    .filter((name) => name !== "" && name !== "HEAD" && !name.startsWith("cabecao/"));
  const branch = ["main", "master"].find((name) => branches.includes(name)) ?? branches[0];
  if (branch) await git.text(["checkout", "--quiet", "-B", branch, "--track", `origin/${branch}`]);
}

/** Of the files that git does not have yet, those that are safe to commit. */
async function withoutSecrets({ root }: Brain, paths: string[], warnings: string[]): Promise<string[]> {
  const scanner = await loadScanner(root);
  const held = new Set(paths.filter((path) => {
    const bytes = statOf(`${root}/${path}`)?.isFile ? readBytes(`${root}/${path}`) : undefined;
    return bytes && scanner.scanBytes(bytes, { honourAllow: true }).length > 0;
  }));
  if (held.size > 0) {
    warnings.push(
      `${plural(held.size, "file")} may hold a secret, and stayed out of git. \`cabecao scan\` shows where.`,
    );
  }
  return paths.filter((path) => !held.has(path));
}

/** Commits these paths alone, so that what the user has staged stays staged. */
async function commitPaths({ git, host }: Brain, paths: string[], subject: string): Promise<void> {
  const input = paths.join("\0");
  const fromInput = ["--pathspec-from-file=-", "--pathspec-file-nul"];
  const { name, email } = STAND_IN_IDENTITY;
  const identity = await configuredIdentity(git) ? [] : ["-c", `user.name=${name}`, "-c", `user.email=${email}`];
  const settings = [...identity, "-c", "core.hooksPath=/dev/null", "-c", "core.fsync=reference", "-c", "gc.auto=0"];
  const message = `${subject}\n\nCabecao-Machine: ${host.machine}\nCabecao-Client: cli`;
  const staged = await git.text(["ls-files", "-z"]) !== "";
  await git.text([...settings, "-c", "core.safecrlf=false", "update-index", "--add", "-z", "--stdin"], {
    input: input + "\0",
  });
  try {
    const only = staged ? ["--only", ...fromInput] : [];
    await git.text([...settings, "commit", "--quiet", "--no-gpg-sign", "--message", message, ...only], { input });
  } catch (error) {
    await git.attempt(["update-index", "--force-remove", "-z", "--stdin"], { input: input + "\0" });
    throw error;
  }
}

/** Gives a repository that is no brain yet its files and its commit. */
async function furnish(
  brain: Brain,
  cleanUp: AsyncDisposableStack,
  warnings: string[],
): Promise<"created" | "adopted"> {
  const { root, git } = brain;
  const listed = await git.records(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const present = listed.filter((path) => !path.endsWith("/") && statOf(`${root}/${path}`));
  refuseUnlessNotes(root, present);
  const fresh = !present.some((path) => /^[^.].*\.md$/is.test(path));
  const wanted = Object.entries(fresh ? newBrainFiles() : adoptionFiles(namesIn(root)));
  const files = wanted.filter(([path]) => !statOf(`${root}/${path}`));
  const theirs = await git.head() ? [] : await withoutSecrets(brain, present, warnings);
  for (const top of new Set(files.map(([path]) => `${root}/${path.split("/")[0]}`))) {
    if (!statOf(top)) cleanUp.defer(() => removeAll(top));
  }
  for (const [path, text] of files) {
    Deno.mkdirSync(parentOf(`${root}/${path}`), { recursive: true });
    Deno.writeTextFileSync(`${root}/${path}`, text, { createNew: true });
  }
  await commitPaths(
    brain,
    [...theirs, ...files.map(([path]) => path)],
    fresh ? "Start the brain" : "Adopt these notes as a brain",
  );
  return fresh ? "created" : "adopted";
}

/** Makes sure that the folder holds the right repository. True when that took a clone. */
async function prepareRepository(
  brain: Brain,
  target: InitTarget,
  url: string | undefined,
  cleanUp: AsyncDisposableStack,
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
    cleanUp.defer(() => namesIn(root).forEach((name) => removeAll(`${root}/${name}`)));
    await clone(brain, url);
    await checkOutSomeBranch(brain);
    return true;
  }
  if (!hasRepository) {
    cleanUp.defer(() => removeAll(`${root}/.git`));
    const branch = await git.maybe(["config", "init.defaultBranch"]) ?? "main";
    await git.text(["init", "--quiet", `--initial-branch=${branch}`]);
  }
  const unready = repositoryProblem(root);
  if (unready) throw unready;
  const origin = await git.maybe(["remote", "get-url", "origin"]);
  if (url === undefined) return false;
  const address = /^([^/]*:|[\\/])/.test(url) ? url : `${brain.host.cwd}/${url}`;
  if (origin === undefined) {
    await git.text(["remote", "add", "--", "origin", address]);
    cleanUp.defer(async () => void await git.attempt(["remote", "remove", "origin"]));
  } else if (origin !== url && origin !== address) {
    throw new Problem(
      "already_exists",
      `${root} already has the remote ${withoutCredentials(origin)}.`,
      "Choose another folder with --dir.",
    );
  }
  return false;
}

/** So that the next machine finds a brain to clone. Only our own files go: there is no note yet. */
async function seedRemote(brain: Brain, warnings: string[]): Promise<void> {
  const args = ["push", "--progress", "--no-signed", "--set-upstream", "origin", "HEAD"];
  const output = await runRemote(brain, args);
  if (output.code === 0) return;
  warnings.push(`The remote is still empty; \`cabecao sync\` tries again. ${remoteProblem(args, output).message}`);
}

/** Makes a new brain, clones one, or adopts a folder of notes where it lies. A failure leaves nothing behind. */
export async function initBrain(
  host: BrainHost,
  target: InitTarget,
  options: { url?: string; machine?: string },
): Promise<InitResult> {
  const { dir, firstMissing } = target;
  const settings = readSettings(host.configDir);
  const machine = options.machine === undefined ? host.machine : plainName(options.machine);
  if (machine === "") {
    throw new Problem("invalid_argument", "The machine's name has no letter or digit.", "Give one such as laptop.");
  }
  if (statOf(dir)?.isDirectory === false) {
    throw new Problem("invalid_path", `${dir} is not a folder.`, "Choose another with --dir.");
  }
  if (dir === host.home) {
    throw new Problem("invalid_path", "A brain cannot be the whole home folder.", "Choose a folder in it with --dir.");
  }

  await using cleanUp = new AsyncDisposableStack();
  if (firstMissing) cleanUp.defer(() => removeAll(firstMissing));
  if (!statOf(`${dir}/${STATE_DIR}`)) cleanUp.defer(() => removeAll(`${dir}/${STATE_DIR}`));
  Deno.mkdirSync(dir, { recursive: true });
  // Made now, so that settings which cannot be saved stop it before the brain is touched.
  if (!statOf(host.configDir)) cleanUp.defer(() => removeAll(host.configDir));
  Deno.mkdirSync(host.configDir, { recursive: true });
  const brain = new Brain(dir, { ...host, machine });
  const warnings: string[] = [];
  const cloned = await prepareRepository(brain, target, options.url, cleanUp);
  const remoteIsEmpty = cloned && !await brain.git.head();
  const isBrain = statOf(`${dir}/${CONFIG_FILE}`) !== undefined;
  // Reading the settings refuses a brain that is broken, or from a newer cabecao.
  if (isBrain) void brain.config;
  const action = !isBrain ? await furnish(brain, cleanUp, warnings) : cloned ? "cloned" : "existing";
  cleanUp.move();

  const defaultBrain = target.defaultExists ? settings.defaultBrain : dir;
  await writeSettings(host.configDir, { ...settings, machine, defaultBrain });
  if (remoteIsEmpty) await seedRemote(brain, warnings);
  const remote = await brain.git.maybe(["remote", "get-url", "origin"]);
  const exposed = remote && await visibilityWarning(brain);
  if (exposed) warnings.push(`${exposed.message} ${exposed.fix}`);
  return {
    action,
    dir,
    machine,
    remote: remote ? withoutCredentials(remote) : null,
    default: defaultBrain === dir,
    warnings,
  };
}
