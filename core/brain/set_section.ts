import { ulid } from "ulid";
import { encode } from "../files.ts";
import type { Context } from "../operations/_define.ts";
import { newSession } from "../policy/caller.ts";
import { Problem } from "../problem.ts";
import { commitChanges } from "../write/commit.ts";
import { fileAt, Overtaken } from "../write/transaction.ts";
import { asWriter, repositoryProblem } from "../write/writer.ts";
import { parseConfig } from "./config.ts";
import { CONFIG_FILE } from "./layout.ts";

const ATTEMPTS = 3;

/** Other keys keep their order, and the file its indentation, line endings and BOM. */
function withSection(text: string, key: string, value: unknown): string {
  parseConfig(text);
  const [start, end] = [text.indexOf("{"), text.lastIndexOf("}") + 1];
  const config: Record<string, unknown> = JSON.parse(text.slice(start, end));
  if (JSON.stringify(config[key]) === JSON.stringify(value)) return text;
  const json = JSON.stringify({ ...config, [key]: value }, null, text.match(/\n([ \t]+)"/)?.[1] ?? 2);
  return text.slice(0, start) + (text.includes("\r\n") ? json.replaceAll("\n", "\r\n") : json) + text.slice(end);
}

/** Sets a section that no tool may write, as one commit of the user's. `undefined` removes it. No change, no commit. */
export function setConfigSection(
  { brain, caller }: Context,
  key: "embedding" | "llm_policy",
  value: unknown,
): Promise<{ op?: string; commit?: string }> {
  if (caller.kind !== "user") throw new Problem("human_only", `Only the user may change ${key}.`, "Ask the user.");
  return asWriter(brain, async () => {
    const problem = repositoryProblem(brain.root);
    if (problem) throw problem;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const before = fileAt(brain.root, CONFIG_FILE);
      const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(before);
      const after = withSection(text, key, value);
      if (after === text) return {};
      const op = ulid();
      const lines = [`${value === undefined ? "remove" : "set"} ${key} in ${CONFIG_FILE}`];
      const facts = { action: key, lines, fileCount: 1, op, session: newSession(), client: caller.client };
      try {
        const { commit } = await commitChanges(brain, [{ path: CONFIG_FILE, before, after: encode(after) }], facts);
        return { op, commit };
      } catch (error) {
        if (!(error instanceof Overtaken)) throw error;
      }
    }
    throw new Problem("conflict", `${CONFIG_FILE} kept changing, so it was left alone.`, "Try again.");
  });
}
