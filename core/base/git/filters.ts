// Git's clean and smudge filters, such as git-crypt and LFS, under which a blob is not the file's text.
import { decode, sameBytes } from "../files.ts";
import { Problem } from "../problem.ts";
import { type Git, gitProblem } from "./git.ts";
import { blobMatches, readBlobs } from "./objects.ts";

/** The name of the filter on each path that has one. */
export type Filters = Map<string, string>;

/** One version of one file. */
export interface BlobAtPath {
  blob: string;
  path: string;
}

/** The one filter that is known to hide nothing. Any other may be encryption. */
export const LFS = "lfs";

const NO_FILTER = ["unspecified", "unset", "set", ""];
/** When a filter that is not `required` fails, git says this, and goes on with the content as it was. */
const FILTER_FAILED = /external filter '.*' failed|cannot fork to run|initialization for subprocess/;
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n[^]*^size (\d+)$/m;
const MAX_POINTER_BYTES = 1_024;
/** A larger file under LFS is not brought into memory. */
const MAX_LFS_BYTES = 100 * 2 ** 20;
const PARALLEL_READS = 8;

export async function filtersOn(git: Git, paths: Iterable<string>): Promise<Filters> {
  const filters: Filters = new Map();
  const input = [...new Set(paths)].map((path) => `${path}\0`).join("");
  if (input === "") return filters;
  const fields = await git.records(["check-attr", "-z", "--stdin", "filter"], { input });
  // Each answer is three fields: the path, the attribute and its value.
  for (let at = 0; at < fields.length; at += 3) {
    if (!NO_FILTER.includes(fields[at + 2])) filters.set(fields[at], fields[at + 2]);
  }
  return filters;
}

/** False in a clone that is still locked, where git stores the file as it is. */
export async function isFilterSetUp(git: Git, name: string): Promise<boolean> {
  const commands = await Promise.all(["clean", "process"].map((key) => git.maybe(["config", `filter.${name}.${key}`])));
  return commands.some(Boolean);
}

/** Throws when git's stderr shows that it stored a file without the filter that the file should have had. */
export function requireFiltersRan(stderr: string): void {
  const line = stderr.split("\n").find((line) => FILTER_FAILED.test(line));
  if (line === undefined) return;
  throw new Problem(
    "git_failed",
    `A filter of git's failed, so nothing was committed: ${line.replace(/^error: /, "").trim()}.`,
    "Mend the filter until `git add` runs without an error, then try again.",
  );
}

/** A blob as a checkout would give it. Undefined when the filter refuses it, as without its key. */
export async function smudged(git: Git, { blob, path }: BlobAtPath): Promise<Uint8Array | undefined> {
  // LFS gives what this machine has, and downloads nothing.
  const args = ["-c", "lfs.url=file:///dev/null", "cat-file", "--filters", `--path=${path}`, blob];
  const { code, stdout } = await git.attempt(args);
  return code === 0 ? stdout : undefined;
}

function pointsToHugeFile(stored: Uint8Array): boolean {
  if (stored.length > MAX_POINTER_BYTES) return false;
  return Number(decode(stored).match(LFS_POINTER)?.[1] ?? 0) > MAX_LFS_BYTES;
}

/** The text of each filtered blob, in order. One that its filter refuses is given as stored: it may predate the filter. */
export async function* plainTexts<Version extends BlobAtPath>(
  git: Git,
  versions: [Version, stored: Uint8Array][],
): AsyncGenerator<[Version, Uint8Array]> {
  async function plainText([version, stored]: [Version, Uint8Array]): Promise<[Version, Uint8Array]> {
    const text = pointsToHugeFile(stored) ? undefined : await smudged(git, version);
    return [version, text ?? stored];
  }
  for (let start = 0; start < versions.length; start += PARALLEL_READS) {
    yield* await Promise.all(versions.slice(start, start + PARALLEL_READS).map(plainText));
  }
}

/** Like `readBlobs`, but a filtered file's blob gives its plain text. */
export async function readPlainBlobs(git: Git, versions: BlobAtPath[]): Promise<Map<string, Uint8Array>> {
  const [blobs, filters] = await Promise.all([
    readBlobs(git, versions.map(({ blob }) => blob)),
    filtersOn(git, versions.map(({ path }) => path)),
  ]);
  const filtered: [BlobAtPath, Uint8Array][] = [];
  for (const version of versions) {
    const stored = blobs.get(version.blob);
    if (stored && filters.has(version.path)) filtered.push([version, stored]);
  }
  for await (const [{ blob }, text] of plainTexts(git, filtered)) blobs.set(blob, text);
  return blobs;
}

/** Stores content as `git add` would if the file at `path` held it. The filter runs in the root, as it does then. */
export async function storeCleaned(git: Git, path: string, content: Uint8Array): Promise<string> {
  const args = ["-c", "core.safecrlf=false", "hash-object", "-w", "--stdin", `--path=${path}`];
  const { code, stdout, stderr } = await git.attempt(args, { input: content });
  requireFiltersRan(stderr);
  if (code !== 0) throw gitProblem(args, stderr);
  return decode(stdout).trim();
}

/**
 * Like `storeCleaned`, for a file that is not in place yet. Some filters read the file and not their input, so when the
 * blob does not give the content back, `storeFromCopy` runs the filter in a folder that has the new file.
 */
export async function storeNewContent(
  git: Git,
  path: string,
  content: Uint8Array,
  storeFromCopy: () => Promise<string>,
): Promise<string> {
  const givesContentBack = async (blob: string): Promise<boolean> =>
    sameBytes(await smudged(git, { blob, path }), content);

  const [inRoot] = await Promise.allSettled([storeCleaned(git, path, content)]);
  if (inRoot.status === "fulfilled" && await givesContentBack(inRoot.value)) return inRoot.value;

  const [fromCopy] = await Promise.allSettled([storeFromCopy()]);
  if (fromCopy.status === "fulfilled") {
    const wasFiltered = !await blobMatches(fromCopy.value, content);
    if (wasFiltered && await givesContentBack(fromCopy.value)) return fromCopy.value;
  }
  // A filter need not be reversible: it may strip or format.
  if (inRoot.status === "fulfilled") return inRoot.value;
  throw inRoot.reason;
}
