import { decode } from "../../base/files.ts";
import type { Git } from "../../base/git/git.ts";
import { readBlobs, type TreeEntry } from "../../base/git/objects.ts";
import { isMapping, parseJson } from "../../base/json.ts";
import { withSection } from "../../formats/config/brain_config.ts";
import { HIDDEN_SECTION } from "../../formats/config/hidden_list.ts";
import { mergeHiddenSection } from "../../formats/merge/hidden_section.ts";
import type { Sides } from "../../formats/merge/trees.ts";

/** The remote's settings, which keep the path when other sections clash, with what this machine hides added to them. */
export async function withBothHiddenLists(
  git: Git,
  { base, ours, theirs }: Omit<Sides<TreeEntry>, "base"> & { base?: TreeEntry },
): Promise<TreeEntry> {
  const ids = [base?.blob, ours.blob, theirs.blob];
  const blobs = await readBlobs(git, ids.filter((id) => id !== undefined));
  const texts = ids.map((id) => decode(blobs.get(id ?? "") ?? new Uint8Array()));
  const [baseSettings, ourSettings, theirSettings] = texts.map(parseJson);
  if (!isMapping(theirSettings)) return theirs;
  const input = withSection(texts[2], HIDDEN_SECTION, mergeHiddenSection(baseSettings, ourSettings, theirSettings));
  if (input === texts[2]) return theirs;
  return { ...theirs, blob: await git.text(["hash-object", "-w", "--stdin"], { input }) };
}
