// Finds conflict copies, and records what the user decides about each.
import { ulid } from "ulid";
import { encode, sameBytes, statOf } from "../../base/files.ts";
import { isMapping, parseJson } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { commitChanges } from "../../change/write/commit.ts";
import { fileAt, FileChangedError, obstacleTo } from "../../change/write/transaction.ts";
import { asWriter, repositoryProblem } from "../../change/write/writer.ts";
import { parseConfig, withSection } from "../../formats/config/brain_config.ts";
import { HIDDEN_SECTION } from "../../formats/config/hidden_list.ts";
import { conflictOf, foldName } from "../../formats/notes/mod.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Conflict } from "./report.ts";

/** A conflict's two files as they were shown. `note` is absent when only the copy is left. */
export interface ConflictTexts extends Conflict {
  note?: Uint8Array;
  copied: Uint8Array;
}

/** The conflict copies in the brain: sync's own, and those of file-sync programs. */
export async function conflictCopies(brain: Brain): Promise<Conflict[]> {
  const { git, root } = brain;
  const paths = await git.records(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const isCopy = (path: string): boolean => conflictOf(path) !== undefined && statOf(`${root}/${path}`) !== undefined;
  const copies = [...new Set(paths.filter(isCopy))].filter((path) => !brain.hiding.hides(path)).sort();
  if (copies.length === 0) return [];
  const spellings = new Map(paths.map((path) => [foldName(path), path]));
  return copies.map((copy) => {
    const path = conflictOf(copy)!;
    if (statOf(`${root}/${path}`)) return { path, copy };
    // The two files may have collided because their names differed only in case.
    return { path: spellings.get(foldName(path)) ?? path, copy };
  });
}

/** Undefined when either is a folder or a link, which only renaming can resolve. */
export function readConflict({ root }: Brain, conflict: Conflict): ConflictTexts | undefined {
  if (obstacleTo(root, conflict.copy) || obstacleTo(root, conflict.path)) return undefined;
  const note = fileAt(root, conflict.path);
  const copied = fileAt(root, conflict.copy);
  if (!copied) return undefined;
  if (!note && statOf(`${root}/${conflict.path}`)) return undefined;
  return { ...conflict, note, copied };
}

/** Only `hide` and `unhide` change that list, whichever settings are chosen. Throws when those are invalid. */
function withPresentHiddenList(chosen: Uint8Array | undefined, present: Uint8Array | undefined): Uint8Array {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(chosen);
  const settings = parseJson(new TextDecoder().decode(present));
  const list = isMapping(settings) ? settings[HIDDEN_SECTION] : parseConfig(text)[HIDDEN_SECTION];
  return encode(withSection(text, HIDDEN_SECTION, list));
}

/** Saves the chosen content and removes the copy, as one operation that can be undone. Returns its id. */
export function resolveConflict(
  brain: Brain,
  shown: ConflictTexts,
  chosen: Uint8Array | undefined,
  session: string,
): Promise<string> {
  const { path, copy, note, copied } = shown;
  const changedMeanwhile = new Problem(
    "conflict",
    `${path} or its copy changed meanwhile, so both were left.`,
    "Run `cabecao resolve` again.",
  );
  return asWriter(brain, async () => {
    const unready = repositoryProblem(brain.root);
    if (unready) throw unready;
    const after = path === CONFIG_FILE ? withPresentHiddenList(chosen, note) : chosen;
    if (!sameBytes(fileAt(brain.root, path), note) || !sameBytes(fileAt(brain.root, copy), copied)) {
      throw changedMeanwhile;
    }
    const changes = [{ path, before: note, after }, { path: copy, before: copied, after: undefined }]
      .filter(({ before, after }) => !sameBytes(before, after));
    const op = ulid();
    const facts = {
      action: "resolve",
      lines: [`resolve ${path}`],
      fileCount: changes.length,
      op,
      session,
      client: "cli",
    };
    try {
      await commitChanges(brain, changes, facts);
    } catch (error) {
      throw error instanceof FileChangedError ? changedMeanwhile : error;
    }
    return op;
  });
}
