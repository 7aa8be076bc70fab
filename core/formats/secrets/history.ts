// Scans every version of every file that git still holds, on all branches and tags.
import { decode } from "../../base/files.ts";
import { type BlobAtPath, filtersOn, plainTexts } from "../../base/git/filters.ts";
import { Git, type GitOptions, gitProblem } from "../../base/git/git.ts";
import { readBlobs } from "../../base/git/objects.ts";
import type { HostFacts } from "../../base/host.ts";
import { Problem } from "../../base/problem.ts";
import { folderOf, joinShown, type ScanReport, type ScanTarget } from "./folder.ts";
import type { FoundValue, Scanner } from "./mod.ts";

interface Version {
  commit: string;
  /** As the report shows it. */
  path: string;
  /** From the folder that git runs in. */
  gitPath: string;
  blob: string;
}

/** A version's bytes, in one piece or many. */
type Content = Uint8Array[] | AsyncIterable<Uint8Array>;

const BATCH_BYTES = 32 * 1024 * 1024;
/** Each setting that could hide a change from the listing is spelled out, whatever the user's configuration says. */
const LOG = [
  ...["-c", "log.diffMerges=separate", "-c", "log.follow=false"],
  ...["log", "--full-history", "--date-order", "--reverse", "--root", "--raw", "-z", "--no-abbrev", "--no-renames"],
  ...["--no-color", "--no-show-signature", "--relative", "--encoding=UTF-8", "--format=%H%n%B"],
];
/** A regular file, or a symbolic link: its target is a blob too, and is pushed like any other. */
const BLOB_MODE = /^1[02]0/;

/** The folder may be anywhere inside its repository, and a partial clone must not fetch what it lacks. */
class EnclosingGit extends Git {
  override spawn(args: string[], options?: GitOptions): Deno.ChildProcess {
    return super.spawn(args, { ...options, env: { GIT_CEILING_DIRECTORIES: "", GIT_ALLOW_PROTOCOL: "" } });
  }
}

/** Adds to `report` each secret in the target's history, once for each file, with the first commit that holds it. */
export async function scanHistory(
  target: ScanTarget,
  scanner: Scanner,
  host: Pick<HostFacts, "git" | "env">,
  report: ScanReport,
): Promise<void> {
  const folder = folderOf(target);
  const git = new EnclosingGit(folder, host);
  const shallow = await git.attempt(["rev-parse", "--is-shallow-repository"]);
  if (/not a git repository/.test(shallow.stderr)) {
    throw new Problem("invalid_argument", `${folder} is not in a git repository.`, "Scan it without --history.");
  }
  if (decode(shallow.stdout).startsWith("true")) {
    const reason = "a shallow clone lacks older commits: run `git fetch --unshallow`";
    report.unchecked.push({ path: target.shown || ".", reason });
  }
  const isFolder = folder === target.path;
  const pathspec = isFolder ? "." : target.path.slice(folder.length + 1);
  const range = ["-m", "--exclude=*cabecao/vectors", "--all", "--", pathspec];
  const show = (path: string): string => isFolder ? joinShown(target.shown, path) : target.shown;
  await scanCommits(git, range, scanner, report, { show });
}

interface CommitScanOptions {
  /** Gives a path as the report shows it. */
  show?(path: string): string;
  /** Whether a secret in a file is no fault of the commit that has this message. */
  excuses?(secret: string, message: string): boolean;
}

/** The same for the commits that `git log` lists for `range`. Gives the blobs that hold a secret. */
export async function scanCommits(
  git: Git,
  range: string[],
  scanner: Scanner,
  report: ScanReport,
  { show = (path) => path, excuses }: CommitScanOptions = {},
): Promise<Set<string>> {
  const { versions, messages } = parseLog(await git.records([...LOG, ...range]), show);
  const shownRoot = show("").replace(/\/$/, "") || ".";
  scanMessages(messages, shownRoot, scanner, report);
  scanNames(versions, scanner, report);
  const isExcused = (secret: string, commit: string): boolean => excuses?.(secret, messages.get(commit) ?? "") ?? false;
  return await scanContents(git, versions, scanner, report, isExcused);
}

function scanMessages(messages: Map<string, string>, path: string, scanner: Scanner, report: ScanReport): void {
  for (const [commit, message] of messages) {
    for (const { line, column, rule } of scanner.scan(message, { honourAllow: true })) {
      report.secrets.push({ path, line, column, rule, in: "commit_message", commit });
    }
  }
}

function scanNames(versions: Version[], scanner: Scanner, report: ScanReport): void {
  for (const [path, [{ commit }]] of Map.groupBy(versions, ({ path }) => path)) {
    for (const { column, rule } of scanner.scan(path, { honourAllow: false })) {
      report.secrets.push({ path, line: 1, column, rule, in: "name", commit });
    }
  }
}

