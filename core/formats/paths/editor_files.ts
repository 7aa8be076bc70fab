// The files that editors keep for themselves (rules/editors/). They change all day, and are nobody's notes.
import { embeddedRules } from "../rules/embedded.ts";
import { globMatcher } from "./glob.ts";

export interface EditorRule {
  paths: string[];
}

/** Each glob counts at any depth. */
export function editorFileMatcher(rules: EditorRule[] = builtInRules()): (path: string) => boolean {
  return globMatcher(rules.flatMap(({ paths }) => paths).map((glob) => `**/${glob}`));
}

/** `rules test` validates them. */
function builtInRules(): EditorRule[] {
  return embeddedRules("editors").map(({ data }) => data as EditorRule);
}
