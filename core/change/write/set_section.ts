// Changes a section of the brain's settings that only the user may change.
import { ulid } from "ulid";
import { encode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { retry } from "../../base/retry.ts";
import { lineEndingOf, withLineEnding } from "../../base/text.ts";
import { parseConfig } from "../../formats/config/brain_config.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { newSession } from "../caller.ts";
import { commitChanges } from "./commit.ts";
import { fileAt } from "./transaction.ts";
import { asWriter, repositoryProblem } from "./writer.ts";

const MAX_ATTEMPTS = 3;

type Section = "embedding" | "llm_policy";

interface Saved {
  op?: string;
  commit?: string;
}

/** Other keys keep their order, and the file its indentation, line endings and BOM. */
function withSection(text: string, key: string, value: unknown): string {
  // Throws when the file is invalid as it is.
  parseConfig(text);
  const start = text.indexOf("{");
  const end = text.lastIndexOf("}") + 1;
  const config: Record<string, unknown> = JSON.parse(text.slice(start, end));
  if (JSON.stringify(config[key]) === JSON.stringify(value)) return text;
  const indentation = text.match(/\n([ \t]+)"/)?.[1] ?? "  ";
  const json = JSON.stringify({ ...config, [key]: value }, null, indentation);
  return text.slice(0, start) + withLineEnding(json, lineEndingOf(text)) + text.slice(end);
}

async function commitSection(brain: Brain, key: Section, value: object): Promise<Saved> {
  const before = fileAt(brain.root, CONFIG_FILE);
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(before);
  const after = withSection(text, key, value);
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
  return asWriter(brain, () => {
    const problem = repositoryProblem(brain.root);
    if (problem) throw problem;
    return retry(() => commitSection(brain, key, value), {
      attempts: MAX_ATTEMPTS,
      giveUp: () => new Problem("conflict", `${CONFIG_FILE} kept changing, so it was left alone.`, "Try again."),
    });
  });
}
