import { ignoredAmong } from "../../base/git/ignored.ts";
import type { BrainConfig } from "../../formats/config/brain_config.ts";
import { conflictOf, decodeNote } from "../../formats/notes/mod.ts";
import { isInFolder, RAW } from "../../formats/paths/layout.ts";
import { type Change, edit } from "../plan.ts";
import { fileAt } from "../write/transaction.ts";
import type { Rearrangement } from "./rearrangement.ts";

/** A `"file": "path"` pair. The JSON is edited as text, so that no other byte of it changes. */
const FILE_CARD = /("file"\s*:\s*)("(?:[^"\\\p{Cc}]|\\["\\/]|\\u[\da-fA-F]{4}){1,1024}")/gu;

function isEditableCanvas(path: string, config: BrainConfig): boolean {
  const isHidden = /(^|\/)\./.test(path);
  if (!path.endsWith(".canvas") || isHidden || isInFolder(path, RAW) || conflictOf(path)) return false;
  return config.noteDirs.some((folder) => isInFolder(path, folder));
}

function repointCards(canvas: string, moves: Map<string, string>): string {
  return canvas.replace(FILE_CARD, (card: string, key: string, quotedPath: string) => {
    const path: string = JSON.parse(quotedPath);
    const to = moves.get(path.normalize());
    return to === undefined ? card : key + JSON.stringify(to);
  });
}

/** A card on an Obsidian canvas names its file by the whole path, so any move breaks it. */
export async function repointedCanvases({ brain, index, moves }: Rearrangement): Promise<Change[]> {
  const { root, git, config } = brain;
  const composed = new Map(moves.entries().map(([from, to]) => [from.normalize(), to]));
  const canvases = index.canvases().filter((path) => isEditableCanvas(path, config));
  const keptOut = await ignoredAmong(git, canvases);
  return canvases.filter((path) => !keptOut.has(path)).flatMap((path) => {
    const bytes = fileAt(root, path);
    const text = bytes && decodeNote(bytes);
    if (!bytes || !text) return [];
    const repointed = repointCards(text, composed);
    return repointed === text ? [] : [{ ...edit({ path, bytes }, repointed), verbatim: true }];
  });
}
