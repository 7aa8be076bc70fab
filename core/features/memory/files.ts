// Memories that are tied to files of a project.
import { ignoreMatcher } from "../../formats/paths/glob.ts";
import type { MemoryRow, NoteFilter, NoteIndex } from "../../store/index/mod.ts";
import { mayMatch } from "./eligibility.ts";

const ABSOLUTE_PATH = /^(\/|[a-z]:\/)/i;
const MAX_ALTERNATIVES = 32;

/** With slashes, and from the project's top when it lies there. */
export function projectPath(path: string, root: string | undefined): string {
  const plain = path.trim().replaceAll("\\", "/").replace(/^(\.\/)+/, "");
  const isInProject = root !== undefined && plain.toLowerCase().startsWith(`${root.toLowerCase()}/`);
  return isInProject ? plain.slice(root.length + 1) : plain;
}

/** `*.{ts,tsx}` as `*.ts` and `*.tsx`. */
function alternativesOf(glob: string): string[] {
  let globs = [""];
  for (const [at, part] of glob.split(/\{([^{}]*,[^{}]*)\}/).entries()) {
    const choices = at % 2 === 1 ? part.split(",") : [part];
    globs = globs.flatMap((start) => choices.map((choice) => start + choice)).slice(0, MAX_ALTERNATIVES);
  }
  return globs;
}

/** Where the project's top is not known, any folder of a whole path may be it. */
function readingsOf(path: string): string[] {
  if (!ABSOLUTE_PATH.test(path)) return [path];
  const parts = path.split("/").filter(Boolean);
  return parts.map((_part, at) => parts.slice(at).join("/"));
}

/** The memories whose `files` match any of these paths. One that names few files comes before one that names many. */
export function memoriesForFiles(index: NoteIndex, filter: NoteFilter, paths: string[]): MemoryRow[] {
  if (paths.length === 0) return [];
  const readings = paths.flatMap(readingsOf);
  const rows = index.readMemories(filter, (reader) => {
    const matching = reader.filePatterns().filter(([, globs]) =>
      readings.some(ignoreMatcher(globs.flatMap(alternativesOf)))
    );
    return reader.numbered(matching.map(([n]) => n));
  });
  const breadth = ({ files }: MemoryRow): number => files.join().split("*").length;
  return rows.filter(mayMatch).sort((a, b) => breadth(a) - breadth(b) || b.modifiedMs - a.modifiedMs);
}
