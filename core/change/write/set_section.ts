// Changes a section of the brain's settings that only the user may change.
import { ulid } from "ulid";
import { encode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { retry } from "../../base/retry.ts";
import { type BrainConfig, parseConfig, withSection } from "../../formats/config/brain_config.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { newSession } from "../caller.ts";
import { commitChanges } from "./commit.ts";
import { fileAt } from "./transaction.ts";
import { asWriter, repositoryProblem } from "./writer.ts";

const MAX_ATTEMPTS = 3;

type Section = "embedding" | "llm_policy" | "hidden";

/** A section's new value, made from the settings as they are under the lock. Undefined removes the section. */
type Update = (settings: BrainConfig) => object | undefined;

interface Saved {
  op?: string;
  commit?: string;
}

/** Needs `asWriter`. */
export async function commitSection(brain: Brain, key: Section, update: Update): Promise<Saved> {
  const before = fileAt(brain.root, CONFIG_FILE);
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(before);
  const after = withSection(text, key, update(parseConfig(text)));
  if (after === text) return {};
  const op = ulid();
  const lines = [`set ${key} in ${CONFIG_FILE}`];
  const facts = { action: key, lines, fileCount: 1, op, session: newSession(), client: "manual" };
  const { commit } = await commitChanges(brain, [{ path: CONFIG_FILE, before, after: encode(after) }], facts);
  return { op, commit };
}

/**
 * For user-only commands: sets a section that no tool may write, as one commit. No change, no commit.
 * `undo` may not take it back, so it counts as an edit by hand, which a bare `undo` passes over.
 */
export function setConfigSection(brain: Brain, key: Section, value: object): Promise<Saved> {
  return updateConfigSection(brain, key, () => value);
}

/** The same, for a section whose new value depends on the old one. */
export function updateConfigSection(brain: Brain, key: Section, update: Update): Promise<Saved> {
  return asWriter(brain, () => {
    const problem = repositoryProblem(brain.root);
    if (problem) throw problem;
    return retry(() => commitSection(brain, key, update), {
      attempts: MAX_ATTEMPTS,
      giveUp: () => new Problem("conflict", `${CONFIG_FILE} kept changing, so it was left alone.`, "Try again."),
    });
  });
}
