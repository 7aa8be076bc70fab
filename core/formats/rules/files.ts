// Finds and reads users' rule files. It loads no parser, so a brain with no rules of its own pays for none.
import { statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";

export const USER_RULES_FOLDER = ".cabecao-rules";
const USER_KINDS = ["commands", "lint", "secrets"];
const MAX_FILE_BYTES = 64 * 1024;
const MAX_FILES = 500;
const MAX_LISTED_ERRORS = 20;
const RULE_EXTENSION = /\.ya?ml$/i;

export interface RuleFile {
  /** The file's name without its extension. */
  id: string;
  /** For messages: from the rules folder's own name down, as in `.cabecao-rules/lint/cited.yaml`. */
  file: string;
  text: string;
}

export interface RuleError {
  file: string;
  line: number;
  message: string;
}

export interface RuleFiles {
  files: RuleFile[];
  errors: RuleError[];
}

/** Spellings of one id have one key: `broken_link`, `Broken-Link`. */
export function ruleKey(id: string): string {
  return id.trim().normalize("NFC").toLowerCase().replaceAll("-", "_");
}

/** The rule files in `<userFolder>/<kind>/`, by name. One that cannot be used is an error, never skipped. */
export function readRuleFiles(userFolder: string, kind: string): RuleFiles {
  const shownTop = userFolder.split(/[\\/]/).findLast(Boolean) ?? userFolder;
  const folder = `${userFolder}/${kind}`;
  const shownFolder = `${shownTop}/${kind}`;
  for (const { path, shown } of [{ path: userFolder, shown: shownTop }, { path: folder, shown: shownFolder }]) {
    const entry = statOf(path);
    if (!entry) return { files: [], errors: [] };
    if (!entry.isDirectory) return unusableFolder(shown, "This must be a real folder, not a file or a symbolic link.");
  }
  const entries = [...Deno.readDirSync(folder)].filter(({ name }) => !name.startsWith("."));
  if (entries.length > MAX_FILES) return unusableFolder(shownFolder, `There are more than ${MAX_FILES} files here.`);
  return readEntries(entries.sort((a, b) => a.name < b.name ? -1 : 1), folder, shownFolder);
}

function unusableFolder(shown: string, message: string): RuleFiles {
  return { files: [], errors: [{ file: shown, line: 1, message }] };
}

function readEntries(entries: Deno.DirEntry[], folder: string, shownFolder: string): RuleFiles {
  const files: RuleFile[] = [];
  const errors: RuleError[] = [];
  for (const { name, isDirectory } of entries) {
    const file = `${shownFolder}/${name}`;
    if (isDirectory) {
      errors.push({ file, line: 1, message: "Rules in a subfolder are not read. Move them up one level." });
    } else if (/\.ya?ml\.txt$/i.test(name)) {
      errors.push({ file, line: 1, message: "An editor added .txt to this name. Remove that ending." });
    } else if (RULE_EXTENSION.test(name)) {
      const id = name.replace(RULE_EXTENSION, "").normalize("NFC");
      const sameId = files.find((other) => ruleKey(other.id) === ruleKey(id));
      const read = sameId ? { fault: `${sameId.file} has the same id. Rename one.` } : readRule(`${folder}/${name}`);
      if ("fault" in read) errors.push({ file, line: 1, message: read.fault });
      else files.push({ id, file, text: read.text });
    }
  }
  return { files, errors };
}

/** A rule in the wrong folder is never loaded, which its author would otherwise take for a clean result. */
export function strayRuleFiles(root: string): RuleError[] {
  const folder = `${root}/${USER_RULES_FOLDER}`;
  if (!statOf(folder)?.isDirectory) return [];
  const stray: string[] = [];
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory && !USER_KINDS.includes(name)) {
      stray.push(...readRuleFiles(folder, name).files.map(({ file }) => file));
    } else if (!isDirectory && RULE_EXTENSION.test(name)) {
      stray.push(`${USER_RULES_FOLDER}/${name}`);
    }
  }
  const message = `This file is never read. Your own rules go in ${USER_KINDS.map((name) => `${name}/`).join(" or ")}.`;
  return stray.map((file) => ({ file, line: 1, message }));
}

function readRule(path: string): { text: string } | { fault: string } {
  const entry = statOf(path);
  if (!entry?.isFile) return { fault: "A rule must be a real file. Symbolic links are not followed." };
  if (entry.size > MAX_FILE_BYTES) return { fault: `The file is larger than ${MAX_FILE_BYTES / 1024} KB.` };
  try {
    return { text: new TextDecoder("utf-8", { fatal: true }).decode(Deno.readFileSync(path)) };
  } catch (error) {
    return { fault: error instanceof TypeError ? "The file is not UTF-8. Save it as UTF-8." : "It cannot be read." };
  }
}

export function describeRuleError({ file, line, message }: RuleError): string {
  return `${file}:${line}: ${message}`;
}

/** The failure for broken rule files. It names the first, and lists them all in `rule_errors`. */
export function ruleProblem(errors: RuleError[]): Problem {
  const others = errors.length > 1 ? ` (${errors.length - 1} more in rule files.)` : "";
  return new Problem(
    "invalid_rule",
    describeRuleError(errors[0]) + others,
    "Fix or remove that file, then check it with `cabecao rules test`.",
    { rule_errors: errors.slice(0, MAX_LISTED_ERRORS) },
  );
}
