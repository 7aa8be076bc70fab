// Merges one file that both sides changed. Settings, git's own files, the log and the catalog each have their own way.
import { sameBytes, statOf } from "../../base/files.ts";
import { filtersOn, isFilterSetUp, smudged, storeCleaned } from "../../base/git/filters.ts";
import { readBlobs, type TreeEntry } from "../../base/git/objects.ts";
import type { BrainConfig } from "../../formats/config/brain_config.ts";
import { mergeByUnion, mergeSettings, mergeSides } from "../../formats/merge/sides.ts";
import { isFile, type TreeConflict } from "../../formats/merge/trees.ts";
import { isMarkdown } from "../../formats/notes/mod.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { isAdoptedVault, isGenerated } from "./_generated.ts";

interface Contents {
  base: Uint8Array | undefined;
  ours: Uint8Array;
  theirs: Uint8Array;
}

const MAX_MERGED_BYTES = 16 * 1024 * 1024;
const GIT_PATTERN_FILE = /(^|\/)\.git(ignore|attributes)$/;

/** For a path that the log or the catalog may have. */
function mergeGenerated(config: BrainConfig, path: string, { base, ours, theirs }: Contents): Uint8Array | undefined {
  const isLogPath = path === config.logMd;
  if (isLogPath) {
    const bothAreLogs = !isAdoptedVault(config) || (isGenerated(ours) && isGenerated(theirs));
    if (bothAreLogs) return mergeByUnion(base, ours, theirs);
  }
  // A generated file is written again after the merge, so the other side wins: it may be a file of the user's.
  const kind = isLogPath ? undefined : "catalog";
  if (isGenerated(ours, kind)) return theirs;
  if (isGenerated(theirs, kind)) return ours;
  return mergeSides(path, base, ours, theirs);
}

function mergeContents(brain: Brain, path: string, contents: Contents): Uint8Array | undefined {
  const { base, ours, theirs } = contents;
  if (path === CONFIG_FILE) return mergeSettings(base, ours, theirs);
  // Losing one of our lines would let the next sync send files that it keeps out of git, or has git encrypt.
  if (GIT_PATTERN_FILE.test(path)) return mergeSides(path, base, ours, theirs) ?? mergeByUnion(base, ours, theirs);
  if (isMarkdown(path) && !path.includes("/")) {
    const { config } = brain;
    if ([config.logMd, config.indexMd, "index.md"].includes(path)) return mergeGenerated(config, path, contents);
  }
  return mergeSides(path, base, ours, theirs);
}

/** What a filter stores cannot be merged, so the texts are. Without the filter or its key, that is a conflict. */
async function mergeFiltered(
  brain: Brain,
  { path, base, ours, theirs }: TreeConflict,
  filter: string,
): Promise<string | undefined> {
  const { git } = brain;
  if (!await isFilterSetUp(git, filter)) return undefined;
  const textOf = async (entry: TreeEntry | undefined): Promise<Uint8Array | undefined> =>
    entry?.blob && isFile(entry) ? await smudged(git, { blob: entry.blob, path }) : undefined;
  const [baseText, ourText, theirText] = await Promise.all([textOf(base), textOf(ours), textOf(theirs)]);
  if (!ourText || !theirText) return undefined;
  const merged = mergeContents(brain, path, { base: baseText, ours: ourText, theirs: theirText });
  if (!merged) return undefined;
  const blob = await storeCleaned(git, path, merged);
  // A filter that looks at the file on disk may have stored something else.
  return sameBytes(await smudged(git, { blob, path }), merged) ? blob : undefined;
}

/** The entry that holds both sides' changes, or undefined when they conflict. */
export async function mergeFile(
  brain: Brain,
  { path, base, ours, theirs }: TreeConflict,
): Promise<TreeEntry | undefined> {
  if (!isFile(ours) || !isFile(theirs)) return undefined;
  const mode = ours.mode === base?.mode ? theirs.mode : ours.mode;
  if (ours.blob === theirs.blob || ours.blob === base?.blob) return { ...theirs, mode };
  if (theirs.blob === base?.blob) return { ...ours, mode };

  // A large attachment could not be merged anyway, so its three versions are not read.
  const size = statOf(`${brain.root}/${path}`)?.size ?? 0;
  if (!isMarkdown(path) && size > MAX_MERGED_BYTES) return undefined;

  const filter = (await filtersOn(brain.git, [path])).get(path);
  if (filter) {
    const blob = await mergeFiltered(brain, { path, base, ours, theirs }, filter);
    return blob === undefined ? undefined : { path, mode, blob };
  }

  const baseBlob = isFile(base) ? base?.blob : undefined;
  const blobs = await readBlobs(brain.git, [ours.blob, theirs.blob, baseBlob].filter((id) => id !== undefined));
  const merged = mergeContents(brain, path, {
    base: baseBlob === undefined ? undefined : blobs.get(baseBlob),
    ours: blobs.get(ours.blob!)!,
    theirs: blobs.get(theirs.blob!)!,
  });
  if (!merged) return undefined;
  const blob = await brain.git.text(["hash-object", "-w", "--stdin"], { input: merged });
  return { path, mode, blob };
}
