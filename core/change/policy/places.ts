// The kinds of file that a brain holds, and the paths at which a write may put one.
import { parentOf, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { type BrainConfig, catalogPath } from "../../formats/config/brain_config.ts";
import { conflictOf, foldName, isMarkdown, portabilityProblem } from "../../formats/notes/mod.ts";
import { CONFIG_FILE, DOT_CONTROL_FILES, isInFolder, RULES } from "../../formats/paths/layout.ts";
import { embeddedRules } from "../../formats/rules/embedded.ts";
import { locate, locateRecorded } from "../../store/brain/paths.ts";
import type { Change } from "../plan.ts";

/** Who is undoing, when the change is an undo. */
type Undoer = "user" | "agent" | undefined;

/** Whether a path ends in one of these file names. A leading `*` stands for any start. */
export function hasNameAmong(path: string, names: string[]): boolean {
  const name = foldName(path.slice(path.lastIndexOf("/") + 1));
  const matches = (pattern: string): boolean =>
    pattern.startsWith("*") ? name.endsWith(pattern.slice(1)) : name === pattern;
  return names.map(foldName).some(matches);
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
  if (!isMarkdown(path)) return false;
  // Without provenance, a file among the rules would pass for the user's own.
  if (isInFolder(path, RULES)) return true;
  return !isInstructionFile(path) && !isControlFile(path, config);
}

function invalidPath(path: string, why: string, nextStep: string): Problem {
  return new Problem("invalid_path", `${path} ${why}.`, nextStep);
}

/** Refuses a path that something else has taken, or that this repository cannot hold. */
function requireAvailable(root: string, { path, before, movedFrom }: Change, undoer: Undoer): void {
  // Dot-folders hold the scanner's rules and editors' plugins, which no agent may read or put back.
  const found = undoer === "user" ? locateRecorded(root, path) : locate(root, path);
  // Another letter case of the name is in the way, unless it is the file that moves, or stood beside this one before.
  const isRespelling = found.kind === "file" && found.path !== path &&
    (found.path === movedFrom || undoer !== undefined);
  const isTaken = found.path !== path || found.kind === "folder" || (found.kind === "file" && !before);
  if (isTaken && !isRespelling) {
    throw new Problem("already_exists", `${found.path} already exists.`, "Choose another name.");
  }
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
    if (statOf(`${root}/${folder}`)?.isFile) {
      throw invalidPath(path, `cannot be made: ${folder} is a file`, "Choose another folder.");
    }
    if (statOf(`${root}/${folder}/.git`)) {
      throw invalidPath(path, "lies in another git repository", "Choose another folder.");
    }
  }
}

function requireNoteFolder(path: string, config: BrainConfig): void {
  const belongsAtRoot = !path.includes("/") && (isControlFile(path, config) || isInstructionFile(path));
  if (belongsAtRoot || config.noteDirs.some((folder) => isInFolder(path, folder))) return;
  const nextStep = `Use one of ${config.noteDirs.join(", ")} (noteDirs in ${CONFIG_FILE}).`;
  throw invalidPath(path, "is outside the note folders", nextStep);
}

/** A moved file may keep a name that it has, so that one such name does not stop its folder's move. */
function requirePortable({ path, movedFrom = "" }: Change): void {
  const keptNames = movedFrom.split("/").filter(Boolean);
  const problem = path.split("/").filter((name) => !keptNames.includes(name)).map(portabilityProblem).find(Boolean);
  if (!problem) return;
  throw new Problem("invalid_path", `That name would not work on every machine: ${problem}`, "Choose another name.");
}

/** Refuses the places that no confirmation opens. */
export function checkPlace(root: string, config: BrainConfig, change: Change, undoer: Undoer): void {
  const { path, before, after } = change;
  // First, since Windows answers any question about such a name with an error.
  if (!undoer && !before && !DOT_CONTROL_FILES.includes(path)) requirePortable(change);
  requireAvailable(root, change, undoer);
  if (foldName(path) === foldName(catalogPath(config) ?? "")) {
    throw invalidPath(path, "is the catalog, which sync writes", "Change the notes instead, then run `sync`.");
  }
  // An undo may put a file back wherever it was.
  if (undoer) return;
  if (after && conflictOf(path)) {
    throw invalidPath(path, "is a conflict copy", "Edit the note itself, or run `cabecao resolve`.");
  }
  requireNoteFolder(path, config);
}
