// For whatever else takes notes' text out of the brain: the test and the masking that `ask` uses.
import type { Note } from "../../formats/notes/mod.ts";
import { loadScanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { withHiddenFiles } from "../../store/brain/whole.ts";
import { redact } from "./_passages.ts";
import { PrivacyFilter, type WithheldReason } from "./_privacy_filter.ts";

export interface Sharing {
  /** The note as the disk has it now, or why its text may not leave. */
  check(path: string): Note | WithheldReason;
  /** The body, without the names of withheld notes. */
  bodyOf(note: Note): string;
}

/** `withheld` are paths to keep back besides the private notes. */
export async function prepareSharing(view: Brain, withheld: string[]): Promise<Sharing> {
  // A private note's name is masked in the others, so the filter must know it even when it is hidden.
  const brain = withHiddenFiles(view);
  const [index, scanner] = await Promise.all([brain.index(), loadScanner(brain.root)]);
  const unmarked = withheld.filter((path) => !index.note(path)?.private);
  // A path is not a pattern: whatever could be read as one matches any single character.
  const exclude_paths = unmarked.map((path) => `/${path.replace(/[*[\]\\]/g, "?")}`);
  const policy = { allow: "any" as const, exclude_paths, exclude_types: [], exclude_trust: [] };
  const filter = new PrivacyFilter(brain, index, scanner, policy);
  return {
    check: (path) => filter.check(path),
    bodyOf: ({ path, body }) => redact(filter, path, body),
  };
}
