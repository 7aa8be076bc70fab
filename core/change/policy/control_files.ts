// What a write may do to .cabecao.json, .gitignore and .gitattributes.
import { Problem, toProblem } from "../../base/problem.ts";
import { type BrainConfig, parseConfig } from "../../formats/config/brain_config.ts";
import { HIDDEN_SECTION, isHiddenSection } from "../../formats/config/hidden_list.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import { decodeNote } from "../../formats/notes/mod.ts";
import { CONFIG_FILE, DOT_CONTROL_FILES } from "../../formats/paths/layout.ts";

/** The sections that no write changes, each with the command that does. */
const USER_SECTIONS = new Map([["embedding", "embeddings"], ["llm_policy", "llm policy"], [HIDDEN_SECTION, "hide"]]);

const BLANK_OR_COMMENT = /^\s*(#|$)/;
const IGNORES_STATE_DIR = /^(\*\*)?\/?\.cabecao\/?\**$/;
const UNIGNORES_STATE_DIR = /^!.*\.cabecao\b(?![-.])/;
const IGNORES_BRAIN_FILES = /^\/?(\*{1,2}\/?|(\*\*\/)?\*\.md|\.cabecao\.json|(wiki|memory|raw)\/?\**)\s*$/;
/** These attributes name programs for git to run, or change the bytes that it stores. */
const UNSAFE_ATTRIBUTE = /\s(filter|diff|working-tree-encoding|merge(?!=(union|text|binary)\b))=/;

function invalidContent(path: string, why: string, nextStep = "Correct the content."): Problem {
  return new Problem("invalid_argument", `${path} ${why}.`, nextStep);
}

function parseProposedConfig(text: string): BrainConfig {
  try {
    return parseConfig(text);
  } catch (error) {
    const { code, message } = toProblem(error);
    throw new Problem(code, `Nothing was changed. With that content: ${message}`, "Correct the content.");
  }
}

function checkConfig(oldText: string, newText: string): void {
  const oldConfig = parseConfig(oldText);
  const newConfig = parseProposedConfig(newText);
  const changed = Object.keys({ ...oldConfig, ...newConfig })
    .filter((key) => JSON.stringify(oldConfig[key]) !== JSON.stringify(newConfig[key]))
    .map((key) => isHiddenSection(key) ? HIDDEN_SECTION : key);
  const section = changed.find((key) => USER_SECTIONS.has(key));
  if (!section) return;
  throw new Problem(
    "human_only",
    `The ${section} section of ${CONFIG_FILE} cannot be changed by a write.`,
    `The user changes it with \`cabecao ${USER_SECTIONS.get(section)}\`.`,
  );
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/);
}

/** Only these are judged: what the user wrote by hand may stay. */
function addedLines(oldText: string, newText: string): string[] {
  const oldLines = new Set(linesOf(oldText));
  return linesOf(newText).filter((line) => !oldLines.has(line) && !BLANK_OR_COMMENT.test(line));
}

function ignoresStateDir(text: string): boolean {
  return linesOf(text).some((line) => IGNORES_STATE_DIR.test(line.trim()));
}

function checkGitignore(oldText: string, newText: string): void {
  const refusal = (why: string): Problem => invalidContent(".gitignore", why);
  if (ignoresStateDir(oldText) && !ignoresStateDir(newText)) throw refusal("must keep .cabecao/ out of git");
  for (const line of addedLines(oldText, newText)) {
    if (UNIGNORES_STATE_DIR.test(line)) throw refusal("must keep .cabecao/ out of git");
    if (IGNORES_BRAIN_FILES.test(line)) throw refusal("would keep the brain's own files out of git");
  }
}

function checkGitattributes(oldText: string, newText: string): void {
  if (!addedLines(oldText, newText).some((line) => UNSAFE_ATTRIBUTE.test(line))) return;
  throw invalidContent(
    ".gitattributes",
    "may not name a filter, a driver or an encoding through a write",
    "The user can edit the file by hand.",
  );
}

/** The three dot-files may only be left valid, and the user's own sections never change through a write. */
export function checkControlFile({ path, before, after }: FileChange): void {
  if (!DOT_CONTROL_FILES.includes(path)) return;
  if (!after) {
    if (path === CONFIG_FILE) throw invalidContent(path, "cannot be removed", "Leave it in place.");
    return;
  }
  const oldText = new TextDecoder().decode(before);
  const newText = decodeNote(after);
  if (newText === undefined) throw invalidContent(path, "would not be UTF-8");
  if (path === CONFIG_FILE) checkConfig(oldText, newText);
  if (path === ".gitignore") checkGitignore(oldText, newText);
  if (path === ".gitattributes") checkGitattributes(oldText, newText);
}
