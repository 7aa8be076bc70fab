// For text that is made from what git or the disk reports, and so has passed neither the index nor the path check.
import { Problem, toProblem } from "../../base/problem.ts";
import { foldName } from "../../formats/notes/mod.ts";
import { mentionsFile } from "../hiding/mentions.ts";
import type { Brain } from "./brain.ts";

/** Stands for a message that named a hidden file. */
export const ABOUT_HIDDEN_FILE = "The cause lies in a file that is hidden from agents.";
export const ASK_THE_USER = "Ask the user to run this in a terminal of their own.";

export type NameTest = (text: string) => boolean;

/** Tells whether a text is, or holds, a path that a hidden file has or had. Needs a profile that may run git. */
export async function hiddenNameTest(brain: Brain): Promise<NameTest> {
  try {
    if (brain.hiding.isEmpty) return () => false;
    const history = await brain.history();
    const { hiding } = brain;
    // The catalog and the log are hidden for what they hold. Their names are no secret.
    const isHidden = (path: string): boolean => history.hides(path) && !hiding.listings.includes(path);
    return (text) => isHidden(text) || mentionsFile(text, isHidden);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.code === "not_a_brain") return () => false;
    // With an invalid list or a broken repository, any name may be a hidden one. The caller's own work reports the cause.
    return (text) => mentionsFile(text, (path) => /\.md$|\//i.test(path));
  }
}

/** The error, unless it names a hidden file that the caller did not name itself. */
export async function withoutHiddenNames(brain: Brain, error: unknown, sent: object): Promise<unknown> {
  const problem = toProblem(error);
  if (problem.code === "invalid_config" || problem.code === "not_a_brain" || brain.hiding.isEmpty) return error;
  const { hiding } = brain;
  const names = new Set((await brain.index()).filesByVisibility().hidden.map(foldName));
  const sentTexts = Object.values(sent).filter((value) => typeof value === "string").map(foldName);
  function isUnsent(path: string): boolean {
    const folded = foldName(path);
    // A file that is yet to be made, such as the day's note, still names its folder.
    const isHidden = names.has(folded) || (!path.includes('"') && hiding.hidesPath(path));
    if (!isHidden || hiding.listings.includes(path)) return false;
    return !sentTexts.some((text) => text.includes(folded.replace(/\.md$/, "")));
  }
  if (!mentionsFile(JSON.stringify(problem), isUnsent)) return error;
  return new Problem(problem.code, `That could not be done. ${ABOUT_HIDDEN_FILE}`, ASK_THE_USER);
}
