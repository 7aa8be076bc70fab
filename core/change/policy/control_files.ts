import { Problem, toProblem } from "../../base/problem.ts";
import { type BrainConfig, parseConfig } from "../../formats/config/brain_config.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { decodeNote } from "../../formats/notes/mod.ts";
import { CONFIG_FILE, DOT_CONTROL_FILES } from "../../formats/paths/layout.ts";

const USER_SECTIONS = ["embedding", "llm_policy"] as const;

const STATE_DIR_LINE = /^(\*\*)?\/?\.cabecao\/?\**$/;

function proposedConfig(text: string): BrainConfig {
  try {
    return parseConfig(text);
  } catch (error) {
    const { code, message } = toProblem(error);
    throw new Problem(code, `Nothing was changed. With that content: ${message}`, "Correct the content.");
  }
}

/** The three dot-files may only be left valid, and the settings of models never change through a write. */
export function checkControlFile({ path, before, after }: FileChange): void {
  if (!DOT_CONTROL_FILES.includes(path)) return;
  const refuse = (why: string, next = "Correct the content."): never => {
    throw new Problem("invalid_argument", `${path} ${why}.`, next);
  };
  if (!after) return path === CONFIG_FILE ? refuse("cannot be removed", "Leave it in place.") : undefined;
  const text = decodeNote(after) ?? refuse("would not be UTF-8");
  if (path === CONFIG_FILE) {
    const [was, is] = [parseConfig(new TextDecoder().decode(before)), proposedConfig(text)];
    const section = USER_SECTIONS.find((key) => JSON.stringify(was[key]) !== JSON.stringify(is[key]));
    if (!section) return;
    throw new Problem(
      "human_only",
      `The ${section} section of ${path} cannot be changed by a write.`,
      `The user changes it with \`cabecao ${section === "embedding" ? "embeddings" : "llm policy"}\`.`,
    );
  }
  const earlier = new Set(new TextDecoder().decode(before).split(/\r?\n/));
  const lines = text.split(/\r?\n/);
  const [ignored, ignores] = [[...earlier], lines].map((all) => all.some((line) => STATE_DIR_LINE.test(line.trim())));
  if (path === ".gitignore" && ignored && !ignores) refuse("must keep .cabecao/ out of git");
  for (const line of lines.filter((line) => !earlier.has(line) && !/^\s*(#|$)/.test(line))) {
    if (path === ".gitignore" && /^!.*\.cabecao\b(?![-.])/.test(line)) refuse("must keep .cabecao/ out of git");
    if (
      path === ".gitignore" && /^\/?(\*{1,2}\/?|(\*\*\/)?\*\.md|\.cabecao\.json|(wiki|memory|raw)\/?\**)\s*$/.test(line)
    ) {
      refuse("would keep the brain's own files out of git");
    }
    // These name programs for git to run, or change the bytes that it stores.
    if (
      path === ".gitattributes" && /\s(filter|diff|working-tree-encoding|merge(?!=(union|text|binary)\b))=/.test(line)
    ) {
      refuse("may not name a filter, a driver or an encoding through a write", "The user can edit the file by hand.");
    }
  }
}
