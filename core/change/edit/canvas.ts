import { conflictOf, decodeNote } from "../../formats/notes/mod.ts";
import { liesIn, RAW } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type Change, edit } from "../plan.ts";
import { fileAt } from "../write/transaction.ts";

const FILE_CARD = /("file"\s*:\s*)("(?:[^"\\\p{Cc}]|\\["\\/]|\\u[\da-fA-F]{4}){1,1024}")/gu;

/** A card on an Obsidian canvas names its file by the whole path, so any move breaks it. */
export async function repointedCanvases({ root, git, config }: Brain, from: string, to: string): Promise<Change[]> {
  const listed = await git.records(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const canvases = listed.filter((path) => path.endsWith(".canvas") && !/(^|\/)\./.test(path) && path !== from)
    .filter((path) =>
      config.noteDirs.some((folder) => liesIn(path, folder)) && !liesIn(path, RAW) && !conflictOf(path)
    );
  return canvases.flatMap((path) => {
    const bytes = fileAt(root, path);
    const text = bytes && decodeNote(bytes);
    if (!bytes || !text) return [];
    const repointed = text.replace(
      FILE_CARD,
      (card, key, name) => JSON.parse(name).normalize() === from.normalize() ? key + JSON.stringify(to) : card,
    );
    return repointed === text ? [] : [{ ...edit({ path, bytes }, repointed), verbatim: true }];
  });
}
