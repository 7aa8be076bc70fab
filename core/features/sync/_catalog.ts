// Bringing the catalog and the log up to date, in one commit.
import { encode, namesIn, readText, sameBytes, statOf } from "../../base/files.ts";
import { ignoredAmong } from "../../base/git/ignored.ts";
import { entriesAt } from "../../base/git/objects.ts";
import { lineEndingOf } from "../../base/text.ts";
import { fileAt, Transaction } from "../../change/write/transaction.ts";
import { catalogPath } from "../../formats/config/brain_config.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { isFile, type Tree } from "../../formats/merge/trees.ts";
import { conflictOf, decodeNote, foldName } from "../../formats/notes/mod.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import { loadScanner, redact } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { readLog } from "../../store/history/log.ts";
import { makeCommit, SYNC_TRAILER, syncMessage } from "./_commits.ts";
import { type Generated, HEADERS, isAdopted, isMarked, logLine, renderCatalog } from "./_generated.ts";
import type { Tally } from "./report.ts";

/** The file's size in the commit that made the brain. NaN when it was not there. */
async function sizeAtStart({ git }: Brain, path: string): Promise<number> {
  const added = await git.text(["log", "--format=%H", "--no-show-signature", "--diff-filter=A", "--", CONFIG_FILE]);
  return Number(await git.maybe(["cat-file", "-s", `${added.split("\n").at(-1)}:${path}`]));
}

function lastCatalogCommit({ git }: Brain, head: string): Promise<string> {
  return git.text(["rev-list", "-1", `--grep=^${SYNC_TRAILER}: catalog$`, head, "--"]);
}

async function isTheUsers(brain: Brain, path: string, kind: Generated): Promise<boolean> {
  if (namesIn(brain.root).some((name) => name !== path && foldName(name) === foldName(path))) return true;
  const bytes = fileAt(brain.root, path);
  if (!bytes) return statOf(`${brain.root}/${path}`) !== undefined;
  if (decodeNote(bytes) === undefined) return true;
  // A new brain starts with both empty. In a vault, an empty file is a note that the user has just begun.
  if (bytes.length === 0) return isAdopted(brain.config) && await sizeAtStart(brain, path) !== 0;
  if (isMarked(bytes, kind)) return false;
  if (isAdopted(brain.config)) return true;
  // The log is only ever added to. A catalog that was never ours, empty or marked, is an earlier Cabeção's.
  return kind === "catalog" && (await sizeAtStart(brain, path) === 0 || await lastCatalogCommit(brain, "HEAD") !== "");
}

async function freeName(brain: Brain, path: string, kind: Generated): Promise<string> {
  return await isTheUsers(brain, path, kind) ? await freeName(brain, `cabecao-${path}`, kind) : path;
}

/** Only committed notes count: a file that git ignores is on one machine alone. */
async function catalogText(brain: Brain, tree: Tree): Promise<string> {
  const committed = new Set(tree.values().filter(isFile).map(({ path }) => path.normalize()));
  const notes = (await brain.index()).notes({});
  return renderCatalog(
    notes.filter((note) => committed.has(note.path.normalize()) && !note.private && !conflictOf(note.path)),
  );
}

async function newLogLines({ git }: Brain, log: string, head: string, since: string): Promise<string> {
  const logged = new Set(log.match(/[\w-]{16,}/g));
  const commits = await readLog(git, ["--no-renames", head, ...since ? [`^${since}`] : []]);
  return commits.filter(({ op }) => op && !logged.has(op)).map(logLine).join("");
}

async function plan(brain: Brain, tree: Tree, head: string, since: string, tally: Tally): Promise<FileChange[]> {
  const { root, config } = brain;
  const scanner = await loadScanner(root);
  // A title that the user allowed in its note has no such mark here, and would block every push.
  const safe = (text: string): string => redact(text, scanner.scan(text, { honourAllow: false }));
  const changes: FileChange[] = [];
  const moved: Record<string, string> = {};
  const files = [["catalog", "indexMd", catalogPath(config)], ["log", "logMd", config.logMd]] as const;
  for (const [kind, setting, wanted] of files) {
    if (wanted === undefined) continue;
    const path = await freeName(brain, wanted, kind);
    if (path !== wanted) {
      moved[setting] = path;
      tally.warnings.push(`${wanted} is a file of yours, so the ${kind} is now ${path}.`);
    }
    const before = fileAt(root, path);
    const old = before ? decodeNote(before)! : "";
    const fresh = safe(
      kind === "catalog" ? await catalogText(brain, tree) : await newLogLines(brain, old, head, since),
    );
    if (fresh === "" && (kind === "log" || old === "")) continue;
    const kept = kind === "log" ? old : "";
    const start = kept === "" ? HEADERS[kind] : kept.endsWith("\n") ? "" : "\n";
    changes.push({
      path,
      before,
      after: encode(kept + (start + fresh).replaceAll("\n", lineEndingOf(old))),
    });
  }
  if (Object.keys(moved).length > 0) {
    const settings = { ...JSON.parse(readText(`${root}/${CONFIG_FILE}`)!), ...moved };
    changes.push({
      path: CONFIG_FILE,
      before: fileAt(root, CONFIG_FILE),
      after: encode(JSON.stringify(settings, null, 2) + "\n"),
    });
  }
  return changes.filter(({ before, after }) => !sameBytes(before, after));
}

/** Gives HEAD. Needs `asWriter`, with outside edits committed; throws `FileChangedError` to be tried again. */
export async function updateCatalog(brain: Brain, head: string, tally: Tally): Promise<string> {
  const { git } = brain;
  const since = await lastCatalogCommit(brain, head);
  // Whichever machine made it has the last word, so two that disagree cannot answer each other for ever.
  if (since === head) return head;
  const tree = await entriesAt(git, head);
  const planned = await plan(brain, tree, head, since, tally);
  const ignored = await ignoredAmong(git, planned.map(({ path }) => path));
  const changes = planned.filter(({ path }) => !ignored.has(path));
  if (changes.length === 0) return head;

  using transaction = new Transaction(brain, changes);
  await transaction.stage();
  const blobs = await transaction.storeBlobs(changes.map(({ path }) => path), true);
  const entries = [...blobs].map(([path, blob]) => ({ path, mode: tree.get(path)?.mode ?? "100644", blob }));
  const message = syncMessage(brain, "catalog", entries.map(({ path }) => `update ${path}`), entries.length);
  return (await transaction.publish(head, entries, () => makeCommit(brain, [head], entries, message))).commit;
}
