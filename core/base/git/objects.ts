// Reads and writes git's objects without touching the work tree or the index.
import { utcOffset } from "../dates.ts";
import { decode, digest, encode } from "../files.ts";
import type { Git } from "./git.ts";

/** A path's place in a commit or in git's index. With no `blob`, the path is removed. */
export interface TreeEntry {
  path: string;
  mode: string;
  blob?: string;
}

/** The modes that git gives an entry. */
export const FILE_MODE = "100644";
export const EXECUTABLE_MODE = "100755";

/** More characters of paths than this could overflow a command line. */
const MAX_PATHS_LENGTH = 8_000;
const MIN_ENTRIES_TO_COMPRESS = 50;
const NEWLINE = 0x0a;
const SHA1_HEX_LENGTH = 40;
const IDENTITY_CACHE_MS = 10_000;
const identities = new WeakMap<Git, { identity: string; until: number }>();

export const FALLBACK_IDENTITY = { name: "cabecao", email: "cabecao@localhost.invalid" };

/** The paths as arguments, or none, which stands for all, when they are too many. */
export function pathspecsFor(paths: string[]): string[] {
  return paths.join("").length < MAX_PATHS_LENGTH ? paths : [];
}

/** The files that a commit has at these paths, or all of them. */
export async function entriesAt(git: Git, commit: string, paths?: string[]): Promise<Map<string, TreeEntry>> {
  const pathspecs = pathspecsFor(paths ?? []);
  // On macOS git would compose the accents in these names, and miss a file that was committed without that.
  const records = await git.records([
    "-c",
    "core.precomposeUnicode=false",
    "ls-tree",
    "-r",
    "-z",
    commit,
    "--",
    ...pathspecs,
  ]);
  return new Map(records.map((record) => {
    const tab = record.indexOf("\t");
    const [mode, , blob] = record.slice(0, tab).split(" ");
    const path = record.slice(tab + 1);
    return [path, { path, mode, blob }];
  }));
}

/** The content of many blobs from one process, as stored. */
export async function readBlobs(git: Git, ids: Iterable<string>): Promise<Map<string, Uint8Array>> {
  const wanted = [...new Set(ids)];
  const blobs = new Map<string, Uint8Array>();
  if (wanted.length === 0) return blobs;
  const output = await git.bytes(["cat-file", "--batch=%(objectsize)"], { input: wanted.join("\n") + "\n" });
  let at = 0;
  for (const id of wanted) {
    const start = output.indexOf(NEWLINE, at) + 1;
    const size = Number(decode(output.subarray(at, start)));
    at = start;
    // For an object that is missing, git prints a message in place of the size, and no content.
    if (Number.isNaN(size)) continue;
    blobs.set(id, output.subarray(start, start + size));
    at += size + 1;
  }
  return blobs;
}

/** Whether a blob holds exactly these bytes, without asking git. */
export async function blobMatches(id: string | undefined, bytes: Uint8Array | undefined): Promise<boolean> {
  if (!id || !bytes) return !id && !bytes;
  const header = encode(`blob ${bytes.length}\0`);
  const object = new Uint8Array(header.length + bytes.length);
  object.set(header);
  object.set(bytes, header.length);
  return await digest(object, id.length === SHA1_HEX_LENGTH ? "SHA-1" : "SHA-256") === id;
}

/** `Name <email>` as the user configured it. Git's own guess from the host name does not count. */
export async function configuredIdentity(git: Git): Promise<string | undefined> {
  const cached = identities.get(git);
  if (cached && Date.now() < cached.until) return cached.identity;
  const identityAndTime = await git.maybe(["-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"]);
  const identity = identityAndTime?.match(/^.*>/)?.[0];
  if (identity) identities.set(git, { identity, until: Date.now() + IDENTITY_CACHE_MS });
  return identity;
}

function octalEscape(character: string): string {
  return `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
}

/** A path in git's C-style quotes, for commands that read paths a line at a time. */
export function quotePath(path: string): string {
  return `"${path.replace(/["\\\x00-\x1f]/g, octalEscape)}"`;
}

export interface NewCommit {
  /** The first is the tree that `entries` apply to. */
  parents: string[];
  entries: TreeEntry[];
  message: string;
  identity: string | undefined;
  date: Date;
}

/** Stores an unsigned commit and moves no ref. Only the folders of `entries` are read, whatever the brain's size. */
export async function storeCommit(git: Git, { parents, entries, message, identity, date }: NewCommit): Promise<string> {
  const committer = identity ?? `${FALLBACK_IDENTITY.name} <${FALLBACK_IDENTITY.email}>`;
  const script = [
    "commit refs/cabecao/draft",
    "mark :1",
    `committer ${committer} ${Math.floor(date.getTime() / 1000)} ${utcOffset(date, "")}`,
    `data ${encode(message).length}`,
    message,
    ...parents.map((parent, at) => `${at === 0 ? "from" : "merge"} ${parent}`),
    ...entries.filter(({ blob }) => !blob).map(({ path }) => `D ${quotePath(path)}`),
    ...entries.filter(({ blob }) => blob).map(({ path, mode, blob }) => `M ${mode} ${blob} ${quotePath(path)}`),
    "",
    "get-mark :1",
    // A branch reset to nothing is never written.
    "reset refs/cabecao/draft",
    "",
    "done\n",
  ].join("\n");
  // A folder's listing is mostly hashes, which cost time to compress and barely shrink. `git gc` packs them later.
  const isSmall = entries.length < MIN_ENTRIES_TO_COMPRESS;
  const settings = isSmall ? ["-c", "pack.compression=0", "-c", "core.looseCompression=0"] : [];
  // Where the disk ignores case, git would keep the old spelling of a name that changes only in that.
  settings.push("-c", "core.ignoreCase=false");
  return await git.text([...settings, "fast-import", "--quiet", "--done", "--depth=0"], { input: script });
}
