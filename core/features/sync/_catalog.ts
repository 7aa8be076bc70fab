// Brings the catalog and the log up to date, in one commit.
import { encode, namesIn, readText, sameBytes, statOf } from "../../base/files.ts";
import { filtersOn } from "../../base/git/filters.ts";
import { ignoredAmong } from "../../base/git/ignored.ts";
import { entriesAt, FILE_MODE } from "../../base/git/objects.ts";
import { lineEndingOf } from "../../base/text.ts";
import { privateNotes } from "../../change/policy/private_notes.ts";
import { withoutFilteredNames } from "../../change/write/message.ts";
import { storeAsGitAdd } from "../../change/write/store_blobs.ts";
import { fileAt, Transaction } from "../../change/write/transaction.ts";
import { catalogPath } from "../../formats/config/brain_config.ts";
import { faultInHiddenList } from "../../formats/config/hidden_list.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { isFile, type Tree } from "../../formats/merge/trees.ts";
import { conflictOf, decodeNote, foldName } from "../../formats/notes/mod.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import { loadScanner, redact } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { readLog } from "../../store/history/log.ts";
import { makeCommit, revisionRange, SYNC_TRAILER, syncMessage } from "./_commits.ts";
import {
  type GeneratedKind,
  HEADERS,
  isAdoptedVault,
  isGenerated,
  renderCatalog,
  renderLogLine,
} from "./_generated.ts";
import { withoutHiddenOperations } from "./_hidden_names.ts";
import type { SyncProgress } from "./report.ts";

/** The commits whose changes are not in the catalog and the log yet. */
interface PendingCommits {
  head: string;
  headTree: Tree;
  /** The last catalog commit, if there is one. */
  since: string | undefined;
  /** A sparse checkout lacks the titles of some notes, so it leaves the catalog to the other machines. */
  isSparse: boolean;
}

/** Matches more than operation ids, which does no harm: the matches are only looked up. */
const POSSIBLE_OPERATION_ID = /[\w-]{16,}/g;

/** Whether the commit that made the brain has this file, with nothing in it. */
async function wasCreatedEmpty({ git }: Brain, path: string): Promise<boolean> {
  const additions = await git.text(["log", "--format=%H", "--no-show-signature", "--diff-filter=A", "--", CONFIG_FILE]);
  const firstCommit = additions.split("\n").at(-1);
  const size = await git.maybe(["cat-file", "-s", `${firstCommit}:${path}`]);
  return size === "0";
}

async function lastCatalogCommit({ git }: Brain, head: string): Promise<string | undefined> {
  const commit = await git.text(["rev-list", "-1", `--grep=^${SYNC_TRAILER}: catalog$`, head, "--"]);
  return commit || undefined;
}

/** Whether something of the user's has this name, so that sync must not write to it. */
async function belongsToUser(brain: Brain, path: string, kind: GeneratedKind): Promise<boolean> {
  const hasOtherSpelling = namesIn(brain.root).some((name) => name !== path && foldName(name) === foldName(path));
  if (hasOtherSpelling) return true;
  const bytes = fileAt(brain.root, path);
  if (!bytes) return statOf(`${brain.root}/${path}`) !== undefined;
  if (decodeNote(bytes) === undefined) return true;
  // A new brain starts with both empty. In a vault, an empty file is a note that the user has just begun.
  if (bytes.length === 0) return isAdoptedVault(brain.config) && !await wasCreatedEmpty(brain, path);
  if (isGenerated(bytes, kind)) return false;
  if (isAdoptedVault(brain.config)) return true;
  // The log is only appended to, so nothing in it can be lost.
  if (kind === "log") return false;
  // The user has written over a catalog that was ours. One that never was comes from an earlier Cabeção.
  return await wasCreatedEmpty(brain, path) || await lastCatalogCommit(brain, "HEAD") !== undefined;
}

async function availablePath(brain: Brain, configuredPath: string, kind: GeneratedKind): Promise<string> {
  let path = configuredPath;
  while (await belongsToUser(brain, path, kind)) path = `cabecao-${path}`;
  return path;
}

/** Only committed notes count: a file that git ignores is on one machine alone. */
async function catalogText(brain: Brain, tree: Tree): Promise<string> {
  const committed = new Set(tree.values().filter(isFile).map(({ path }) => path.normalize()));
  const index = await brain.seenBy("agent").index();
  const notes = index.notes({}).filter(({ path }) => committed.has(path.normalize()) && !conflictOf(path));
  const paths = notes.map(({ path }) => path);
  // The titles come from the disk, where a file may hold what git never gets, or gets only encrypted.
  const [filters, keptOut] = await Promise.all([filtersOn(brain.git, paths), ignoredAmong(brain.git, paths)]);
  const unlisted = new Set([...filters.keys(), ...keptOut, ...privateNotes(brain, index)]);
  return renderCatalog(notes.filter(({ path }) => !unlisted.has(path)));
}

