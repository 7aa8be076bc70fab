// Working out the commit that joins this machine's branch and the remote's, without touching the work tree.
import type { Git } from "../../base/git/git.ts";
import { entriesAt, readBlobs, type TreeEntry } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { isInstructionFile } from "../../change/policy/places.ts";
import { parseConfig, SCHEMA_VERSION } from "../../formats/config/brain_config.ts";
import { conflictCopyPath } from "../../formats/merge/conflict_copy.ts";
import { mergeByUnion, mergeSettings, mergeSides } from "../../formats/merge/sides.ts";
import {
  changesBetween,
  type Contested,
  followRenames,
  isFile,
  mergeTrees,
  misplaced,
  type Renames,
  sameEntry,
  type Sides,
  SUBMODULE,
  type Tree,
} from "../../formats/merge/trees.ts";
import { isMarkdown, parseNote } from "../../formats/notes/mod.ts";
import { CONFIG_FILE, liesIn, RAW, RULES } from "../../formats/paths/layout.ts";
import { redactName } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { isReserved, makeCommit, syncMessage } from "./_commits.ts";
import { isAdopted, isMarked } from "./_generated.ts";
import type { Conflict } from "./report.ts";

export interface Merge {
  commit: string;
  /** Our files before it, and the entries at which it differs from them. */
  ours: Tree;
  entries: TreeEntry[];
  conflicts: Conflict[];
  warnings: string[];
}

const textOf = (bytes: Uint8Array | undefined): string => new TextDecoder().decode(bytes);

/** An edit does not follow a rename to where it would carry more authority than its writer had. */
function keepsStanding(from: string, to: string): boolean {
  const commands = (path: string): boolean => liesIn(path, RULES) || isInstructionFile(path);
  return (commands(from) || !commands(to)) && (liesIn(to, RAW) || !liesIn(from, RAW));
}

/** The renames from the base to one side, of files that the other side changed. */
async function renamesOf(git: Git, range: string[], base: Tree, side: Tree, other: Tree): Promise<Renames> {
  const matters = (path: string): boolean => !side.has(path) && !sameEntry(base.get(path), other.get(path));
  if (!base.keys().some(matters)) return new Map();
  const fields = await git.records([
    "diff-tree",
    "-r",
    "-z",
    "-M",
    "-l5000",
    "--name-status",
    "--diff-filter=R",
    ...range,
  ]);
  const pairs = Array.from({ length: fields.length / 3 }, (_, at) => [fields[at * 3 + 1], fields[at * 3 + 2]] as const)
    .filter(([from, to]) => matters(from) && keepsStanding(from, to));
  const blobs = await readBlobs(
    git,
    pairs.filter(([from]) => isMarkdown(from)).flatMap(([from, to]) => [base.get(from)!.blob!, side.get(to)!.blob!]),
  );
  const idOf = ({ path, blob }: TreeEntry): string | undefined => parseNote(path, textOf(blobs.get(blob!))).id;
  // Short notes share so much frontmatter that git takes one for another.
  return new Map(pairs.filter(([from, to]) => (idOf(base.get(from)!) ?? idOf(side.get(to)!)) === idOf(side.get(to)!)));
}

function mergeContent(
  brain: Brain,
  path: string,
  base: Uint8Array | undefined,
  ours: Uint8Array,
  theirs: Uint8Array,
): Uint8Array | undefined {
  if (path === CONFIG_FILE) return mergeSettings(base, ours, theirs);
  // A line of ours that gave way would let the next sync send what it keeps out of git, or has git encrypt.
  if (/(^|\/)\.git(ignore|attributes)$/.test(path)) {
    return mergeSides(path, base, ours, theirs) ?? mergeByUnion(base, ours, theirs);
  }
  if (path.includes("/") || !isMarkdown(path)) return mergeSides(path, base, ours, theirs);
  const { config } = brain;
  const [weMadeIt, theyMadeIt] = [ours, theirs].map((bytes) => isMarked(bytes));
  if (path === config.logMd && ((weMadeIt && theyMadeIt) || !isAdopted(config))) {
    return mergeByUnion(base, ours, theirs);
  }
  // A catalog is made again after the merge, and gives way to a file of the user's.
  const isCatalog = (bytes: Uint8Array): boolean => isMarked(bytes, "catalog");
  const named = [config.logMd, config.indexMd, "index.md"].includes(path);
  if (named && (isCatalog(ours) || (path === config.logMd && weMadeIt))) return theirs;
  if (named && (isCatalog(theirs) || (path === config.logMd && theyMadeIt))) return ours;
  return mergeSides(path, base, ours, theirs);
}

/** The entry that holds both sides' changes, or undefined on a real clash. */
async function settle(brain: Brain, { path, base, ours, theirs }: Contested): Promise<TreeEntry | undefined> {
  if (!isFile(ours) || !isFile(theirs)) return undefined;
  const mode = ours.mode === base?.mode ? theirs.mode : ours.mode;
  if (ours.blob === theirs.blob || ours.blob === base?.blob) return { ...theirs, mode };
  if (theirs.blob === base?.blob) return { ...ours, mode };
  const ids = [ours.blob!, theirs.blob!, ...isFile(base) ? [base!.blob!] : []];
  const blobs = await readBlobs(brain.git, ids);
  const [mine, yours, was] = ids.map((id) => blobs.get(id)!);
  const merged = mergeContent(brain, path, was, mine, yours);
  return merged && { path, mode, blob: await brain.git.text(["hash-object", "-w", "--stdin"], { input: merged }) };
}

