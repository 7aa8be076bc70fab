import { parentOf, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { type BrainConfig, catalogPath } from "../../formats/config/brain_config.ts";
import { conflictOf, foldName, isMarkdown, portabilityProblem } from "../../formats/notes/mod.ts";
import { CONFIG_FILE, DOT_CONTROL_FILES, liesIn, RULES } from "../../formats/paths/layout.ts";
import { embeddedRules } from "../../formats/rules/embedded.ts";
import { locate } from "../../store/brain/paths.ts";
import type { Change } from "../plan.ts";

/** Whether a path ends in one of these file names. A leading `*` stands for any start. */
export function hasNameAmong(path: string, names: string[]): boolean {
  const name = foldName(path.slice(path.lastIndexOf("/") + 1));
  return names.map(foldName).some((one) => one.startsWith("*") ? name.endsWith(one.slice(1)) : name === one);
}

let instructionNames: string[] | undefined;

/** A file that AI clients load as instructions, in any folder and letter case (rules/instructions/). */
export function isInstructionFile(path: string): boolean {
  instructionNames ??= embeddedRules("instructions").flatMap(({ data }) => (data as { names: string[] }).names);
  return hasNameAmong(path, instructionNames);
}

export function isControlFile(path: string, config: BrainConfig): boolean {
  return [...DOT_CONTROL_FILES, "readme.md", "log.md", foldName(config.logMd)].includes(foldName(path));
}

/** Control and instruction files are read whole by other programs, so they get no frontmatter of ours. */
export function carriesProvenance(path: string, config: BrainConfig): boolean {
  // Unmarked, a file among the rules would pass for the user's own.
  return isMarkdown(path) && (liesIn(path, RULES) || !(isInstructionFile(path) || isControlFile(path, config)));
}

/** Refuses the places that no confirmation opens. */
export function checkPlace(root: string, config: BrainConfig, { path, before, after }: Change, undoing: boolean): void {
  const refuse = (why: string, next: string): never => {
    throw new Problem("invalid_path", `${path} ${why}.`, next);
  };
  const found = locate(root, path);
  if (found.path !== path || found.kind === "folder" || (found.kind === "file" && !before)) {
    throw new Problem("already_exists", `${found.path} already exists.`, "Choose another name.");
  }
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
    if (statOf(`${root}/${folder}`)?.isFile) refuse(`cannot be made: ${folder} is a file`, "Choose another folder.");
    if (statOf(`${root}/${folder}/.git`)) refuse("lies in another git repository", "Choose another folder.");
  }
  if (foldName(path) === foldName(catalogPath(config) ?? "")) {
    refuse("is the catalog, which sync writes", "Change the notes instead, then run `sync`.");
  }
  if (undoing) return;
  if (after && conflictOf(path)) refuse("is a conflict copy", "Edit the note itself, or run `cabecao resolve`.");
  const atRoot = !path.includes("/") && (isControlFile(path, config) || isInstructionFile(path));
  if (!atRoot && !config.noteDirs.some((folder) => liesIn(path, folder))) {
    refuse("is outside the note folders", `Use one of ${config.noteDirs.join(", ")} (noteDirs in ${CONFIG_FILE}).`);
  }
  const unportable = !before && !DOT_CONTROL_FILES.includes(path) && portabilityProblem(path);
  if (unportable) {
    throw new Problem(
      "invalid_path",
      `That name would not work on every machine: ${unportable}`,
      "Choose another name.",
    );
  }
}
