import * as z from "zod";
import { encode, parentOf, statOf } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { Problem } from "../base/problem.ts";
import { plural } from "../base/style.ts";
import { repointedCanvases } from "../change/edit/canvas.ts";
import { newPath } from "../change/edit/editing.ts";
import { type FolderMove, planFolderMove } from "../change/edit/folder_move.ts";
import { Rearrangement } from "../change/edit/rearrangement.ts";
import { relinkOtherNotes } from "../change/edit/relink.ts";
import { relinkHiddenFiles } from "../change/edit/relink_hidden.ts";
import { type Change, relocation } from "../change/plan.ts";
import { noteIn } from "../change/write/revision.ts";
import { notePath } from "../formats/notes/fields.ts";
import { foldName, isMarkdown } from "../formats/notes/mod.ts";
import { isInFolder, RAW } from "../formats/paths/layout.ts";
import type { Brain } from "../store/brain/brain.ts";
import { fileNamed, requireOnePath } from "../store/brain/find_note.ts";
import { writeOperation } from "./runner/define.ts";

const MAX_LISTED = 20;

interface Ends {
  from: string;
  to: string;
}

function extensionOf(path: string): string {
  return path.match(/\.[^./]+$/)?.[0].toLowerCase() ?? "";
}

function withoutFinalSlash(path: string): string {
  return path.replace(/(?<=.)\/$/, "");
}

function lastName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Whether only the letter case of the last name changes. */
function isRespelling(from: string, wanted: string): boolean {
  const differs = from.normalize() !== wanted.normalize();
  return differs && parentOf(from) === parentOf(wanted) && foldName(from) === foldName(wanted);
}

/** The new path. As with `mv`, the caller may name a folder; it may also leave out the extension. */
function fileDestination(brain: Brain, from: string, requested: string): string {
  const withoutSlash = withoutFinalSlash(requested);
  const isFolder = withoutSlash !== requested || brain.locate(withoutSlash).kind === "folder";
  let wanted = isFolder ? `${withoutSlash}/${lastName(from)}` : requested;
  if (extensionOf(wanted) === "" && !wanted.startsWith(".")) wanted += extensionOf(from);
  if (isRespelling(from, wanted) && !from.startsWith(".")) return wanted;

  const { path, exists } = newPath(brain, wanted);
  if (exists) throw new Problem("already_exists", `${path} already exists.`, "Choose another name.");
  if (extensionOf(path) === extensionOf(from) && !from.startsWith(".")) return path;
  throw new Problem("invalid_path", "A move cannot change a file's kind.", `End the new name in ${extensionOf(from)}.`);
}

/** As with `mv`, a folder goes into one that exists, and otherwise takes the new name. */
function folderDestination(brain: Brain, from: string, requested: string): string {
  const wanted = withoutFinalSlash(requested);
  if (isRespelling(from, wanted)) return wanted;
  const { kind } = brain.locate(wanted);
  if (kind === "file") throw new Problem("already_exists", `${wanted} is a file.`, "Choose another name.");
  const { path } = newPath(brain, kind === "folder" ? `${wanted}/${lastName(from)}` : wanted);
  if (!`${path}/`.startsWith(`${from}/`)) return path;
  throw new Problem("invalid_path", `${from} cannot be moved into itself.`, "Choose a place outside it.");
}

/** The folder that the caller means, if it does. Where a note has the same name, a final slash tells them apart. */
function folderNamed(brain: Brain, { from, to }: Ends): string | undefined {
  if (from.startsWith("[[")) return undefined;
  const { path, kind } = brain.locate(withoutFinalSlash(from));
  if (kind !== "folder") return undefined;
  const meansNote = !from.endsWith("/") && (isMarkdown(to) || fileNamed(brain, from) !== undefined);
  return meansNote ? undefined : path;
}

async function filesToMove(brain: Brain, requested: Ends): Promise<Ends & FolderMove> {
  const folder = folderNamed(brain, requested);
  if (folder !== undefined) {
    const to = folderDestination(brain, folder, requested.to);
    return { from: folder, to, ...await planFolderMove(brain, folder, to) };
  }
  const from = await requireOnePath(brain, requested.from);
  const to = fileDestination(brain, from, requested.to);
  return { from, to, moves: new Map([[from, to]]), folders: new Map(), left: [] };
}

function requireMovableSize({ root }: Brain, paths: Iterable<string>): void {
  for (const path of paths) {
    if ((statOf(`${root}/${path}`)?.size ?? 0) <= LIMITS.movedBytes) continue;
    throw new Problem(
      "too_large",
      `${path} is over ${LIMITS.movedBytes / 2 ** 20} MB, which is more than a move takes.`,
      "Move it with your file manager, then run `cabecao lint --fix` to mend the links.",
    );
  }
}

function relocations(files: Rearrangement, canvases: Change[]): Change[] {
  const repointed = new Map(canvases.map(({ path, after }) => [path, after]));
  return [...files.moves].flatMap(([from, to]) => {
    const bytes = Deno.readFileSync(`${files.brain.root}/${from}`);
    // What lies in raw/ is kept as it came, links included.
    const note = isInFolder(from, RAW) ? undefined : noteIn(from, bytes);
    return relocation({ path: from, bytes }, to, note ? encode(files.relinkedText(note)) : repointed.get(from));
  });
}

export default writeOperation({
  name: "move",
  summary: "Rename or move a note or folder, and rewrite every link to it.",
  effect: "write",
  destructive: true,
  input: z.object({ from: notePath, to: notePath }),
  positional: ["from", "to"],
  examples: [
    "cabecao move wiki/concepts/tea.md wiki/concepts/green-tea.md",
    "cabecao move inbox/idea.md wiki/concepts/",
    "cabecao move wiki/trips/ wiki/travel",
  ],
  async plan(input, { brain }) {
    const { from, to, moves, folders, left } = await filesToMove(brain, input);
    requireMovableSize(brain, moves.keys());
    const files = new Rearrangement(brain, await brain.index(), { moves, folders });
    const { changes: relinked, notRelinked, warnings } = await relinkOtherNotes(files, new Set(moves.keys()));
    const canvases = await repointedCanvases(files);
    const rewrites = [...relinked, ...canvases.filter(({ path }) => !moves.has(path))];
    return {
      changes: [...relocations(files, canvases), ...rewrites],
      movedFolders: folders,
      hiddenChanges: await relinkHiddenFiles(brain, { moves, folders }),
      lines: [`move ${from} to ${to}`, ...rewrites.map(({ path }) => `relink ${path}`)],
      warnings,
      result: {
        from,
        to,
        files_moved: moves.size,
        not_moved: left.slice(0, MAX_LISTED),
        not_moved_total: left.length,
        notes_relinked: rewrites.length,
        not_relinked: notRelinked.slice(0, MAX_LISTED),
        not_relinked_total: notRelinked.length,
      },
    };
  },
  render(result, style): string {
    const { from, to, files_moved, notes_relinked, not_relinked_total, not_moved_total } = result;
    const what = files_moved > 1 ? `${from} (${plural(files_moved, "file")})` : from;
    const lines = [`Moved ${what} to ${style.bold(to)}, and mended links in ${plural(notes_relinked, "note")}.`];
    if (not_relinked_total > 0) lines.push(`Links are left for you to mend in ${plural(not_relinked_total, "note")}:`);
    for (const path of result.not_relinked) lines.push(`  ${path}`);
    if (not_moved_total > 0) lines.push(`Left for you to move: ${plural(not_moved_total, "file")}`);
    for (const path of result.not_moved) lines.push(`  ${path}`);
    return lines.join("\n");
  },
});
