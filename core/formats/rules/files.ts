// Finds and reads users' rule files. It loads no parser, so a brain with no rules of its own pays for none.
import { Problem } from "../../base/problem.ts";

export const USER_RULES_FOLDER = ".cabecao-rules";
const USER_KINDS = ["lint", "secrets"];
const MAX_FILE_BYTES = 64 * 1024;
const MAX_FILES = 500;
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
  const found: RuleFiles = { files: [], errors: [] };
  const top = userFolder.split(/[\\/]/).findLast(Boolean) ?? userFolder;
  const refuse = (file: string, message: string): RuleFiles => {
    found.errors.push({ file, line: 1, message });
    return found;
  };
  const folder = `${userFolder}/${kind}`;
  for (const [path, shown] of [[userFolder, top], [folder, `${top}/${kind}`]]) {
    const entry = lookAt(path);
    if (!entry) return found;
    if (!entry.isDirectory) return refuse(shown, "This must be a real folder, not a file or a symbolic link.");
  }
  const entries = [...Deno.readDirSync(folder)].filter(({ name }) => !name.startsWith("."));
  if (entries.length > MAX_FILES) return refuse(`${top}/${kind}`, `There are more than ${MAX_FILES} files here.`);

  for (const { name, isDirectory } of entries.sort((a, b) => a.name < b.name ? -1 : 1)) {
    const file = `${top}/${kind}/${name}`;
    if (isDirectory) refuse(file, "Rules in a subfolder are not read. Move them up one level.");
    else if (/\.ya?ml\.txt$/i.test(name)) refuse(file, "An editor added .txt to this name. Remove that ending.");
    else if (RULE_EXTENSION.test(name)) {
      const id = name.replace(RULE_EXTENSION, "").normalize("NFC");
      const twin = found.files.find((other) => ruleKey(other.id) === ruleKey(id));
      const read = twin ? { fault: `${twin.file} has the same id. Rename one.` } : readText(`${folder}/${name}`);
      if ("fault" in read) refuse(file, read.fault);
      else found.files.push({ id, file, text: read.text });
    }
  }
  return found;
}

/** A rule in the wrong folder is never loaded, which its author would otherwise take for a clean result. */
export function strayRuleFiles(root: string): RuleError[] {
  const folder = `${root}/${USER_RULES_FOLDER}`;
  const message = `This file is never read. Your own rules go in ${USER_KINDS.map((name) => `${name}/`).join(" or ")}.`;
  if (!lookAt(folder)?.isDirectory) return [];
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    if (isDirectory) return USER_KINDS.includes(name) ? [] : readRuleFiles(folder, name).files.map(({ file }) => file);
    return RULE_EXTENSION.test(name) ? [`${USER_RULES_FOLDER}/${name}`] : [];
  }).map((file) => ({ file, line: 1, message }));
}

function lookAt(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return undefined;
    throw error;
  }
}

function readText(path: string): { text: string } | { fault: string } {
  const entry = lookAt(path);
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
    { rule_errors: errors.slice(0, 20) },
  );
}
