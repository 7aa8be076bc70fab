import { Problem } from "../../base/problem.ts";
import { baseName, linkKey, RELATIONS } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex } from "../../store/index/mod.ts";

const BREAKS_WIKILINK = /[#|]|\[\[|\]\]|%%/;
const MAX_QUOTED_NAME_LENGTH = 40;

/** The shortest wikilink that leads to this file and to no other. */
export function wikilinkTo(index: NoteIndex, path: string): string {
  const nameIsUnique = index.filesByKey(linkKey(path)).every((other) => other === path);
  const target = nameIsUnique ? baseName(path) : path.replace(/\.md$/i, "");
  if (!BREAKS_WIKILINK.test(target)) return `[[${target}]]`;
  throw new Problem("invalid_path", `No wikilink can lead to ${path}.`, "Rename it without # | %% [[ or ]] first.");
}

/** The relation of this name, in the brain's own spelling. */
export function requireRelation(brain: Brain, name: string, alsoAllowed: string[] = []): string {
  const known = [...RELATIONS, ...brain.config.relations, ...alsoAllowed];
  const found = known.find((relation) => relation.toLowerCase() === name.toLowerCase());
  if (found) return found;
  throw new Problem(
    "invalid_argument",
    `There is no relation "${name.slice(0, MAX_QUOTED_NAME_LENGTH)}".`,
    `Use one of ${known.join(", ")}.`,
  );
}