/** Whether settings that came from the remote can be used. Newer ones stop the sync: they are not ours to put back. */
async function isSoundConfig(git: Git, entry: TreeEntry | undefined): Promise<boolean> {
  if (!isFile(entry)) return false;
  const text = await git.text(["cat-file", "blob", entry!.blob!]);
  try {
    return Boolean(parseConfig(text));
  } catch {
    if (!(Number(text.match(/"schemaVersion"\s*:\s*(\d+)/)?.[1]) > SCHEMA_VERSION)) return false;
    throw new Problem(
      "invalid_config",
      "Another machine upgraded this brain to a newer schema.",
      "Install a newer cabecao here.",
    );
  }
}

/** With no commit in common, a mistyped address could pour the brain into some other project. */
function refuseStranger(theirs: Tree): void {
  const visible = [...theirs.keys()].filter((path) => !/(^|\/)\.|^(licen[cs]e|copying)/i.test(path));
  if (theirs.has(CONFIG_FILE) || visible.filter(isMarkdown).length * 2 > visible.length || visible.length === 0) return;
  throw new Problem(
    "git_failed",
    "The remote shares no history with this brain and holds mostly other things than notes, so nothing was merged.",
    "Check its address with `git remote -v`. If it is right, join them once with `git pull --allow-unrelated-histories`.",
  );
}

/** A name that is not UTF-8 reads with a stand-in character, and would be written under that wrong name. */
async function refuseMisreadNames(git: Git, commit: string, incoming: TreeEntry[]): Promise<void> {
  for (const { path } of incoming.filter(({ path, blob }) => blob && path.includes("\ufffd"))) {
    if ((await entriesAt(git, commit, [path])).size > 0) continue;
    throw new Problem(
      "invalid_path",
      `The remote's ${redactName(path)} has a name that is not UTF-8, so nothing was merged.`,
      "Rename it with `git mv` on the machine that has it, commit, and sync there first.",
    );
  }
}

export async function mergeCommits(
  brain: Brain,
  commits: Sides<string | undefined>,
  ignoresCase: boolean,
): Promise<Merge> {
  const { git, host } = brain;
  const [base, ours, theirs] = await Promise.all(
    [commits.base, commits.ours, commits.theirs].map((commit): Promise<Tree> | Tree =>
      commit ? entriesAt(git, commit) : new Map()
    ),
  );
  if (!commits.base) refuseStranger(theirs);
  await refuseMisreadNames(git, commits.theirs!, changesBetween(base, theirs));
  const trees = { base: new Map(base), ours: new Map(ours), theirs: new Map(theirs) };
  followRenames(
    trees,
    await renamesOf(git, [commits.base!, commits.ours!], base, ours, theirs),
    await renamesOf(git, [commits.base!, commits.theirs!], base, theirs, ours),
  );
  const { merged, contested } = mergeTrees(trees);
  const conflicts: Conflict[] = [];
  const warnings: string[] = [];
  const keepBeside = (entry: TreeEntry): void => {
    const copy = conflictCopyPath(entry.path, host.machine, brain.now(), (path) => merged.has(path));
    merged.set(copy, { ...entry, path: copy });
    conflicts.push({ path: entry.path, copy });
  };

  const ourConfig = ours.get(CONFIG_FILE);
  const keepOurConfig = async (entry: TreeEntry | undefined): Promise<boolean> =>
    ourConfig !== undefined && !sameEntry(entry, ourConfig) && !await isSoundConfig(git, entry);
  const theirsIsBroken = theirs.has(CONFIG_FILE) && !sameEntry(base.get(CONFIG_FILE), theirs.get(CONFIG_FILE)) &&
    await keepOurConfig(theirs.get(CONFIG_FILE));
  for (const one of contested.filter(({ path }) => !isReserved(path) && !(path === CONFIG_FILE && theirsIsBroken))) {
    const settled = await settle(brain, one);
    if (settled) merged.set(one.path, settled);
    else if (one.ours.mode !== SUBMODULE) keepBeside(one.ours);
    else warnings.push(`Both sides moved the submodule ${one.path}. It now names the remote's commit.`);
  }
  if (theirsIsBroken || await keepOurConfig(merged.get(CONFIG_FILE))) {
    merged.set(CONFIG_FILE, ourConfig!);
    warnings.push(
      `The remote's ${CONFIG_FILE} is broken or missing, so this machine's was kept. History has the other.`,
    );
  }
  for (const path of [...merged.keys()].filter(isReserved)) {
    merged.delete(path);
    warnings.push(`${redactName(path)} is git's or one machine's own, so it was taken out of the brain's files.`);
  }
  for (const path of misplaced(merged, trees, ignoresCase)) {
    keepBeside(merged.get(path)!);
    merged.delete(path);
  }

  const entries = changesBetween(ours, merged);
  const lines = [
    "merge the remote's changes",
    ...conflicts.map(({ path, copy }) => `conflict in ${path}: see ${copy}`),
  ];
  const message = syncMessage(brain, "merge", lines, entries.length);
  const corrections = changesBetween(theirs, merged);
  const commit = commits.base !== commits.ours
    ? await makeCommit(brain, [commits.ours!, commits.theirs!], entries, message)
    : corrections.length > 0
    ? await makeCommit(brain, [commits.theirs!], corrections, message)
    : commits.theirs!;
  return { commit, ours, entries, conflicts, warnings };
}