async function newLogLines({ git }: Brain, log: string, { head, since }: PendingCommits): Promise<string> {
  const logged = new Set(log.match(POSSIBLE_OPERATION_ID));
  const commits = await readLog(git, ["--no-renames", ...revisionRange(head, since)]);
  const unlogged = commits.filter(({ op }) => op && !logged.has(op));
  const filters = await filtersOn(git, unlogged.flatMap(({ changes }) => changes.map(({ path }) => path)));
  // A message may date from before the filter.
  return unlogged.map((commit) => {
    const paths = commit.changes.map(({ path }) => path);
    return renderLogLine({ ...commit, lines: withoutFilteredNames("change", commit.lines, paths, filters) });
  }).join("");
}

/** The catalog is replaced and the log is appended to. Undefined when there is nothing to write. */
function updatedText(kind: GeneratedKind, oldText: string, generated: string): string | undefined {
  if (generated === "" && (kind === "log" || oldText === "")) return undefined;
  const withOldLineEnding = (text: string): string => text.replaceAll("\n", lineEndingOf(oldText));
  if (kind === "catalog" || oldText === "") return withOldLineEnding(HEADERS[kind] + generated);
  const separator = oldText.endsWith("\n") ? "" : "\n";
  return oldText + withOldLineEnding(separator + generated);
}

function configChange(root: string, newSettings: Record<string, string>): FileChange {
  const settings = { ...JSON.parse(readText(`${root}/${CONFIG_FILE}`)!), ...newSettings };
  const after = encode(JSON.stringify(settings, null, 2) + "\n");
  return { path: CONFIG_FILE, before: fileAt(root, CONFIG_FILE), after };
}

async function planChanges(brain: Brain, pending: PendingCommits, progress: SyncProgress): Promise<FileChange[]> {
  const { root, config } = brain;
  const scanner = await loadScanner(root);
  const changes: FileChange[] = [];
  const newSettings: Record<string, string> = {};
  const files = [
    { kind: "catalog", setting: "indexMd", configuredPath: catalogPath(config) },
    { kind: "log", setting: "logMd", configuredPath: config.logMd },
  ] as const;
  for (const { kind, setting, configuredPath } of files) {
    if (configuredPath === undefined || (kind === "catalog" && pending.isSparse)) continue;
    const path = await availablePath(brain, configuredPath, kind);
    if (path !== configuredPath) {
      newSettings[setting] = path;
      progress.warnings.push(`${configuredPath} is a file of yours, so the ${kind} is now ${path}.`);
    }
    const before = fileAt(root, path);
    const oldText = before ? decodeNote(before)! : "";
    const generated = kind === "catalog"
      ? await catalogText(brain, pending.headTree)
      : await newLogLines(brain, oldText, pending);
    // A secret that the user allowed in a note's title has no allow comment here, and would block every push.
    const redacted = redact(generated, scanner.scan(generated, { honourAllow: false }));
    const updated = updatedText(kind, oldText, redacted) ?? oldText;
    const newText = kind === "log" ? await withoutHiddenOperations(brain.seenBy("agent"), updated) : updated;
    if (newText !== oldText) changes.push({ path, before, after: encode(newText) });
  }
  if (Object.keys(newSettings).length > 0) changes.push(configChange(root, newSettings));
  return changes.filter(({ before, after }) => !sameBytes(before, after));
}

/**
 * Returns the new HEAD. Call it inside `asWriter` with outside edits committed, and retry when it throws
 * `FileChangedError`.
 */
export async function updateCatalog(
  brain: Brain,
  head: string,
  progress: SyncProgress,
  isSparse: boolean,
): Promise<string> {
  const { git } = brain;
  const fault = faultInHiddenList(brain.config);
  if (fault) {
    progress.warnings.push(`The catalog and the log were left as they are. ${fault.message}`);
    return head;
  }
  const since = await lastCatalogCommit(brain, head);
  // A catalog commit is never followed by another, or two machines that disagree would correct each other for ever.
  if (since === head) return head;
  const headTree = await entriesAt(git, head);
  const planned = await planChanges(brain, { head, headTree, since, isSparse }, progress);
  const ignored = await ignoredAmong(git, planned.map(({ path }) => path));
  const changes = planned.filter(({ path }) => !ignored.has(path));
  if (changes.length === 0) return head;

  using transaction = new Transaction(brain, changes);
  await transaction.stage();
  const filters = await filtersOn(git, changes.map(({ path }) => path));
  const blobs = await storeAsGitAdd(git, transaction, changes, filters);
  const entries = [...blobs].map(([path, blob]) => ({
    path,
    mode: headTree.get(path)?.mode ?? FILE_MODE,
    blob,
  }));
  const message = syncMessage(brain, "catalog", entries.map(({ path }) => `update ${path}`), entries.length);
  const { commit } = await transaction.publish(head, entries, () => makeCommit(brain, [head], entries, message));
  return commit;
}
