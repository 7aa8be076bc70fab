import { Problem } from "../../base/problem.ts";
import { baseName, linkKey, RELATIONS } from "../../formats/notes/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex } from "../../store/index/mod.ts";

/** The shortest wikilink that leads to this file and to no other. */
export function wikilinkTo(index: NoteIndex, path: string): string {
  const alone = index.filesByKey(linkKey(path)).every((other) => other === path);
  const target = alone ? baseName(path) : path.replace(/\.md$/i, "");
  if (!/[#|]|\[\[|\]\]|%%/.test(target)) return `[[${target}]]`;
  throw new Problem("invalid_path", `No wikilink can lead to ${path}.`, "Rename it without # | %% [[ or ]] first.");
}

export function requireRelation(brain: Brain, name: string, others: string[] = []): string {
  const known = [...RELATIONS, ...brain.config.relations, ...others];
  const found = known.find((relation) => relation.toLowerCase() === name.toLowerCase());
  if (found) return found;
  throw new Problem(
    "invalid_argument",
    `There is no relation "${name.slice(0, 40)}".`,
    `Use one of ${known.join(", ")}.`,
  );
}