/** Gives the blobs that hold a secret. */
async function scanContents(
  git: Git,
  versions: Version[],
  scanner: Scanner,
  report: ScanReport,
  isExcused: (secret: string, commit: string) => boolean,
): Promise<Set<string>> {
  const reported = new Set<string>();
  const blobsWithSecrets = new Set<string>();
  for await (const [{ commit, path, blob }, content] of contentsOf(git, versions, report)) {
    const onFind = ({ line, column, rule, value }: FoundValue): void => {
      if (isExcused(value, commit)) return;
      const identity = `${path}\0${rule}\0${value}`;
      if (!reported.has(identity)) report.secrets.push({ path, line, column, rule, commit });
      reported.add(identity);
      blobsWithSecrets.add(blob);
    };
    const scan = scanner.open({ honourAllow: true, path, onFind });
    for await (const piece of content) {
      scan.write(piece);
      report.bytes += piece.length;
    }
    scan.end();
    report.files++;
  }
  return blobsWithSecrets;
}

/** Records are a commit (id, then message), or a change (`:modes ids status`) followed by its path. */
function parseLog(
  records: string[],
  show: (path: string) => string,
): { versions: Version[]; messages: Map<string, string> } {
  const versions = new Map<string, Version>();
  const messages = new Map<string, string>();
  let commit = "";
  for (let at = 0; at < records.length; at++) {
    const record = records[at].trimStart();
    if (record.startsWith(":")) {
      // A merge's combined record has a mode and an id for each parent before its own.
      const fields = record.split(" ");
      const mode = fields[(fields.length - 3) / 2];
      const blob = fields[fields.length - 2];
      at++;
      const gitPath = records[at];
      const path = show(gitPath);
      if (BLOB_MODE.test(mode)) versions.getOrInsert(`${blob} ${path}`, { commit, path, gitPath, blob });
    } else if (record) {
      commit = record.split("\n", 1)[0];
      messages.set(commit, record.slice(commit.length + 1));
    }
  }
  return { versions: [...versions.values()], messages };
}

/** The plain text of those that git filters. What is stored is scanned as well, since it may predate the filter. */
async function* filteredTexts(
  git: Git,
  versions: Version[],
  blobs: Map<string, Uint8Array>,
): AsyncGenerator<[Version, Content]> {
  const filters = await filtersOn(git, versions.map(({ gitPath }) => gitPath));
  if (filters.size === 0) return;
  const prefix = await git.text(["rev-parse", "--show-prefix"]);
  const filtered = versions.filter(({ gitPath }) => filters.has(gitPath));
  const stored = filtered.map((version): [BlobAtPath & { version: Version }, Uint8Array] => {
    return [{ version, blob: version.blob, path: prefix + version.gitPath }, blobs.get(version.blob)!];
  });
  for await (const [{ version }, text] of plainTexts(git, stored)) yield [version, [text]];
}

/** With `isRequired` off, a failure only ends the output. */
async function* streamOf(git: Git, args: string[], isRequired: boolean): AsyncGenerator<Uint8Array> {
  const child = git.spawn(args);
  const stderr = new Response(child.stderr).text();
  yield* child.stdout;
  const [{ success }, reason] = await Promise.all([child.status, stderr]);
  if (!success && isRequired) throw gitProblem(args, reason);
}

/** A version that is too large for a batch, as stored and then as plain text. A filter may refuse what predates it. */
async function* streamedContents(git: Git, version: Version): AsyncGenerator<[Version, Content]> {
  const { blob, gitPath } = version;
  yield [version, streamOf(git, ["cat-file", "blob", blob], true)];
  const filters = await filtersOn(git, [gitPath]);
  if (filters.size === 0) return;
  const prefix = await git.text(["rev-parse", "--show-prefix"]);
  yield [version, streamOf(git, ["cat-file", "--filters", `--path=${prefix}${gitPath}`, blob], false)];
}

/** Reads in batches, so that memory does not grow with the history. */
async function* contentsOf(git: Git, versions: Version[], report: ScanReport): AsyncGenerator<[Version, Content]> {
  if (!versions.length) return;
  const input = versions.map(({ blob }) => `${blob}\n`).join("");
  const listing = await git.text(["cat-file", "--batch-check=%(objectsize)"], { input });
  // The size of a missing blob is NaN, which fails both tests below.
  const sizes = listing.split("\n").map(Number);
  let batch: Version[] = [];
  let batchBytes = 0;
  for (const [at, version] of versions.entries()) {
    if (sizes[at] <= BATCH_BYTES) {
      batch.push(version);
      batchBytes += sizes[at];
    } else if (sizes[at] > BATCH_BYTES) {
      yield* streamedContents(git, version);
    } else {
      report.unchecked.push({ path: version.path, reason: `missing in ${version.commit.slice(0, 8)}` });
    }
    if (batchBytes < BATCH_BYTES && at < versions.length - 1) continue;
    const blobs = await readBlobs(git, batch.map(({ blob }) => blob));
    for (const member of batch) yield [member, [blobs.get(member.blob)!]];
    yield* filteredTexts(git, batch, blobs);
    batch = [];
    batchBytes = 0;
  }
}
